// What `import … from 'tagwarden'` gives. It is written out, not generated, so that no change inside the engine can
// alter it unseen. Fields and members of unions may be added; nothing here is removed or changes its meaning.
import type { Action, Decision, ExplainedDecision, Fault, PlanSummary } from '../model/answers.js';

export * from '../model/answers.js';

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

export interface Finding {
  readonly kind:
    | 'CONFLICT'
    | 'RESTRICTED_SOURCE'
    | 'AMBIGUOUS_FILTER'
    | 'AMBIGUOUS_MASK'
    | 'BROKEN_FILTER'
    | 'UNKNOWN_COLUMNS'
    | 'TYPE_MISMATCH'
    | 'UNKNOWN_ATTRIBUTE'
    | 'SUSPECT_SQL'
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
  readonly summary: PlanSummary;
  /** Each entry stands for every one of its users on every one of its objects. Entries do not overlap. */
  readonly changes: readonly {
    readonly kind: 'GAINED' | 'LOST' | 'CHANGED';
    readonly action: Action;
    readonly users: readonly string[];
    readonly objects: readonly string[];
  }[];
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
export function explain(metalake: Metalake, request: AccessRequest): ExplainedDecision;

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
