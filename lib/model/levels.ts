/** Read, Write and Manage: the sets of actions that forms offer first. Only the actions are stored. */
import { EDIT_ACTIONS, LEAF_TYPES, LEAVES, type LeafType, type PolicyAction } from './vocabulary';

export const LEVELS = ['Read', 'Write', 'Manage'] as const;
export type Level = (typeof LEVELS)[number];

/** A level's actions on these types of leaf. Manage is the same for all of them. */
export function actionsAt(level: Level, types: readonly LeafType[] = LEAF_TYPES): PolicyAction[] {
  if (level === 'Manage') return [...EDIT_ACTIONS];
  return types.flatMap((type) => LEAVES[type][level === 'Read' ? 'read' : 'write'] ?? []);
}

/** The actions of a list that belong to a level. */
export const heldAt = (level: Level, actions: readonly string[]): PolicyAction[] =>
  actionsAt(level).filter((action) => actions.includes(action));

/** Turning a level on adds its actions for these types. Turning it off takes all of its actions, of any type. */
export function withLevel<T extends string>(
  actions: readonly T[],
  level: Level,
  types: readonly LeafType[],
  on: boolean,
): (T | PolicyAction)[] {
  const all: readonly string[] = actionsAt(level);
  return [...actions.filter((action) => !all.includes(action)), ...(on ? actionsAt(level, types) : [])];
}
