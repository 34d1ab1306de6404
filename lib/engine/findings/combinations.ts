import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { engineOf } from '../engine';
import type { Rewrite } from '../match';
import { ObjectJudge } from '../object-judge';
import { actionOn, requireObject } from '../request';
import type { Task } from '../task';
import { both, either, minus, NOBODY, type UserList, type UserSet } from '../user-set';
import { disagreeing, type Vote } from '../votes';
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
  const judge = new ObjectJudge(engine, engine.people, at);
  const readers = new Map<readonly Vote<Rewrite>[], UserSet>();
  for (const name of finding.objects) {
    const located = requireObject(engine, name);
    const { site, column } = located;
    const access = judge.access(site, actionOn(located));
    const votes = column ? judge.column(site.kindOf(column.tags), access).masks : judge.filtersOn(site);
    readers.set(votes, either(readers.get(votes) ?? NOBODY, both(access.allowed, finding.users.set)));
    yield;
  }

  const inSet = new Set(finding.policyIds);
  const found = new Map<string, Combination>();
  for (const [all, reading] of readers) {
    const votes = judge.apart(all).filter(({ policy }) => inSet.has(policy.id));
    votes.sort((a, b) => byText(a.policy.name, b.policy.name));
    for (let left = both(reading, disagreeing(votes)); left;) {
      // The lowest bit is one user. Those who are under the very same policies go with them.
      const user = left & -left;
      const policies = votes.filter(({ stands }) => both(stands, user)).map(({ policy }) => policy);
      const alike = votes.reduce((users, { stands }) => (both(stands, user) ? both : minus)(users, stands), left);
      const key = policies.map(({ id }) => id).join();
      found.set(key, { policies, users: engine.people.list(either(alike, found.get(key)?.users.set ?? NOBODY)) });
      if (found.size > most) return [];
      left = minus(left, alike);
      yield;
    }
  }
  return [...found.values()].sort((a, b) => a.policies.length - b.policies.length);
}
