// The answers that the engine and the package's library share. The package ships this file, so it imports nothing, and
// the promise of lib/library/tagwarden.d.ts holds here too: nothing is removed or changes its meaning.

export type Action =
  | 'SELECT_TABLE'
  | 'MODIFY_TABLE'
  | 'SELECT_VIEW'
  | 'CONSUME_TOPIC'
  | 'PRODUCE_TOPIC'
  | 'READ_FILESET'
  | 'WRITE_FILESET'
  | 'USE_MODEL'
  | 'EXECUTE_FUNCTION'
  | 'EDIT_TAGS'
  | 'EDIT_OWNERS'
  | 'EDIT_METADATA'
  | 'EDIT_STRUCTURE'
  | 'MANAGE_GRANTS';

export type Reason =
  | 'ALLOWED'
  | 'UNKNOWN_USER'
  | 'UNKNOWN_OBJECT'
  | 'USER_DISABLED'
  | 'NO_TRAVERSAL'
  | 'CONFLICT'
  | 'DENIED'
  | 'NO_ALLOW'
  | 'RESTRICTED_SOURCE'
  | 'AMBIGUOUS_FILTER'
  | 'BROKEN_FILTER'
  | 'UNKNOWN_COLUMNS'
  | 'AMBIGUOUS_MASK';

export type Mask = 'NULLIFY' | 'REDACT' | 'HASH' | 'LAST_4' | 'YEAR' | { readonly expression: string };

/** Whoever enforces an allowed read must apply `filter`, `masks` and `hidden`. */
export interface Decision {
  readonly allowed: boolean;
  readonly reason: Reason;
  readonly filter: string | null;
  readonly masks: Readonly<Record<string, Mask>>;
  readonly hidden: readonly string[];
}

export interface Thing {
  /** `METALAKE`, or the type of an object or collection. */
  readonly type: string;
  readonly name: string;
}

/** Some values of an attribute, and where the user has them from. */
export interface ValueOrigin {
  readonly values: readonly string[];
  /** The way to the group that has them, innermost first. Empty: they are the user's own. */
  readonly groups: readonly string[];
}

export interface AttributeValues {
  readonly attribute: string;
  /** Each value stands once, at its nearest origin. Empty: the user has none. */
  readonly origins: readonly ValueOrigin[];
}

/** A condition of a `matching` entry, with those of the user's values that meet it. */
export interface MetCondition extends AttributeValues {
  /** For a condition on a tag: the assignments that hold those values. */
  readonly comparedWith?: readonly TagOrigin[];
}

/** How a rule takes the user in: through these groups, innermost first, and then a role or an ownership. */
export interface SubjectRoute {
  readonly groups: readonly string[];
  readonly role?: string;
  readonly owner?: { readonly type: string; readonly of: Thing };
  readonly everyone?: true;
  /** For a `matching` entry that needs both a role and a group: the way to that group. */
  readonly alsoIn?: readonly string[];
  /** For a `matching` entry: each of its conditions on attributes. */
  readonly conditions?: readonly MetCondition[];
}

export interface TagOrigin {
  readonly tag: string;
  readonly values: readonly string[];
  /** The object that carries it. Absent for `system_all`. */
  readonly from?: Thing;
}

interface OfGrant {
  readonly privilege: string;
  readonly on: Thing;
}

/** The columns that `column_tagged` finds. It needs exactly one. */
export interface TaggedColumns {
  readonly tag: string;
  readonly columns: readonly string[];
}

/**
 * A filter's part in the decision's filter.
 * - `ADDS`: a row may pass it or any other filter that adds to its dimension.
 * - `REQUIRED`: every row must pass it. It has no dimension, or no filter of its dimension applies when read as an allow is.
 * - `UNUSED`: others add to its dimension, and it does not, because it does not apply when read as an allow is.
 */
export type FilterPart = 'ADDS' | 'REQUIRED' | 'UNUSED';

interface OfPolicy {
  readonly policy: string;
  /** For an access policy: the action asked for, or the write action that implies it. */
  readonly action?: Action;
  /** As the policy has it. The decision has the filter and the masks filled in. */
  readonly filter?: string;
  readonly mask?: Mask;
  readonly dimension?: string;
  /** For a filter that counted on the object that was asked about. */
  readonly part?: FilterPart;
  /** The attributes for lack of which this filter, with those that it adds up with, lets no row through. */
  readonly noRowsWithout?: readonly string[];
  /** For a filter or mask that counted: the user's values for `has_attribute`, and what `column_tagged` finds. */
  readonly attributes?: readonly AttributeValues[];
  readonly taggedColumns?: readonly TaggedColumns[];
  /** The columns that it names and the leaf lacks. Then a filter is broken, and a mask gives `NULL`. */
  readonly missingColumns?: readonly string[];
  /** `EXCEPTED`: the user is in its subjects but also in `except`, and `route` leads to the exception. */
  readonly status: 'COUNTED' | 'SET_ASIDE' | 'EXCEPTED';
  readonly setAsideBy: readonly string[];
  readonly tags: readonly TagOrigin[];
  /** The full name of the object to which the policy is limited, if it is. */
  readonly scope?: string;
}

export interface GrantStep extends OfGrant, Partial<OfPolicy> {
  readonly kind: 'grant';
  readonly effect: 'ALLOW' | 'DENY';
  readonly route: SubjectRoute;
}

/** Being an `OWNER`; `route.owner` says of what. */
export interface OwnershipStep extends Partial<OfGrant & OfPolicy> {
  readonly kind: 'ownership';
  readonly effect?: undefined;
  readonly route: SubjectRoute;
}

export interface PolicyStep extends OfPolicy, Partial<OfGrant> {
  readonly kind: 'policy';
  readonly effect: 'ALLOW' | 'DENY' | 'FILTER' | 'MASK';
  readonly route: SubjectRoute;
}

/** A grant, ownership or policy that bears on a decision. A field of another kind of step is absent. */
export type Step = GrantStep | OwnershipStep | PolicyStep;

export interface TraversalCheck {
  readonly privilege: 'USE_CATALOG' | 'USE_SCHEMA';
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
  /** For people. Its wording may change. */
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

/** Counts (user, leaf, data action) triples. */
export interface PlanSummary {
  readonly gained: number;
  readonly lost: number;
  readonly changed: number;
}

/** One thing that is wrong with an input. */
export interface Fault {
  /** A sentence that quotes the offending value and, for an unknown name, offers the nearest known ones. */
  readonly message: string;
  /** The keys and indexes that lead to it in the input. For a list of changes, the first is the change's index. */
  readonly path: readonly (string | number)[];
  readonly file?: string;
  readonly line?: number;
}

// Without this, `OfGrant` and `OfPolicy` would be exported too.
export {};
