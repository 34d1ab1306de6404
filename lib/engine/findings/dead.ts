import { append } from '../../model/maps';
import type { State, SystemPolicy } from '../../model/state';
import { type Cohort, kindsOf } from '../cohort';
import { bearsOn, bearsOnColumn } from '../coverage';
import { type Engine, engineOf } from '../engine';
import { viewsIn } from '../lineage/graph';
import { sourcesOf } from '../lineage/sources';
import { type Match, partsOf } from '../match';
import type { Site } from '../site';
import type { Task } from '../task';
import { both } from '../user-set';

export type Deadness = 'UNBOUND' | 'EXPIRED' | 'NO_OBJECT' | 'NO_USER';

/** Nothing, for a scope that does not exist yet. */
function cohortsInScope(engine: Engine, scope: string | undefined): Iterable<Cohort> {
  if (scope === undefined) return engine.cohorts();
  const top = engine.locate(scope);
  return top ? engine.cohorts(top) : [];
}

/** The sites of the sources of which a view reads an untagged column, be it one that they do not list. */
function* sitesReadUntagged(engine: Engine): Task<Set<Site>> {
  const sites = new Set<Site>();
  for (const view of viewsIn(engine.state.catalogs)) {
    for (const { site, columns } of sourcesOf(engine, view))
      if (columns.some(({ tags }) => tags.length === 0)) sites.add(site);
    yield;
  }
  return sites;
}

/** The enabled policies that can change no decision, each with why. */
export function* deadPolicies(
  state: State,
  at: number,
  among = (_policy: SystemPolicy): boolean => true,
): Task<Map<SystemPolicy, Deadness>> {
  const engine = engineOf(state);
  const { people } = engine;
  const dead = new Map<SystemPolicy, Deadness>();
  const byScope = new Map<string | undefined, SystemPolicy[]>();
  for (const policy of engine.root.rulebook.policies.filter(among)) {
    if (policy.bindings.length === 0) dead.set(policy, 'UNBOUND');
    else if ((policy.validUntil ?? Infinity) <= at) dead.set(policy, 'EXPIRED');
    else append(byScope, policy.scope, policy);
  }

  let readUntagged: Set<Site> | undefined;
  // Each scope is searched only until all its policies have shown life, which is soon for most.
  for (const [scope, policies] of byScope) {
    const suspects = new Map<SystemPolicy, Deadness>(policies.map((policy) => [policy, 'NO_OBJECT']));
    const heard = new Set<Match>();
    const hear = (bloc: Match): void => {
      heard.add(bloc);
      for (const match of partsOf(bloc)) {
        if (!suspects.has(match.policy)) continue;
        if (both(people.reach(match), people.enabled)) suspects.delete(match.policy);
        else suspects.set(match.policy, 'NO_USER');
      }
    };
    for (const cohort of cohortsInScope(engine, scope)) {
      const { type, blocs } = cohort.site;
      for (const bloc of blocs.all) if (!heard.has(bloc) && bearsOn(bloc.policy, type)) hear(bloc);
      for (const kind of kindsOf(cohort)) {
        for (const bloc of kind.blocs.all) if (!heard.has(bloc) && bearsOnColumn(bloc.policy, type)) hear(bloc);
      }
      if (suspects.size === 0) break;
      yield;
    }
    for (const site of suspects.size > 0 ? (readUntagged ??= yield* sitesReadUntagged(engine)) : []) {
      for (const bloc of site.kindOf().blocs.all)
        if (!heard.has(bloc) && bearsOnColumn(bloc.policy, site.type)) hear(bloc);
    }
    for (const [policy, why] of suspects) dead.set(policy, why);
  }
  return dead;
}
