// What `import … from 'tagwarden'` gives. It is written out, not generated, so that no change inside the engine can
// alter it unseen. Fields and members of unions may be added; nothing here is removed or changes its meaning.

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

declare const loaded: unique symbol;

/** A bundle that `load` has read. It never changes, and grows quicker as it is asked. */
export interface Metalake {
  readonly name: string;
  readonly [loaded]: true;
}

export interface When {
  /** A date (`2027-01-31`, midnight UTC) or a time with its zone. By default, now. */
  readonly at?: string;
}

export interface Circumstances extends When {
  /** Only these of the held roles are active. By default all are. */
  readonly activeRoles?: readonly string[];
}

export interface AccessRequest extends Circumstances {
  readonly user: string;
  readonly action: Action;
  /** The full name of a catalog, schema, leaf or column. */
  readonly object: string;
}

export interface WhoQuery extends Circumstances {
  readonly object: string;
  /** By default the leaf's read. */
  readonly action?: Action;
}

export interface WhatQuery extends Circumstances {
  readonly user: string;
  /** By default each leaf's read. */
  readonly action?: Action;
  /** Only this object and those below it. */
  readonly under?: string;
}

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

/** A grant, ownership or policy that bears on a decision. */
export interface Step {
  readonly kind: 'grant' | 'ownership' | 'policy';
  /** How it takes the user in: through these groups, innermost first, and then a role or an ownership. */
  readonly route: {
    readonly groups: readonly string[];
    readonly role?: string;
    readonly owner?: { readonly type: string; readonly of: Thing };
    readonly everyone?: true;
  };
  readonly effect?: 'ALLOW' | 'DENY' | 'FILTER' | 'MASK';
  /** Of a grant. */
  readonly privilege?: string;
  readonly on?: Thing;
  /** Of a policy. */
  readonly policy?: string;
  readonly status?: 'COUNTED' | 'SET_ASIDE' | 'EXCEPTED';
  readonly setAsideBy?: readonly string[];
  readonly tags?: readonly { readonly tag: string; readonly values: readonly string[]; readonly from?: Thing }[];
}

export interface Explanation {
  /** For people. Its wording may change. */
  readonly summary: string;
  readonly traversal: readonly {
    readonly privilege: 'USE_CATALOG' | 'USE_SCHEMA';
    readonly on: Thing;
    readonly passed: boolean;
    readonly steps: readonly Step[];
  }[];
  readonly steps: readonly Step[];
  readonly columns: readonly {
    readonly name: string;
    readonly outcome: 'CLEAR' | 'MASKED' | 'HIDDEN';
    readonly mask?: Mask;
    readonly reason?: Reason;
    readonly steps: readonly Step[];
  }[];
  /** For a read of a view: the restrictions on what it reads, those that it would show first. */
  readonly sources: readonly {
    /** The leaf or the column that it stands on. */
    readonly source: Thing;
    /** The views that lead there: first the one asked about, and last the one that reads the source. */
    readonly through: readonly string[];
    readonly step: Step;
    /** The last view has it in `reviewed`, or stands under the same filter. Absent: the view would show it. */
    readonly clearedBy?: 'REVIEWED' | 'FILTER';
  }[];
  /** How many more there are than `sources` holds. Absent if it holds all. */
  readonly moreSources?: number;
  /** The allows that would have applied but for one thing. */
  readonly nearMisses: readonly {
    readonly policy: string;
    readonly failedOn: 'scope' | 'tag' | 'subject' | 'date' | 'enabled';
    readonly detail: string;
  }[];
}

export interface Finding {
  readonly kind:
    | 'CONFLICT'
    | 'RESTRICTED_SOURCE'
    | 'AMBIGUOUS_FILTER'
    | 'AMBIGUOUS_MASK'
    | 'BROKEN_FILTER'
    | 'UNKNOWN_COLUMNS'
    | 'OVERRIDDEN_TAG'
    | 'NO_TRAVERSAL'
    | 'DEAD_POLICY'
    | 'REDUNDANT';
  readonly severity: 'error' | 'warning' | 'info';
  /** For people. Its wording may change. */
  readonly message: string;
  readonly policies: readonly string[];
  readonly grants: readonly { readonly role: string; readonly fullName: string; readonly privilege: string }[];
  readonly actions: readonly Action[];
  readonly users: readonly string[];
  readonly objects: readonly string[];
}

export interface Plan {
  /** Counts (user, leaf, data action) triples. */
  readonly summary: { readonly gained: number; readonly lost: number; readonly changed: number };
  /** Each entry stands for every one of its users on every one of its objects. Entries do not overlap. */
  readonly changes: readonly {
    readonly kind: 'GAINED' | 'LOST' | 'CHANGED';
    readonly action: Action;
    readonly users: readonly string[];
    readonly objects: readonly string[];
  }[];
}

export interface Fault {
  readonly message: string;
  /** The keys and indexes that lead to it in the input. */
  readonly path: readonly (string | number)[];
  readonly file?: string;
  readonly line?: number;
}

/** What every function throws for bad input. */
export interface Refusal extends Error {
  readonly name: 'Refusal';
  /** `missing` for a user or object that a listing needs, else `invalid`. */
  readonly kind: string;
  readonly faults: readonly Fault[];
}

export function isRefusal(error: unknown): error is Refusal;

/** Reads a bundle: the text of its YAML or JSON, or the parsed JSON. `file` names it in faults. */
export function load(bundle: string | object, options?: { readonly file?: string }): Promise<Metalake>;

/** An unknown user or object is a denial. An action that does not fit the object is a `Refusal`. */
export function check(metalake: Metalake, request: AccessRequest): Decision;

/** The same decision, and why. */
export function explain(metalake: Metalake, request: AccessRequest): Decision & { readonly explanation: Explanation };

/** The users who are allowed, by name. */
export function whoCan(metalake: Metalake, query: WhoQuery): { readonly users: readonly string[] };

/** The objects on which a user is allowed, by full name. */
export function whatCan(metalake: Metalake, query: WhatQuery): { readonly objects: readonly string[] };

/** Errors, then warnings, then redundant rules. */
export function findings(metalake: Metalake, options?: When): { readonly findings: readonly Finding[] };

/** Every (user, object, action) whose outcome differs, with all held roles active. */
export function plan(before: Metalake, after: Metalake, options?: When): Plan;

// Without this, `loaded` would be exported too.
export {};
