import { z } from 'zod';
import {
  entryFor,
  evaluateProposal,
  includes,
  type PendingProposal,
  type Proposal,
  type ProposalInput,
  readRequest,
  requestedLeaf,
  type RemainingLimits,
  remainingLimitsOf,
  type VisibleProposal,
} from '../../changes/proposals';
import { loadSqlParser } from '../../changes';
import { visibleBroken, visiblePlan } from '../../changes/visibility';
import type { Change } from '../../model/change';
import { type Missing, Refusal } from '../../model/faults';
import type { User } from '../../model/state';
import { unlessEmpty } from '../../model/values';
import { filtered, listParams, mapPage, type Page, paged, pageNumber, pageSize, pageWithin } from '../paging';
import { objectsOf } from '../plans/effects';
import { objectRef } from '../refs';
import { type Context, view } from '../view';
import { rowOf } from './row';
import { textOf, worded, type WordedRow } from './wording';

const NAMED_APPROVERS = 8;

export interface Approvers {
  readonly first: readonly string[];
  readonly total: number;
}

const approversOf = ({ approvers }: PendingProposal): Approvers => ({
  first: approvers.names().slice(0, NAMED_APPROVERS),
  total: approvers.size,
});

export const isToDecide = ({ part }: VisibleProposal): boolean => part === 'approver';

/** The stamp moves only with what this person may see. */
export const inbox = view('members', z.object({}), async ({ proposals }) => {
  const open = await proposals.open();
  return {
    toDecide: open.filter(isToDecide).length,
    waiting: open.filter((each) => !isToDecide(each)).length,
    stamp: open
      .map(({ proposal, evaluation }) => [proposal.id, proposal.firstApprovals.length, !evaluation?.lapsed])
      .join(),
  };
});

export const proposals = view(
  'members',
  z.object({ box: z.enum(['toDecide', 'waiting', 'closed']), size: pageSize(10), ...listParams }),
  async (context, { box, size, ...asked }): Promise<Page<WordedRow>> => {
    const { proposals } = context;
    if (box !== 'closed') {
      const open = (await proposals.open()).filter((each) => isToDecide(each) === (box === 'toDecide'));
      const rows = open.map((each) => worded(rowOf(context, each)));
      return filtered(rows, textOf, asked, size);
    }
    const closed = async (range: { skip?: number; take?: number }): Promise<WordedRow[]> =>
      (await proposals.closed(range)).heads.map((proposal) => worded(rowOf(context, { proposal })));
    if (asked.q) return filtered(await closed({}), textOf, asked, size);
    const { total } = await proposals.closed({ take: 0 });
    const page = pageWithin(asked.page, total, size);
    return { items: await closed({ skip: (page - 1) * size, take: size }), total, page, size };
  },
);

/** The caller's own requests, those that are still open first. */
export const myRequests = view('members', z.object(listParams), async (context, asked) => {
  const { proposals, live } = context;
  const rows = [];
  for (const proposal of await proposals.requests()) {
    const opened = proposal.outcome ? { proposal, evaluation: undefined } : await proposals.one(proposal.id);
    const pending = opened.evaluation?.lapsed === undefined ? opened.evaluation : undefined;
    const leaf = proposal.request && requestedLeaf(live, proposal.request);
    rows.push({
      ...worded(rowOf(context, opened)),
      leaf: leaf && objectRef(leaf),
      approvers: pending && approversOf(pending),
    });
  }
  rows.sort((a, b) => Number(b.outcome === undefined) - Number(a.outcome === undefined));
  return filtered(rows, (row) => `${textOf(row)} ${row.leaf?.name ?? ''}`, asked, 5);
});

/** What the caller cannot ask for again, because their request for it is still open. */
export const waitingRequests = view('members', z.object({}), async ({ proposals, live, now }) =>
  (await proposals.requests()).flatMap(({ id, request, outcome }) => {
    const leaf = request && !outcome && request.until > now && requestedLeaf(live, request);
    return leaf ? [{ id, object: leaf.fullName }] : [];
  }),
);

