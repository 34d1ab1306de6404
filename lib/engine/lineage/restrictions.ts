import type { State, SystemPolicy } from '../../model/state';
import { engineOf, type Resource } from '../engine';
import { ObjectEvaluator, type SourceRestriction } from '../object-evaluator';
import type { Principals } from '../principals';
import { either, NOBODY, type UserSet } from '../user-set';
import { ViewClosure } from './closure';
import { viewsBehind } from './sources';

/** For each restriction, the users to whom a view would show what it restricts. */
export type ShownPolicies = ReadonlyMap<SystemPolicy, UserSet>;

/** Most views add nothing to what they read, and then share its map. */
function merged(one: ShownPolicies, other: ShownPolicies): ShownPolicies {
  if (one.size === 0) return other;
  let all: Map<SystemPolicy, UserSet> | undefined;
  for (const [policy, users] of other) {
    const known = one.get(policy) ?? NOBODY;
    const more = either(known, users);
    if (more !== known) (all ??= new Map(one)).set(policy, more);
  }
  return all ?? one;
}

export function shownPolicies(evaluator: ObjectEvaluator): ViewClosure<ShownPolicies> {
  const own = (view: Resource): ShownPolicies => {
    const shown = new Map<SystemPolicy, UserSet>();
    for (const { policy, users, clearedBy } of evaluator.restrictionsUnder(view))
      if (!clearedBy) shown.set(policy, either(shown.get(policy) ?? NOBODY, users));
    return shown;
  };
  return new ViewClosure(evaluator.engine, own, merged);
}

/** The restrictions that a view would bypass, through sources at any depth. By default the principals are all users. */
export function restrictionsShown(
  state: State,
  view: string,
  at: number,
  principals?: Principals,
): SourceRestriction[] {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, principals ?? engine.people, at);
  const all = viewsBehind(engine, [view]).flatMap((each) => evaluator.restrictionsUnder(each));
  return all.filter(({ clearedBy }) => !clearedBy);
}
