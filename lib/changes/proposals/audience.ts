import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import type { Rights } from '../authority';
import { includes } from './approvers';
import type { ProposalOutcome, Proposal } from './proposal';
import type { PendingProposal, ProposalEvaluation } from './evaluation';

/** `proposer`; `approver`: it is theirs to decide, or to clear away; `witness`: they have, or could have, decided it. */
export type ProposalRole = 'proposer' | 'approver' | 'witness';

/** A proposal as one person may see it. `evaluation` is absent once it is closed. */
export interface VisibleProposal {
  readonly proposal: Proposal;
  readonly evaluation?: ProposalEvaluation;
  readonly part: ProposalRole;
}

export const alreadyClosed = ({ status, by }: ProposalOutcome): Refusal =>
  new Refusal('stale', `This has been ${status} already, by ${quote(by.name)}.`);

/** Refuses a proposal that has no plan any more. */
export function pendingIn({ proposal: { outcome }, evaluation }: Omit<VisibleProposal, 'part'>): PendingProposal {
  if (evaluation && evaluation.lapsed === undefined) return evaluation;
  throw outcome ? alreadyClosed(outcome) : new Refusal('stale', `This no longer applies. ${evaluation?.lapsed}`);
}

/** A pending proposal as it is or, with `entry`, with the grants that let a request's sender enter the schema. */
export function variantFor({ user }: Rights, opened: Omit<VisibleProposal, 'part'>, entry = false): PendingProposal {
  const pending = pendingIn(opened);
  if (!entry) return pending;
  if (!pending.withEntry) throw new Refusal('stale', 'There is no permission to enter that this could still give.');
  if (user && includes(pending.withEntry.approvers, user)) return pending.withEntry;
  throw new Refusal('forbidden', 'You cannot give the permission to enter. Approve the request without it.');
}

/** A user's part in a proposal, by today's rights. Someone who has none may not know of it. */
export function roleIn(
  rights: Rights,
  { proposer, firstApprovals, outcome, needed }: Proposal,
  evaluation: ProposalEvaluation | undefined,
): ProposalRole | undefined {
  const { user } = rights;
  if (!user) return undefined;
  if (user.id === proposer.id) return 'proposer';
  const hasDecided = [...firstApprovals, outcome].some((decision) => decision?.by.id === user.id);
  if (evaluation && evaluation.lapsed === undefined) {
    if (includes(evaluation.approvers, user)) return 'approver';
    return hasDecided || rights.isOwner ? 'witness' : undefined;
  }
  if (rights.isOwner || needed.every((need) => rights.has(need))) return evaluation ? 'approver' : 'witness';
  return hasDecided ? 'witness' : undefined;
}
