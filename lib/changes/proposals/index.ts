export { alreadyClosed, type VisibleProposal, roleIn, pendingIn } from './audience';
export type { Participant, ProposalOutcome, Proposal } from './proposal';
export { type RemainingLimits, remainingLimitsOf, readRequest } from './request';
export { requestedLeaf, standingOf, STANDINGS } from './standing';
export { type ProposalInput, type PendingProposal, evaluateProposal } from './evaluation';
