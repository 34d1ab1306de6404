import { PrincipalDiff } from '../../../changes/authority/widening/principal-diff';
import { restrictionsLifted } from '../../../changes/authority/widening/matches';
import { inScope, Match, Matches, subjectsEverywhere } from '../../../engine';
import type { State, SystemPolicy } from '../../../model/state';
import { isEqual } from '../../../model/values';
import { isRestriction } from '../restrictions';

const isAmong = <T>(some: readonly T[], all: readonly T[]): boolean =>
  some.every((one) => all.some((other) => isEqual(one, other)));

const alone = (policy: SystemPolicy): Matches =>
  new Matches([new Match(policy, subjectsEverywhere(policy.subjects), subjectsEverywhere(policy.except))]);

/** Whether the version of a restriction in `after` matches all that it did, and holds everyone whom it did. */
export function restrictsAsMuch(old: SystemPolicy, before: State, after: State, at: number): boolean {
  const now = after.policies.byId.get(old.id);
  if (!now || !isRestriction(now, at)) return false;
  return (
    (old.scope === undefined ? now.scope === undefined : inScope(now.scope, old.scope)) &&
    isAmong(old.bindings, now.bindings) &&
    isAmong(old.subjects.owners, now.subjects.owners) &&
    isAmong(old.subjects.matching ?? [], now.subjects.matching ?? []) &&
    isAmong(now.except.matching ?? [], old.except.matching ?? []) &&
    isAmong(now.except.owners, old.except.owners) &&
    restrictionsLifted(alone(old), alone(now), new PrincipalDiff(before, after), at).length === 0
  );
}
