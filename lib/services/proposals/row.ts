/** A proposal as the console's lists and the REST API show it. */
import { z } from 'zod';
import type { Rights } from '../../changes';
import { requestedLeaf, standingOf, STANDINGS, type VisibleProposal } from '../../changes/proposals';
import { instant } from '../../model/time';
import { REASONS } from '../../model/vocabulary';

const time = instant(z.string());
const OUTCOMES = ['approved', 'rejected', 'withdrawn'] as const;

const Decision = z.strictObject({
  decision: z.enum(OUTCOMES),
  by: z.string(),
  at: time.optional().describe('Absent in older first approvals.'),
  comment: z.string().optional(),
  lapsed: z.boolean().optional().describe('A first approval that stopped counting, as its giver lost the authority.'),
});

export const ProposalRow = z.strictObject({
  id: z.int(),
  status: z.enum(['waiting', 'lapsed', ...OUTCOMES]).describe('"lapsed": it is still open, but no longer applies.'),
  message: z.string(),
  reason: z.string(),
  breakReason: z.string().optional().describe('Why its proposer would break a test or a guardrail.'),
  proposer: z.string(),
  sentAt: time,
  request: z.strictObject({ object: z.string(), until: time }).optional(),
  lapsed: z.string().optional().describe('Why it no longer applies.'),
  decisions: z.array(Decision).describe('Every decision, the oldest first. Under four eyes there can be several.'),
  outcome: z
    .strictObject({ by: z.string(), at: time, comment: z.string().optional(), revision: z.int().optional() })
    .optional(),
  access: z
    .strictObject({ status: z.enum(STANDINGS), reason: z.enum(REASONS).optional(), summary: z.string().optional() })
    .optional()
    .describe('For an approved request: whether its sender can read the object now. "gone": either has been deleted.'),
});
export type ProposalRow = z.output<typeof ProposalRow>;

type Opened = Omit<VisibleProposal, 'part'>;

function decisionsOf(
  { state }: Rights,
  { proposal: { firstApprovals, outcome }, evaluation }: Opened,
): ProposalRow['decisions'] {
  const lastHasLapsed = state.fourEyes && evaluation && evaluation.lapsed === undefined && !evaluation.first;
  const first = firstApprovals.map(({ by, at, comment }, index) => ({
    ...{ decision: 'approved' as const, by: by.name, at, comment },
    lapsed: index < firstApprovals.length - 1 || lastHasLapsed || undefined,
  }));
  if (!outcome) return first;
  return [...first, { decision: outcome.status, by: outcome.by.name, at: outcome.at, comment: outcome.comment }];
}

/** Having decided a request does not let someone follow its sender's access after they stop overseeing the object. */
function accessOf(
  rights: Rights,
  { proposal: { proposer, request, outcome } }: Opened,
  now: number,
): ProposalRow['access'] {
  if (!request || outcome?.status !== 'approved') return undefined;
  const { state } = rights;
  const object = requestedLeaf(state, request)?.fullName ?? request.object;
  if (rights.user?.id !== proposer.id && !rights.oversees(object)) return undefined;
  return standingOf(state, state.users.byId.get(proposer.id), request, now);
}

export function rowOf({ rights, now }: { rights: Rights; now: number }, opened: Opened): ProposalRow {
  const { id, message, reason, breaks, sentAt, proposer, request, outcome } = opened.proposal;
  const lapsed = opened.evaluation?.lapsed;
  return {
    ...{ id, message, reason, sentAt, lapsed },
    breakReason: breaks?.reason,
    proposer: rights.state.users.byId.get(proposer.id)?.name ?? proposer.name,
    status: outcome?.status ?? (lapsed === undefined ? 'waiting' : 'lapsed'),
    request: request && { object: request.object, until: request.until },
    decisions: decisionsOf(rights, opened),
    outcome: outcome && { by: outcome.by.name, at: outcome.at, comment: outcome.comment, revision: outcome.revision },
    access: accessOf(rights, opened, now),
  };
}
