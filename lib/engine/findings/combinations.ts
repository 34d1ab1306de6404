import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { engineOf } from '../engine';
import type { Rewrite } from '../policy-types';
import { ObjectEvaluator } from '../object-evaluator';
import { actionOn, requireObject } from '../request';
import type { Task } from '../task';
import { both, either, minus, NOBODY, type UserList, type UserSet } from '../user-set';
import { disagreeing, type PolicyResult } from '../policy-result';
import type { Finding } from './finding';

/** Filters or masks that disagree, and the users for whom exactly those stand on some object. */
export interface Combination {
  /** In name order. */
  readonly policies: readonly Rewrite[];
  readonly users: UserList;
}

/** The combinations that occur in a set that disagrees, smallest first. None if there are more than `most`. */
export function* combinationsIn(state: State, finding: Finding, at: number, most: number): Task<Combination[]> {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const readers = new Map<readonly PolicyResult<Rewrite>[], UserSet>();
  for (const name of finding.objects) {
    const located = requireObject(engine, name);
    const { context, column } = located;
    const access = evaluator.access(context, actionOn(located));
    const results = column
      ? evaluator.column(context.columnClass(column.tags), access).masks
      : evaluator.filtersOn(context);
    readers.set(results, either(readers.get(results) ?? NOBODY, both(access.allowed, finding.users.set)));
    yield;
  }

  const inSet = new Set(finding.policyIds);
  const found = new Map<string, Combination>();
  for (const [all, reading] of readers) {
    const results = evaluator.perPolicy(all).filter(({ policy }) => inSet.has(policy.id));
    results.sort((a, b) => byText(a.policy.name, b.policy.name));
    for (let left = both(reading, disagreeing(results)); left;) {
      // The lowest bit is one user. All users under exactly the same policies form that user's combination.
      const user = left & -left;
      const policies = results.filter(({ effectiveUsers }) => both(effectiveUsers, user)).map(({ policy }) => policy);
      const alike = results.reduce(
        (users, { effectiveUsers }) => (both(effectiveUsers, user) ? both : minus)(users, effectiveUsers),
        left,
      );
      const key = policies.map(({ id }) => id).join();
      found.set(key, { policies, users: engine.people.list(either(alike, found.get(key)?.users.set ?? NOBODY)) });
      if (found.size > most) return [];
      left = minus(left, alike);
      yield;
    }
  }
  return [...found.values()].sort((a, b) => a.policies.length - b.policies.length);
}
