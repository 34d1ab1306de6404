import {
  type Assignment,
  type Binding,
  type Condition,
  type Id,
  SYSTEM_ALL,
  type SystemPolicy,
  type Policy,
} from '../model/state';
import { tagsInContent } from '../model/subjects';
import type { ObjectType } from '../model/vocabulary';
import { type Reading, readingOf } from './policy-types';

/** What a selector can see of an object. */
export interface Tagged {
  readonly type: ObjectType;
  /** Every assignment on the chain, nearest first. */
  readonly assignments: readonly Assignment[];
}

/** The assignments on the chain of an object that has these of its own. */
export const nearestFirst = (own: readonly Assignment[], above: readonly Assignment[]): readonly Assignment[] =>
  own.length === 0 ? above : above.length === 0 ? own : [...own, ...above];

/** A column of a leaf, with these tags of its own. */
export const columnOf = ({ assignments }: Tagged, own: readonly Assignment[]): Tagged => ({
  type: 'COLUMN',
  assignments: nearestFirst(own, assignments),
});

function exists({ assignments }: Tagged, tag: Id): boolean {
  for (const assignment of assignments) if (assignment.tag === tag) return true;
  return tag === SYSTEM_ALL.id;
}

function has({ assignments }: Tagged, tag: Id, value: string, reading: Reading): boolean {
  for (const assignment of assignments) {
    if (assignment.tag !== tag) continue;
    if (assignment.values.includes(value)) return true;
    if (reading === 'allow') return false;
  }
  return false;
}

function lacks({ assignments }: Tagged, tag: Id, value: string, reading: Reading): boolean {
  let [holding, lacking] = [false, false];
  for (const assignment of assignments) {
    if (assignment.tag !== tag) continue;
    if (assignment.values.includes(value)) holding = true;
    else lacking = true;
  }
  return !holding || (reading === 'restriction' && lacking);
}

export function holds(condition: Condition, object: Tagged, reading: Reading): boolean {
  switch (condition.operator) {
    case 'ALL_OF':
      return condition.conditions.every((inner) => holds(inner, object, reading));
    case 'ANY_OF':
      return condition.conditions.some((inner) => holds(inner, object, reading));
    case 'CONTAINS':
      return has(object, condition.tag, condition.value, reading);
    case 'NOT_CONTAINS':
      return lacks(object, condition.tag, condition.value, reading);
    case 'EXISTS':
      return exists(object, condition.tag);
    case 'NOT_EXISTS':
      return !exists(object, condition.tag);
  }
}

export function bindingMatches({ tag, selector }: Binding, object: Tagged, reading: Reading): boolean {
  if (!exists(object, tag)) return false;
  switch (selector.type) {
    case 'ALL_VALUES':
      return true;
    case 'TAG_VALUE':
      return has(object, tag, selector.value, reading);
    case 'OBJECT_TYPE':
      return object.type === selector.value;
    case 'EXPRESSION':
      return holds(selector.expression, object, reading);
  }
}

export const anyBindingMatches = (policy: SystemPolicy, object: Tagged, reading = readingOf(policy)): boolean =>
  policy.bindings.some((binding) => bindingMatches(binding, object, reading));

export interface TagUse {
  readonly tag: Id;
  readonly value?: string;
  /** Absent unless a condition names the tag. */
  readonly operator?: Condition['operator'];
}

const usesIn = (condition: Condition): TagUse[] =>
  'conditions' in condition ? condition.conditions.flatMap(usesIn) : [condition];

/** The bound tag, then those that its selector names, each with the value that is asked for. */
export const tagUses = ({ tag, selector }: Binding): TagUse[] => [
  { tag, value: selector.type === 'TAG_VALUE' ? selector.value : undefined },
  ...(selector.type === 'EXPRESSION' ? usesIn(selector.expression) : []),
];

export const tagsOfBinding = (binding: Binding): Id[] => [...new Set(tagUses(binding).map(({ tag }) => tag))];

/** Every tag that a policy is bound to or names, in a selector, a `matching` entry or `column_tagged`. */
export const tagsOfPolicy = (policy: Policy): Id[] => [
  ...new Set([...policy.bindings.flatMap(tagsOfBinding), ...(policy.type === 'custom' ? [] : tagsInContent(policy))]),
];
