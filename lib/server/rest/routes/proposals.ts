import { z } from 'zod';
import type { VisibleProposal } from '../../../changes/proposals';
import { LIMITS } from '../../../model/limits';
import { NewRequest, requestAccess, withdraw } from '../../../services/proposals';
import { ProposalReader } from '../../../services/proposals/reader';
import { ProposalRow, rowOf } from '../../../services/proposals/row';
import type { Requester } from '../../../services/requester';
import { flag, wholeNumber } from '../../request';
import { ProposedReply } from '../common-replies';
import { METALAKE, named, read, success } from '../route';
import { writeRecord } from '../write';

const Proposal = named('Proposal', ProposalRow, 'A write, or a request to read, that was sent for approval.');

const toWire = (requester: Requester, opened: Omit<VisibleProposal, 'part'>): z.input<typeof Proposal> =>
  Proposal.encode(rowOf(requester, opened));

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
        return { proposals: open.map((opened) => toWire(requester, opened)), total: open.length };
      }
      const { heads, total } = await seen.closed({ skip: offset, take: LIMITS.usualPageEntries });
      return { proposals: heads.map((proposal) => toWire(requester, { proposal })), total };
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
      return { proposal: toWire(requester, opened), approvers };
    },
  ),
  writeRecord(
    { method: 'DELETE', ...one, summary: 'Withdraw your proposal', reply: success({}) },
    ({ params, query }, requester) => withdraw(requester, params.proposal, query.dryRun),
  ),
  writeRecord(
    {
      method: 'POST',
      path: `${METALAKE}/access-requests`,
      summary: 'Ask to read a table or another leaf until a time',
      body: NewRequest,
      reply: ProposedReply,
    },
    async ({ query, body }, requester) => ({ proposal: await requestAccess(requester, body, query.dryRun) }),
  ),
];
