/** What grants and owners give or stop denying when a leaf is compared with one that stands elsewhere in the tree. */
import { engineOf, type GrantRule, Evaluator, NOBODY, type ContextNode } from '../../../engine';
import { lineageOf } from '../../../model/names';
import type { State } from '../../../model/state';
import { actionsOf, isOneOf } from '../../../model/vocabulary';
import type { Move, ObjectDiff } from '../object-diff';
import { type Gain, OWNING } from './gains';
import { giving } from './grants';
import { contextAt, type Contexts } from './pairs';
import type { PrincipalDiff } from './principal-diff';

const grantsOver = (state: State, fullName: string): GrantRule[] =>
  [undefined, ...lineageOf(fullName)].flatMap((name) => engineOf(state).root.policyIndex.grantsOn.get(name) ?? []);

const keyOf = ({ role, privilege, effect }: GrantRule): string => `${role.id} ${privilege} ${effect}`;

/** The grants in `rules` for which `others` has no grant of the same role, privilege and effect. */
function unmatched(rules: readonly GrantRule[], others: readonly GrantRule[]): GrantRule[] {
  const keys = new Set(others.map(keyOf));
  return rules.filter((rule) => !keys.has(keyOf(rule)));
}

interface Relocation {
  readonly contexts: Contexts;
  /** The denying grants that stand only over the old place. */
  readonly undenied: readonly GrantRule[];
  /** The allowing grants and the ownership that someone comes under. Traversal is left to the outcome. */
  readonly gains: readonly Gain[];
}

export function relocation(diff: ObjectDiff, { old, now }: Move, principalDiff: PrincipalDiff, at: number): Relocation {
  const [from, to] = [contextAt(diff.before, old.fullName, old), contextAt(diff.after, now.fullName, now)];
  const [was, is] = [grantsOver(diff.before, old.fullName), grantsOver(diff.after, now.fullName)];
  const added = new Set(unmatched(is, was));
  const gains = is.flatMap((rule) => {
    const { role, privilege, effect } = rule;
    if (effect !== 'ALLOW' || !isOneOf(actionsOf(now.type), privilege)) return [];
    const holders = added.has(rule) ? NOBODY : principalDiff.old.holding(role.id);
    return principalDiff.anyEnter(holders, principalDiff.now.holding(role.id)) ? giving(privilege, role) : [];
  });
  const hasNewOwner = (before: ContextNode, after: ContextNode): boolean =>
    principalDiff.anyEnter(
      new Evaluator(principalDiff.old, at).owners(before),
      new Evaluator(principalDiff.now, at).owners(after),
    );
  // Owning the schema gives MANAGE_GRANTS, which owning the leaf does not.
  if (hasNewOwner(from, to) || hasNewOwner(from.parent, to.parent)) gains.push(OWNING);
  return { contexts: [from, to], undenied: unmatched(was, is).filter(({ effect }) => effect === 'DENY'), gains };
}
