import { NONE } from '../model/maps';
import { byText, columnName, isWithin } from '../model/names';
import type { Assignment, DataObject, State, SystemPolicy } from '../model/state';
import { hasColumns, type ObjectType, readActionOf } from '../model/vocabulary';
import { lists } from './evaluator';
import { bearsOn, restrictsColumns } from './policy-types';
import { inScope } from './request';
import { anyBindingMatches, columnOf, nearestFirst, type Tagged } from './selector';
import type { Task } from './task';

/** Whether a policy that matches a column of a leaf of this type can affect a decision on it. */
export function bearsOnColumn(policy: SystemPolicy, leaf: ObjectType): boolean {
  const read = hasColumns(leaf) ? readActionOf(leaf) : undefined;
  if (!read || !restrictsColumns(policy)) return false;
  return policy.type !== 'system_access_control' || lists(policy, read);
}

/**
 * The full names of the objects and columns that an enabled policy matches and can affect, without the columns of a
 * listed leaf. It builds no contexts, because it runs for each version of a policy that someone types.
 */
export function* coverageOf(state: State, policyName: string): Task<string[]> {
  const policy = state.policies.byName.get(policyName);
  if (!policy?.enabled || policy.type === 'custom') return [];
  const found: string[] = [];
  yield* cover(policy, state.catalogs, NONE, found);
  return found.sort(byText);
}

function* cover(
  policy: SystemPolicy,
  objects: DataObject['children'],
  above: readonly Assignment[],
  found: string[],
): Task<void> {
  for (const object of objects.values()) {
    const { type, fullName, tags, children } = object;
    const tagged = { type, assignments: nearestFirst(tags, above) };
    const isInScope = inScope(policy.scope, fullName);
    if (isInScope && anyBindingMatches(policy, tagged) && bearsOn(policy, type)) found.push(fullName);
    else if (isInScope && bearsOnColumn(policy, type)) coverColumns(policy, object, tagged, found);
    if (children.size > 0 && (isInScope || isWithin(policy.scope ?? '', fullName)))
      yield* cover(policy, children, tagged.assignments, found);
  }
  yield;
}

/** A leaf that lists no columns stands for an untagged one. */
function coverColumns(policy: SystemPolicy, { fullName, columns }: DataObject, leaf: Tagged, found: string[]): void {
  const onUntagged = anyBindingMatches(policy, columnOf(leaf, NONE));
  if (onUntagged && columns.length === 0) found.push(fullName);
  for (const { name, tags } of columns) {
    if (tags.length > 0 ? anyBindingMatches(policy, columnOf(leaf, tags)) : onUntagged)
      found.push(columnName(fullName, name));
  }
}
