import type { Need } from '../../model/faults';
import type { Id } from '../../model/state';

/** A user by id, with the name that they had at the time. */
export interface Participant {
  readonly id: Id;
  readonly name: string;
}

/** A request to read one leaf until a time. */
export interface ReadRequest {
  readonly object: string;
  /** A leaf that is dropped and made again is another leaf. */
  readonly objectId: Id;
  readonly until: number;
}

export interface ProposalOutcome {
  readonly status: 'approved' | 'rejected' | 'withdrawn';
  readonly by: Participant;
  readonly at: number;
  readonly comment?: string;
  /** The revision that it became. */
  readonly revision?: number;
}

/** A write, or a request to read, that waits for someone else. */
export interface Proposal {
  readonly id: number;
  readonly proposer: Participant;
  readonly sentAt: number;
  readonly message: string;
  readonly reason: string;
  readonly request?: ReadRequest;
  /** It was sent with a credential that the administrator had issued for its proposer, and so could have used. */
  readonly viaAdministrator?: boolean;
  /** Under four eyes, the first of two approvers. A request's policy will be written as them. */
  readonly author?: Participant & { readonly comment?: string };
  /** Absent while it is open. */
  readonly outcome?: ProposalOutcome;
  /** What approving it took when it was sent. Whoever has that may still see it once it is closed or no longer applies. */
  readonly needed: readonly Need[];
}