export interface Prospect {
  readonly needs: Page<Missing>;
  readonly approvers: Approvers;
  readonly takesSecond: boolean;
  readonly barred: PendingProposal['barred'];
  /** For a request. */
  readonly outlook?: RemainingLimits;
  /** Who could also give the permission to enter, which a request's sender lacks. */
  readonly entryApprovers?: Approvers;
}

function prospectOf(pending: PendingProposal, request: Proposal['request'], now: number, page = 1): Prospect {
  return {
    needs: mapPage(paged(pending.needs, page, 5), ({ privilege, on, toDo }) => ({ privilege, on, toDo })),
    approvers: approversOf(pending),
    takesSecond: pending.takesSecond,
    barred: pending.barred,
    outlook: request && remainingLimitsOf(pending.after, pending.proposer, request, now),
    entryApprovers: pending.withEntry && approversOf(pending.withEntry),
  };
}

export interface EntryOffer {
  readonly role: string | undefined;
  /** How many objects besides the one that was asked for it would open, since other rules already allow them. */
  readonly alsoOpens: number;
  readonly prospect: Prospect;
}

/** The permission to enter, if the caller could give it along with a request. */
async function entryOffer(
  context: Context,
  { proposal, evaluation }: VisibleProposal,
  page: number,
): Promise<EntryOffer | undefined> {
  const [{ request }, at] = [proposal, context.now];
  const variant = evaluation?.lapsed === undefined ? evaluation?.withEntry : undefined;
  if (!variant || !context.rights.user || !includes(variant.approvers, context.rights.user)) return undefined;
  const plan = await context.run(
    visiblePlan(context.rights, { state: context.live, at }, { state: variant.after, at }),
  );
  return {
    role: variant.entryRole,
    alsoOpens: objectsOf(plan.changes).filter((object) => object !== request?.object).length,
    prospect: prospectOf(variant, request, context.now, page),
  };
}

/** The changes that would still let the sender of an approved request in, for a caller who may give roles. */
async function lateEntry(
  { live, viewer, run }: Context,
  { proposer }: Proposal,
  leaf: string,
): Promise<Change[] | undefined> {
  const user = live.users.byId.get(proposer.id);
  return user && viewer.managesGrants ? unlessEmpty((await run(entryFor(live, user, leaf))).changes) : undefined;
}

export const proposal = view(
  'members',
  z.object({ id: z.int32(), page: pageNumber }),
  async (context, { id, page }) => {
    const opened = await context.proposals.one(id);
    const { proposal, evaluation, part } = opened;
    const pending = evaluation?.lapsed === undefined ? evaluation : undefined;
    const leaf = proposal.request && requestedLeaf(context.live, proposal.request);
    const row = worded(rowOf(context, opened));
    const cannotEnter = leaf !== undefined && row.access?.reason === 'NO_TRAVERSAL';
    return {
      ...row,
      entryOffer: await entryOffer(context, opened, page),
      /** The role of the permission to enter that a first approver has added. */
      entryRole: pending?.entryRole,
      lateEntry: cannotEnter ? await lateEntry(context, proposal, leaf.fullName) : undefined,
      part,
      leaf: leaf && objectRef(leaf),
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
  const inviters = await context.proposals.inviters();
  const viaAdministrator = reset.includes(proposer.id);
  const evaluation = await context.run(
    evaluateProposal(context.live, { id: 0, proposer, reset, inviters, viaAdministrator, ...asked }, context.now),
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
    const { before, after } = await context.preview(changes);
    const at = context.now;
    const broken = await context.run(visibleBroken(context.rights, { state: before, at }, { state: after, at }));
    return { ...(await prospectFor(context, { changes })), broken: broken.length };
  },
);

/** Who could grant a request, and what would still stand in the way, before it is sent. */
export const requestProspect = view('members', z.object({ object: z.string(), until: z.string() }), (context, asked) =>
  prospectFor(context, { changes: [], request: readRequest(context.live, selfOf(context), asked, context.now) }),
);
