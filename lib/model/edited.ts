import { IdentityCache, NONE } from './maps';
import { type DataObject, type Entity, NO_CHILDREN, type Objects, type Registry } from './state';

/** One entity in two states. It is missing from the one that lacks it. */
export interface Versions<T> {
  readonly old?: T;
  readonly now?: T;
}

/** The values that differ by reference, with those that only `before` has last. */
export function editedAmong<K, T>(before: ReadonlyMap<K, T>, after: ReadonlyMap<K, T>): readonly Versions<T>[] {
  if (before === after) return NONE;
  const edited: Versions<T>[] = [];
  let kept = 0;
  after.forEach((now, key) => {
    const old = before.get(key);
    if (old) kept++;
    if (old !== now) edited.push({ old, now });
  });
  if (kept < before.size) for (const [key, old] of before) if (!after.has(key)) edited.push({ old });
  return edited;
}

const known = new IdentityCache<readonly Versions<Entity>[]>();

/** The entities that differ, by id. Each stage of a write needs them, so they are cached. */
export const editedIn = <T extends Entity>(before: Registry<T>, after: Registry<T>): readonly Versions<T>[] =>
  before === after ? NONE : (known.get([before, after], () => editedAmong(before.byId, after.byId)) as Versions<T>[]);

/** The objects that differ at any depth, by name, each after its ancestors. What the two trees share is skipped. */
export function editedObjects(before: Objects, after: Objects, found: Versions<DataObject>[] = []): typeof found {
  for (const versions of editedAmong(before, after)) {
    found.push(versions);
    editedObjects(versions.old?.children ?? NO_CHILDREN, versions.now?.children ?? NO_CHILDREN, found);
  }
  return found;
}
