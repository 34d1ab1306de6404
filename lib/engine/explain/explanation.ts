import type { Decision } from '../../model/state';
import type {
  Action,
  CollectionType,
  Effect,
  Mask,
  ObjectType,
  Privilege,
  Reason,
  TraversalPrivilege,
} from '../../model/vocabulary';

export interface Thing {
  readonly type: 'METALAKE' | ObjectType | CollectionType;
  readonly name: string;
}

/** How a rule takes the user in: through these groups, innermost first, and then a role or an ownership. */
export interface SubjectRoute {
  readonly groups: readonly string[];
  readonly role?: string;
  readonly owner?: { readonly type: string; readonly of: Thing };
  readonly everyone?: true;
}

export interface TagOrigin {
  readonly tag: string;
  readonly values: readonly string[];
  /** The object that carries it. Absent for `system_all`. */
  readonly from?: Thing;
}

export interface GrantStep {
  readonly kind: 'grant';
  readonly effect: Effect;
  readonly privilege: Privilege;
  readonly on: Thing;
  readonly route: SubjectRoute;
}

/** Being an `OWNER`; `route.owner` says of what. */
export interface OwnershipStep {
  readonly kind: 'ownership';
  readonly route: SubjectRoute;
}

export interface PolicyStep {
  readonly kind: 'policy';
  readonly policy: string;
  readonly effect: Effect | 'FILTER' | 'MASK';
  /** For an access policy: the action asked for, or the write action that implies it. */
  readonly action?: Action;
  readonly filter?: string;
  readonly mask?: Mask;
  /** `EXCEPTED`: the user is in its subjects but also in `except`, and `route` leads to the exception. */
  readonly status: 'COUNTED' | 'SET_ASIDE' | 'EXCEPTED';
  readonly setAsideBy: readonly string[];
  readonly route: SubjectRoute;
  readonly tags: readonly TagOrigin[];
}

export type Step = GrantStep | OwnershipStep | PolicyStep;

export interface TraversalCheck {
  readonly privilege: TraversalPrivilege;
  readonly on: Thing;
  readonly passed: boolean;
  readonly steps: readonly Step[];
}

export interface ColumnOutcome {
  readonly name: string;
  readonly dataType?: string;
  readonly outcome: 'CLEAR' | 'MASKED' | 'HIDDEN';
  readonly mask?: Mask;
  /** Why the column is hidden. */
  readonly reason?: Reason;
  readonly steps: readonly PolicyStep[];
}

/** A deny, a row filter or a mask that stands for the user on something that a view reads. */
export interface SourceOutcome {
  /** The leaf or the column that it stands on. */
  readonly source: Thing;
  /** The full names of the views that lead there: first the one asked about, and last the one that reads the source. */
  readonly through: readonly string[];
  readonly step: PolicyStep;
  /** The last view has it in `reviewed`, or stands under the same filter. Absent: the view would show it. */
  readonly clearedBy?: 'REVIEWED' | 'FILTER';
}

/** An allow that would have applied but for one thing. */
export interface NearMiss {
  readonly policy: string;
  readonly failedOn: 'scope' | 'tag' | 'subject' | 'date' | 'enabled';
  readonly detail: string;
}

export interface Explanation {
  readonly summary: string;
  /** Empty for a stewardship action. */
  readonly traversal: readonly TraversalCheck[];
  /** The grants, ownerships and policies that counted on the object, were set aside, or spared the user. */
  readonly steps: readonly Step[];
  /** For an allowed read of a table or view: each column, or the one asked for. */
  readonly columns: readonly ColumnOutcome[];
  /** For a read of a view, the restrictions on its sources: first those that it would bypass, then the nearest. */
  readonly sources: readonly SourceOutcome[];
  /** How many restrictions `sources` leaves out. Absent if it holds all. */
  readonly moreSources?: number;
  readonly nearMisses: readonly NearMiss[];
}

export interface ExplainedDecision extends Decision {
  readonly explanation: Explanation;
}
