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

/** An approval that four eyes wanted a second person for. */
export interface FirstApproval {
  readonly by: Participant;
  /** Absent in older approvals. */
  readonly at?: number;
  readonly comment?: string;
  /** The approver of a request also gave the missing permission to enter its catalog and schema. */
  readonly grantsEntry?: boolean;
}

/** A write, or a request to read, that waits for someone else. */
export interface Proposal {
  readonly id: number;
  readonly proposer: Participant;
  readonly sentAt: number;
  readonly message: string;
  readonly reason: string;
  /** The tests and guardrails that it broke when it was sent, if its proposer gave a reason for that. */
  readonly breaks?: { readonly checks: readonly string[]; readonly reason: string };
  readonly request?: ReadRequest;
  /** It was sent with a credential that the administrator had issued for its proposer, and so could have used. */
  readonly viaAdministrator?: boolean;
  /** The oldest first. Only the last can count, and a request's policy is then written as its giver. */
  readonly firstApprovals: readonly FirstApproval[];
  /** Absent while it is open. */
  readonly outcome?: ProposalOutcome;
  /** What approving it took when it was sent. Whoever has that may still see it once it is closed or no longer applies. */
  readonly needed: readonly Need[];
}
