import type { Id, State } from '../../model/state';
import type { Action, Effect, Privilege } from '../../model/vocabulary';
import type { GrantRule } from '../grants';
import type { UserList } from '../user-set';

/** In the order in which findings are listed. */
export const SEVERITY_OF = {
  CONFLICT: 'error',
  RESTRICTED_SOURCE: 'error',
  AMBIGUOUS_FILTER: 'error',
  AMBIGUOUS_MASK: 'error',
  BROKEN_FILTER: 'error',
  UNKNOWN_COLUMNS: 'error',
  TYPE_MISMATCH: 'warning',
  UNKNOWN_ATTRIBUTE: 'warning',
  SUSPECT_SQL: 'warning',
  OVERRIDDEN_TAG: 'warning',
  NO_TRAVERSAL: 'warning',
  DEAD_POLICY: 'warning',
  REDUNDANT: 'info',
} as const;

export type FindingKind = keyof typeof SEVERITY_OF;
export type Severity = (typeof SEVERITY_OF)[FindingKind];
export const FINDING_KINDS = Object.keys(SEVERITY_OF) as FindingKind[];

export interface GrantRef {
  readonly role: string;
  /** The metalake's name, for a grant on the metalake. */
  readonly fullName: string;
  readonly onMetalake: boolean;
  readonly privilege: Privilege;
  readonly effect: Effect;
}

/** The value of a tag on an ancestor, through which a restriction still matches what is re-tagged below it. */
export interface InheritedTag {
  readonly object: string;
  /** Such as `sensitivity=restricted`. */
  readonly tag: string;
}

/** One cause, with everyone and everything that it touches. */
export interface Finding {
  /** Names the cause by identity, whatever is renamed. To follow a cause across a change, use `identitiesOf`. */
  readonly key: string;
  readonly kind: FindingKind;
  readonly severity: Severity;
  readonly policies: readonly string[];
  /** In the order of `policies`. */
  readonly policyIds: readonly Id[];
  readonly grants: readonly GrantRef[];
  readonly actions: readonly Action[];
  /**
   * Missing columns for `BROKEN_FILTER`, re-tagged tags for `OVERRIDDEN_TAG`, the attributes for `UNKNOWN_ATTRIBUTE`,
   * the warnings for `SUSPECT_SQL`, and for `DEAD_POLICY` why it is dead.
   */
  readonly details: readonly string[];
  /** Whole sentences that say more of the cause. */
  readonly notes: readonly string[];
  /** For `OVERRIDDEN_TAG`, in the order of their objects. */
  readonly inherited: readonly InheritedTag[];
  readonly users: UserList;
  readonly objects: readonly string[];
  /** In a plan, the policies that join or leave a set that disagrees both before and after. */
  readonly joining?: readonly string[];
  readonly leaving?: readonly string[];
}

/** Whether the cause is a set of filters, or of masks, of any size from two. */
export const isDisagreement = ({ kind }: Pick<Finding, 'kind'>): boolean =>
  kind === 'AMBIGUOUS_FILTER' || kind === 'AMBIGUOUS_MASK';

/**
 * Findings of two states have the same cause if they share one of these. A set that disagrees has one for each of its
 * policies, in their order, so that it stays the same cause when some join or leave.
 */
export const identitiesOf = (finding: Finding): string[] =>
  isDisagreement(finding) ? finding.policyIds.map((id) => `${finding.kind}:${id}`) : [finding.key];

export function byIdentity(findings: readonly Finding[]): Map<string, Finding> {
  const index = new Map<string, Finding>();
  for (const finding of findings) for (const identity of identitiesOf(finding)) index.set(identity, finding);
  return index;
}

export const grantRef = (state: State, { role, fullName, privilege, effect }: GrantRule): GrantRef => ({
  role: role.name,
  fullName: fullName ?? state.name,
  onMetalake: fullName === undefined,
  privilege,
  effect,
});

const policiesIn = (findings: readonly Finding[]): Set<string> => new Set(findings.flatMap(({ policies }) => policies));

/** Whether the cause lies in the text of a policy, whatever it matches. */
export const isInText = ({ kind }: Pick<Finding, 'kind'>): boolean =>
  kind === 'UNKNOWN_ATTRIBUTE' || kind === 'SUSPECT_SQL';

/** A policy that does nothing is reported for that alone, and for a slip that may be why. For people to read: JSON has every finding. */
export function withDeadPoliciesOnce(findings: readonly Finding[]): Finding[] {
  const dead = policiesIn(findings.filter(({ kind }) => kind === 'DEAD_POLICY'));
  return findings.filter(
    ({ kind, severity, policies }) =>
      kind === 'DEAD_POLICY' || severity === 'error' || isInText({ kind }) || !policies.some((name) => dead.has(name)),
  );
}

/** A policy with an error or a warning is often redundant because of it, and is not reported again. */
export function redundantBeyond(problems: readonly Finding[], redundant: readonly Finding[]): Finding[] {
  const reported = policiesIn(problems);
  return redundant.filter(({ policies }) => !policies.some((name) => reported.has(name)));
}
