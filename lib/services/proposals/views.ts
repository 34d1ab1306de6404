import { z } from 'zod';
import {
  evaluateProposal,
  type PendingProposal,
  type Proposal,
  type ProposalInput,
  readRequest,
  type RemainingLimits,
  remainingLimitsOf,
  type VisibleProposal,
} from '../../changes/proposals';
import { loadSqlParser } from '../../changes';
import type { Change } from '../../model/change';
import { type Missing, Refusal } from '../../model/faults';
import type { State, User } from '../../model/state';
import { instant } from '../../model/time';
import { mapPage, type Page, paged, pageNumber, pageSize, pageWithin } from '../paging';
import { refByName } from '../refs';
import { type Context, view } from '../view';

const NAMED_APPROVERS = 8;

export interface Approvers {
  readonly first: readonly string[];
  readonly total: number;
}

const time = instant(z.string());

/** A proposal as the console's lists and the REST API show it. */
export const ProposalRow = z.strictObject({
  id: z.int(),
  status: z
    .enum(['waiting', 'lapsed', 'approved', 'rejected', 'withdrawn'])
    .describe('"lapsed": it is still open, but no longer applies.'),
  message: z.string(),
  reason: z.string(),
  proposer: z.string(),
  sentAt: time,
  request: z.strictObject({ object: z.string(), until: time }).optional(),
  lapsed: z.string().optional().describe('Why it no longer applies.'),
  outcome: z
    .strictObject({ by: z.string(), at: time, comment: z.string().optional(), revision: z.int().optional() })
    .optional(),
});
export type ProposalRow = z.output<typeof ProposalRow>;
export type ProposalStatus = ProposalRow['status'];

export function rowOf(state: State, { proposal, evaluation }: Omit<VisibleProposal, 'part'>): ProposalRow {
  const { id, message, reason, sentAt, proposer, request, outcome } = proposal;
  const lapsed = evaluation?.lapsed;
  return {
    ...{ id, message, reason, sentAt, lapsed },
    proposer: state.users.byId.get(proposer.id)?.name ?? proposer.name,
    status: outcome?.status ?? (lapsed === undefined ? 'waiting' : 'lapsed'),
    request: request && { object: request.object, until: request.until },
    outcome: outcome && { by: outcome.by.name, at: outcome.at, comment: outcome.comment, revision: outcome.revision },
  };
}

export const isToDecide = ({ part }: VisibleProposal): boolean => part === 'approver';

/** The stamp moves only with what this person may see. */
export const inbox = view('members', z.object({}), async ({ proposals }) => {
  const open = await proposals.open();
  return {
    toDecide: open.filter(isToDecide).length,
    waiting: open.filter((each) => !isToDecide(each)).length,
    stamp: open.map(({ proposal, evaluation }) => [proposal.id, proposal.author?.id, !evaluation?.lapsed]).join(),
  };
});

export const proposals = view(
  'members',
  z.object({ box: z.enum(['toDecide', 'waiting', 'closed']), page: pageNumber, size: pageSize(10) }),
  async ({ proposals, live }, { box, size, ...asked }): Promise<Page<ProposalRow>> => {
    if (box !== 'closed') {
      const open = (await proposals.open()).filter((each) => isToDecide(each) === (box === 'toDecide'));
      return mapPage(paged(open, asked.page, size), (each) => rowOf(live, each));
    }
    const { total } = await proposals.closed({ take: 0 });
    const page = pageWithin(asked.page, total, size);
    const { heads } = await proposals.closed({ skip: (page - 1) * size, take: size });
    return { items: heads.map((proposal) => rowOf(live, { proposal })), total, page, size };
  },
);

export interface Prospect {
  readonly needs: Page<Missing>;
  readonly approvers: Approvers;
  readonly takesSecond: boolean;
  readonly barred: PendingProposal['barred'];
  /** For a request. */
  readonly outlook?: RemainingLimits;
}

function prospectOf(pending: PendingProposal, request: Proposal['request'], now: number, page = 1): Prospect {
  return {
    needs: mapPage(paged(pending.needs, page, 5), ({ privilege, on, toDo }) => ({ privilege, on, toDo })),
    approvers: { first: pending.approvers.names().slice(0, NAMED_APPROVERS), total: pending.approvers.size },
    takesSecond: pending.takesSecond,
    barred: pending.barred,
    outlook: request && remainingLimitsOf(pending.after, pending.proposer, request, now),
  };
}

export const proposal = view(
  'members',
  z.object({ id: z.int32(), page: pageNumber }),
  async (context, { id, page }) => {
    const opened = await context.proposals.one(id);
    const { proposal, evaluation, part } = opened;
    const pending = evaluation?.lapsed === undefined ? evaluation : undefined;
    return {
      ...rowOf(context.live, opened),
      part,
      leaf: proposal.request && refByName(proposal.request.object, context.live),
      firstApproval: (proposal.outcome || pending?.first) && proposal.author,
      prospect: pending && prospectOf(pending, proposal.request, context.now, page),
    };
  },
);

function selfOf({ live, viewer }: Context): User {
  const user = live.users.byName.get(viewer.name);
  if (user) return user;
  throw new Refusal('forbidden', 'Only a user of this metalake can ask for something in it.');
}

async function prospectFor(context: Context, asked: Pick<ProposalInput, 'changes' | 'request'>): Promise<Prospect> {
  await loadSqlParser();
  const [proposer, reset] = [selfOf(context), await context.proposals.reset()];
  const viaAdministrator = reset.includes(proposer.id);
  const evaluation = await context.run(
    evaluateProposal(context.live, { id: 0, proposer, reset, viaAdministrator, ...asked }, context.now),
  );
  if (evaluation.lapsed !== undefined) throw new Refusal('invalid', evaluation.lapsed);
  return prospectOf(evaluation, asked.request, context.now);
}

/** Who could approve a write or a draft, before it is sent. */
export const proposalProspect = view(
  'members',
  z.union([z.object({ draft: z.int32() }), z.object({ changes: z.array(z.custom<Change>()) })]),
  async (context, asked) => {
    const changes =
      'draft' in asked ? (await context.draft(asked.draft)).steps.flatMap((step) => step.changes) : asked.changes;
    // What the viewer may not even propose is refused as its write would be.
    await context.preview(changes);
    return prospectFor(context, { changes });
  },
);

/** Who could grant a request, and what would still stand in the way, before it is sent. */
export const requestProspect = view('members', z.object({ object: z.string(), until: z.string() }), (context, asked) =>
  prospectFor(context, { changes: [], request: readRequest(context.live, selfOf(context), asked, context.now) }),
);
