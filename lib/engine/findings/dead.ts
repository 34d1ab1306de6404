import { append } from '../../model/maps';
import type { State, SystemPolicy } from '../../model/state';
import type { ObjectType } from '../../model/vocabulary';
import { columnClassesOf } from '../resource-class';
import { bearsOnColumn } from '../coverage';
import { bearsOn } from '../policy-types';
import { type Engine, engineOf } from '../engine';
import { viewsIn } from '../lineage/graph';
import { sourcesOf } from '../lineage/sources';
import { type Match, type Matches, partsOf } from '../match';
import type { ResourceClass, ResourceContext } from '../resource-context';
import type { Task } from '../task';
import { both } from '../user-set';

export type DeadReason = 'UNBOUND' | 'EXPIRED' | 'NO_OBJECT' | 'NO_USER';

/** A scope that does not exist yet has no classes. */
function classesInScope(engine: Engine, scope: string | undefined): Iterable<ResourceClass> {
  if (scope === undefined) return engine.classes();
  const top = engine.locate(scope);
  return top ? engine.classes(top) : [];
}

/** The contexts of the sources of which a view reads an untagged column, listed or not. */
function* contextsReadUntagged(engine: Engine): Task<Set<ResourceContext>> {
  const contexts = new Set<ResourceContext>();
  for (const view of viewsIn(engine.state.catalogs)) {
    for (const { context, columns } of sourcesOf(engine, view))
      if (columns.some(({ tags }) => tags.length === 0)) contexts.add(context);
    yield;
  }
  return contexts;
}

/** The enabled policies that can change no decision, each with why. */
export function* deadPolicies(
  state: State,
  at: number,
  among = (_policy: SystemPolicy): boolean => true,
): Task<Map<SystemPolicy, DeadReason>> {
  const engine = engineOf(state);
  const { people } = engine;
  const dead = new Map<SystemPolicy, DeadReason>();
  const byScope = new Map<string | undefined, SystemPolicy[]>();
  for (const policy of engine.root.policyIndex.policies.filter(among)) {
    if (policy.bindings.length === 0) dead.set(policy, 'UNBOUND');
    else if ((policy.validUntil ?? Infinity) <= at) dead.set(policy, 'EXPIRED');
    else append(byScope, policy.scope, policy);
  }

  let readUntagged: Set<ResourceContext> | undefined;
  // A scope is searched only until each of its policies is found to apply somewhere, which is soon for most.
  for (const [scope, policies] of byScope) {
    const candidates = new Map<SystemPolicy, DeadReason>(policies.map((policy) => [policy, 'NO_OBJECT']));
    const visited = new Set<Match>();
    const visit = ({ all }: Matches, bears: typeof bearsOn, type: ObjectType): void => {
      for (const policyGroup of all) {
        if (visited.has(policyGroup) || !bears(policyGroup.policy, type)) continue;
        visited.add(policyGroup);
        for (const match of partsOf(policyGroup)) {
          if (!candidates.has(match.policy)) continue;
          if (both(people.reach(match), people.enabledAt(at))) candidates.delete(match.policy);
          else candidates.set(match.policy, 'NO_USER');
        }
      }
    };
    for (const resourceClass of classesInScope(engine, scope)) {
      const { type, policyGroups } = resourceClass.context;
      visit(policyGroups, bearsOn, type);
      for (const columnClass of columnClassesOf(resourceClass)) visit(columnClass.policyGroups, bearsOnColumn, type);
      if (candidates.size === 0) break;
      yield;
    }
    for (const context of candidates.size > 0 ? (readUntagged ??= yield* contextsReadUntagged(engine)) : [])
      visit(context.columnClass().policyGroups, bearsOnColumn, context.type);
    for (const [policy, why] of candidates) dead.set(policy, why);
  }
  return dead;
}
