import { NOBODY } from '../../engine';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import type { Rights } from '../authority';
import type { ProposalOutcome, Proposal } from './proposal';
import type { PendingProposal, ProposalStatus } from './status';

/** `proposer`; `approver`: it is theirs to decide, or to clear away; `witness`: they have, or could have, decided it. */
export type ProposalRole = 'proposer' | 'approver' | 'witness';

/** A proposal as one person may see it. `standing` is absent once it is closed. */
export interface VisibleProposal {
  readonly proposal: Proposal;
  readonly standing?: ProposalStatus;
  readonly part: ProposalRole;
}

export const alreadyClosed = ({ status, by }: ProposalOutcome): Refusal =>
  new Refusal('stale', `This has been ${status} already, by ${quote(by.name)}.`);

/** Refuses a proposal that has no plan any more. */
export function pendingIn({ proposal: { outcome }, standing }: Omit<VisibleProposal, 'part'>): PendingProposal {
  if (standing && standing.lapsed === undefined) return standing;
  throw outcome ? alreadyClosed(outcome) : new Refusal('stale', `This no longer applies. ${standing?.lapsed}`);
}

/** A user's part in a proposal, by today's rights. Someone who has none may not know of it. */
export function roleIn(
  rights: Rights,
  { proposer, author, outcome, needed }: Proposal,
  standing: ProposalStatus | undefined,
): ProposalRole | undefined {
  const { user } = rights;
  if (!user) return undefined;
  if (user.id === proposer.id) return 'proposer';
  const hasDecided = user.id === author?.id || user.id === outcome?.by.id;
  if (standing && standing.lapsed === undefined) {
    const { set, userIndex } = standing.approvers;
    if ((set & userIndex.setOf([user.name])) !== NOBODY) return 'approver';
    return hasDecided || rights.isOwner ? 'witness' : undefined;
  }
  if (rights.isOwner || needed.every((need) => rights.has(need))) return standing ? 'approver' : 'witness';
  return hasDecided ? 'witness' : undefined;
}
