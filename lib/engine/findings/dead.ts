import type { State, SystemPolicy } from '../../model/state';
import { bearsOn, cohortsInScope, sitesOf } from '../coverage';
import { engineOf } from '../engine';
import { append, type Task } from '../support';
import { NOBODY } from '../user-set';
import { reachOf } from '../votes';

export type Deadness = 'UNBOUND' | 'EXPIRED' | 'NO_OBJECT' | 'NO_USER';

/** The enabled policies that can change no decision, each with why. */
export function* deadPolicies(state: State, at: number): Task<Map<SystemPolicy, Deadness>> {
  const engine = engineOf(state);
  const { people } = engine;
  const dead = new Map<SystemPolicy, Deadness>();
  const byScope = new Map<string | undefined, SystemPolicy[]>();
  for (const policy of engine.root.rulebook.policies) {
    if (policy.bindings.length === 0) dead.set(policy, 'UNBOUND');
    else if ((policy.validUntil ?? Infinity) <= at) dead.set(policy, 'EXPIRED');
    else append(byScope, policy.scope, policy);
  }

  // Each scope is searched only until all its policies have shown life, which is soon for most.
  for (const [scope, policies] of byScope) {
    const suspects = new Map<SystemPolicy, Deadness>(policies.map((policy) => [policy, 'NO_OBJECT']));
    for (const cohort of cohortsInScope(engine, scope)) {
      for (const site of sitesOf(cohort).keys()) {
        for (const match of site.matches.all) {
          if (!suspects.has(match.policy) || !bearsOn(match.policy, site)) continue;
          if ((reachOf(match, people) & people.enabled) === NOBODY) suspects.set(match.policy, 'NO_USER');
          else suspects.delete(match.policy);
        }
      }
      if (suspects.size === 0) break;
      yield;
    }
    for (const [policy, why] of suspects) dead.set(policy, why);
  }
  return dead;
}
