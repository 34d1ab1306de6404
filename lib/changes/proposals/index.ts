export { alreadyClosed, type VisibleProposal, roleIn, pendingIn, variantFor } from './audience';
export { includes } from './approvers';
export type { Participant, ProposalOutcome, Proposal } from './proposal';
export { entryFor, type RemainingLimits, remainingLimitsOf, readRequest } from './request';
export { requestedLeaf, standingOf, STANDINGS } from './standing';
export { type ProposalInput, type PendingProposal, evaluateProposal } from './evaluation';
