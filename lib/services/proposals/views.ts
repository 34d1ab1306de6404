import { z } from 'zod';
import { loadSqlParser } from '../../changes';
import {
  evaluateProposal,
  type ProposalInput,
  readRequest,
  requestedLeaf,
  type VisibleProposal,
} from '../../changes/proposals';
import { visibleBroken } from '../../changes/visibility';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import type { User } from '../../model/state';
import { filtered, listParams, type Page, pageNumber, pageSize, pageWithin } from '../paging';
import { objectRef } from '../refs';
import { type Context, view } from '../view';
import { entryOffer, lateEntry } from './entry';
import { approversOf, type Prospect, prospectOf } from './prospect';
import { rowOf } from './row';
import { textOf, worded, type WordedRow } from './wording';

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
