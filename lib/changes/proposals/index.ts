export { alreadyClosed, type Opened, partIn, pendingIn, type ProposalsSeen } from './audience';
export type { Outcome, Proposal } from './proposal';
export { type Outlook, outlookOf, readRequest } from './request';
export { type Asked, type Pending, standingOf } from './standing';
