import { NONE } from '../model/maps';
import { byText, columnName, isWithin } from '../model/names';
import type { Assignment, Column, DataObject, State, SystemPolicy } from '../model/state';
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

/** An object that a policy matches and can affect, or a leaf of which it affects only columns. */
export interface Covered {
  readonly object: DataObject;
  readonly parent: DataObject | undefined;
  /** Set if the policy matches these columns and not the leaf. Empty for a leaf that lists none. */
  readonly columns?: readonly Column[];
}

/**
 * What a policy matches and can affect, enabled or not, in the order of the tree. It builds no contexts, because it runs
 * for each version of a policy that someone types.
 */
export function* coveredBy(state: State, policy: SystemPolicy): Task<Covered[]> {
  const found: Covered[] = [];
  yield* cover(policy, undefined, state.catalogs, NONE, found);
  return found;
}

/** The full names of the objects or columns. A leaf that lists no columns stands for an untagged one. */
export const namesCovered = ({ object, columns }: Covered): string[] =>
  columns?.length ? columns.map(({ name }) => columnName(object.fullName, name)) : [object.fullName];

/** The sorted full names of what an enabled policy covers, without the columns of a listed leaf. */
export function* coverageOf(state: State, policyName: string): Task<string[]> {
  const policy = state.policies.byName.get(policyName);
  if (!policy?.enabled || policy.type === 'custom') return [];
  return (yield* coveredBy(state, policy)).flatMap(namesCovered).sort(byText);
}

function* cover(
  policy: SystemPolicy,
  parent: DataObject | undefined,
  objects: DataObject['children'],
  above: readonly Assignment[],
  found: Covered[],
): Task<void> {
  for (const object of objects.values()) {
    const { type, fullName, tags, children } = object;
    const tagged = { type, assignments: nearestFirst(tags, above) };
    const isInScope = inScope(policy.scope, fullName);
    if (isInScope && anyBindingMatches(policy, tagged) && bearsOn(policy, type)) found.push({ object, parent });
    else if (isInScope && bearsOnColumn(policy, type)) {
      const columns = coveredColumns(policy, object, tagged);
      if (columns) found.push({ object, parent, columns });
    }
    if (children.size > 0 && (isInScope || isWithin(policy.scope ?? '', fullName)))
      yield* cover(policy, object, children, tagged.assignments, found);
  }
  yield;
}

function coveredColumns(policy: SystemPolicy, { columns }: DataObject, leaf: Tagged): readonly Column[] | undefined {
  const onUntagged = anyBindingMatches(policy, columnOf(leaf, NONE));
  if (columns.length === 0) return onUntagged ? NONE : undefined;
  const matched = columns.filter(({ tags }) =>
    tags.length > 0 ? anyBindingMatches(policy, columnOf(leaf, tags)) : onUntagged,
  );
  return matched.length > 0 ? matched : undefined;
}
