export { alreadyClosed, type VisibleProposal, roleIn, pendingIn } from './audience';
export type { ProposalOutcome, Proposal } from './proposal';
export { type RemainingLimits, remainingLimitsOf, readRequest } from './request';
export { type ProposalInput, type PendingProposal, evaluateProposal } from './evaluation';
