import { ENTITY_KINDS } from '../../model/change';
import { editedIn, type Versions } from '../../model/edited';
import { isSameDefinition } from '../../model/fingerprint';
import { type DataObject, type Entity, type Id, NO_CHILDREN, type Objects, type State } from '../../model/state';
import { registryFor } from '../edits';

/** A bundle may list the same things in another order, and that is no change. */
export const differ = (a: unknown, b: unknown): boolean => !isSameDefinition(a, b);

/** Leaves out these fields, so that a field which is added later is checked as part of the description. */
export const without = <T extends object>(thing: T, ...keys: (keyof T)[]): object =>
  Object.fromEntries(Object.entries(thing).filter(([key]) => !keys.includes(key as keyof T)));

/** The items that only one list has, or that differ, each in one of its versions. */
export function changedItems<T>(old: readonly T[], now: readonly T[], keyOf: (item: T) => unknown): T[] {
  if (old === now) return [];
  const left = new Map(old.map((item) => [keyOf(item), item]));
  const changed = now.filter((item) => {
    const counterpart = left.get(keyOf(item));
    left.delete(keyOf(item));
    return counterpart === undefined || differ(counterpart, item);
  });
  return [...changed, ...left.values()];
}

export const entitiesDiffering = (before: State, after: State): Versions<Entity>[] =>
  ENTITY_KINDS.flatMap((kind) => editedIn(registryFor(before, kind), registryFor(after, kind)));

export function deletedBetween(before: State, after: State): Set<Id> {
  return new Set(entitiesDiffering(before, after).flatMap(({ old, now }) => (old && !now ? old.id : [])));
}

/** The children of one object. A child that was dropped and made again comes twice, as two objects. */
export function* versionsIn(before = NO_CHILDREN, after = NO_CHILDREN): Generator<Versions<DataObject>> {
  const isOne = (old?: DataObject, now?: DataObject): boolean => old?.id === now?.id && old?.type === now?.type;
  for (const [name, old] of before) {
    const now = after.get(name);
    yield isOne(old, now) ? { old, now } : { old };
  }
  for (const [name, now] of after) if (!isOne(before.get(name), now)) yield { now };
}

/** The objects that differ at any depth, with their ancestors, parents first. */
export function* versionsDiffering(before?: Objects, after?: Objects): Generator<Versions<DataObject>> {
  if (before === after) return;
  for (const versions of versionsIn(before, after)) {
    if (versions.old === versions.now) continue;
    yield versions;
    yield* versionsDiffering(versions.old?.children, versions.now?.children);
  }
}
