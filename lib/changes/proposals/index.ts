export { alreadyClosed, type Opened, type Part, partIn, pendingIn, type ProposalsSeen } from './audience';
export type { Outcome, Party, Proposal, ReadRequest } from './proposal';
export { type Outlook, outlookOf, readRequest } from './request';
export { type Asked, type Pending, type Standing, standingOf } from './standing';
