import { z } from 'zod';
import type { VisibleProposal } from '../../../changes/proposals';
import { LIMITS } from '../../../model/limits';
import { formatTime } from '../../../model/time';
import type { State } from '../../../model/state';
import { NewRequest, requestAccess, withdraw } from '../../../services/proposals';
import { ProposalReader } from '../../../services/proposals/reader';
import { PROPOSAL_STATUSES, rowOf } from '../../../services/proposals/views';
import { flag, wholeNumber } from '../../request';
import { ProposedReply } from '../common-replies';
import { METALAKE, named, read, success } from '../route';
import { DRY_RUN, emptyPlan } from '../write';

const Proposal = named(
  'Proposal',
  z.strictObject({
    id: z.int(),
    status: z.enum(PROPOSAL_STATUSES).describe('"lapsed": it is still open, but no longer applies.'),
    message: z.string(),
    reason: z.string(),
    proposer: z.string(),
    sentAt: z.string(),
    request: z.strictObject({ object: z.string(), until: z.string() }).optional(),
    lapsed: z.string().optional().describe('Why it no longer applies.'),
    outcome: z
      .strictObject({ by: z.string(), at: z.string(), comment: z.string().optional(), revision: z.int().optional() })
      .optional(),
  }),
  'A write, or a request to read, that was sent for approval.',
);

function toWire(state: State, opened: Omit<VisibleProposal, 'part'>): z.output<typeof Proposal> {
  const { sentAt, request, outcome, ...row } = rowOf(state, opened);
  return {
    ...row,
    sentAt: formatTime(sentAt),
    request: request && { ...request, until: formatTime(request.until) },
    outcome: outcome && { ...outcome, at: formatTime(outcome.at) },
  };
}

const all = `${METALAKE}/proposals` as const;
const one = { path: `${all}/{proposal}`, params: { proposal: wholeNumber } } as const;

export const PROPOSAL_ROUTES = [
  read(
    {
      method: 'GET',
      path: all,
      summary: 'List the open proposals that you sent or could decide',
      description: 'To send one, add ?propose=REASON to any write. Approving and rejecting are done in the console.',
      query: {
        closed: flag.describe(
          `List instead the closed ones that you sent or decided: the latest first, ${LIMITS.usualPageEntries} at a time.`,
        ),
        offset: wholeNumber.optional().describe('How many closed ones to skip.'),
      },
      reply: success({ proposals: z.array(Proposal), total: z.int() }),
    },
    async ({ query: { closed, offset } }, requester) => {
      const seen = new ProposalReader(requester);
      if (!closed) {
        const open = await seen.open();
        return { proposals: open.map((opened) => toWire(requester.state, opened)), total: open.length };
      }
      const { heads, total } = await seen.closed({ skip: offset, take: LIMITS.usualPageEntries });
      return { proposals: heads.map((proposal) => toWire(requester.state, { proposal })), total };
    },
  ),
  read(
    {
      method: 'GET',
      ...one,
      summary: 'Get a proposal, and who could approve it',
      reply: success({ proposal: Proposal, approvers: z.array(z.string()) }),
    },
    async ({ params }, requester) => {
      const opened = await new ProposalReader(requester).one(params.proposal);
      const { evaluation } = opened;
      const approvers = evaluation && evaluation.lapsed === undefined ? evaluation.approvers.names() : [];
      return { proposal: toWire(requester.state, opened), approvers };
    },
  ),
  read(
    { method: 'DELETE', ...one, summary: 'Withdraw your proposal', query: DRY_RUN, reply: success({}) },
    async ({ params, query }, requester) => {
      await withdraw(requester, params.proposal, query.dryRun);
      return query.dryRun ? emptyPlan(requester) : {};
    },
  ),
  read(
    {
      method: 'POST',
      path: `${METALAKE}/access-requests`,
      summary: 'Ask to read a table or another leaf until a time',
      query: DRY_RUN,
      body: NewRequest,
      reply: ProposedReply,
    },
    async ({ query, body }, requester) => {
      const proposal = await requestAccess(requester, body, query.dryRun);
      return query.dryRun ? emptyPlan(requester) : { proposal };
    },
  ),
];
