/** What approving an open proposal takes, who could do it, and what a request would still not give. */
import { type PendingProposal, type Proposal, type RemainingLimits, remainingLimitsOf } from '../../changes/proposals';
import type { Missing } from '../../model/faults';
import { mapPage, type Page, paged } from '../paging';

const NAMED_APPROVERS = 8;

export interface Approvers {
  readonly first: readonly string[];
  readonly total: number;
}

export const approversOf = ({ approvers }: PendingProposal): Approvers => ({
  first: approvers.names().slice(0, NAMED_APPROVERS),
  total: approvers.size,
});

export interface Prospect {
  readonly needs: Page<Missing>;
  readonly approvers: Approvers;
  readonly takesSecond: boolean;
  readonly barred: PendingProposal['barred'];
  /** For a request. */
  readonly outlook?: RemainingLimits;
  /** Who could also give the permission to enter, which a request's sender lacks. */
  readonly entryApprovers?: Approvers;
}

export function prospectOf(pending: PendingProposal, request: Proposal['request'], now: number, page = 1): Prospect {
  return {
    needs: mapPage(paged(pending.needs, page, 5), ({ privilege, on, toDo }) => ({ privilege, on, toDo })),
    approvers: approversOf(pending),
    takesSecond: pending.takesSecond,
    barred: pending.barred,
    outlook: request && remainingLimitsOf(pending.after, pending.proposer, request, now),
    entryApprovers: pending.withEntry && approversOf(pending.withEntry),
  };
}
