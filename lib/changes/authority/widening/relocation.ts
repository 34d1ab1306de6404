/** What grants and owners give or stop denying when a leaf is compared with one that stands elsewhere in the tree. */
import { engineOf, type GrantRule, Evaluator, NOBODY, type ContextNode } from '../../../engine';
import { lineageOf } from '../../../model/names';
import type { State } from '../../../model/state';
import { actionsOf, isOneOf, type NodeType } from '../../../model/vocabulary';
import type { PolicyDiff, Contexts } from './policy-diff';
import type { Gain } from './gains';
import { giving } from './grants';

export const grantsOver = (state: State, fullName: string): GrantRule[] =>
  [undefined, ...lineageOf(fullName)].flatMap((name) => engineOf(state).root.policyIndex.grantsOn.get(name) ?? []);

const keyOf = ({ role, privilege, effect }: GrantRule): string => `${role.id} ${privilege} ${effect}`;

/** The grants in `rules` for which `others` has no grant of the same role, privilege and effect. */
export function unmatched(rules: readonly GrantRule[], others: readonly GrantRule[]): GrantRule[] {
  const keys = new Set(others.map(keyOf));
  return rules.filter((rule) => !keys.has(keyOf(rule)));
}

/** The allowing grants that someone comes under. Traversal is left to the outcome. */
export function allowsGained(
  type: NodeType,
  old: GrantRule[],
  now: GrantRule[],
  { principalDiff }: PolicyDiff,
): Gain[] {
  const added = new Set(unmatched(now, old));
  return now.flatMap((rule) => {
    const { role, privilege, effect } = rule;
    if (effect !== 'ALLOW' || !isOneOf(actionsOf(type), privilege)) return [];
    const holders = added.has(rule) ? NOBODY : principalDiff.old.holding(role.id);
    return principalDiff.entering(holders, principalDiff.now.holding(role.id)) === NOBODY
      ? []
      : giving(privilege, role);
  });
}

export function ownersGained([old, now]: Contexts, { principalDiff, at }: PolicyDiff): Gain[] {
  const hasNewOwner = (was: ContextNode, is: ContextNode): boolean =>
    principalDiff.entering(
      new Evaluator(principalDiff.old, at).owners(was),
      new Evaluator(principalDiff.now, at).owners(is),
    ) !== NOBODY;
  // Owning the schema gives MANAGE_GRANTS, which owning the leaf does not.
  return hasNewOwner(old, now) || hasNewOwner(old.parent, now.parent) ? [{ toDo: 'make someone an OWNER' }] : [];
}
