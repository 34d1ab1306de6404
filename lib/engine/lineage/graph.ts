/** Which leaves read which. A view is any leaf with `reads`, since a rollout lays an engine's views over tables too. */
import { append, NONE, reachable, remember } from '../../model/maps';
import type { DataObject, Objects, State } from '../../model/state';

const viewLists = new WeakMap<Objects, readonly DataObject[]>();
const readerIndexes = new WeakMap<readonly DataObject[], ReadonlyMap<string, readonly string[]>>();

/** The views among these objects and below them. A schema that two states share is searched once. */
export function viewsIn(objects: Objects): readonly DataObject[] {
  return remember(viewLists, objects, () => {
    const views: DataObject[] = [];
    for (const object of objects.values()) {
      if (object.reads) views.push(object);
      else if (object.children.size > 0) for (const view of viewsIn(object.children)) views.push(view);
    }
    return views.length > 0 ? views : NONE;
  });
}

/** The full names of the views that read each source directly, by the source's full name. */
export function readersBySource({ catalogs }: State): ReadonlyMap<string, readonly string[]> {
  const views = viewsIn(catalogs);
  return remember(readerIndexes, views, () => {
    const readers = new Map<string, string[]>();
    for (const { fullName, reads = NONE } of views) for (const { object } of reads) append(readers, object, fullName);
    return readers;
  });
}

/** The full names of the views that read any of these leaves, at any depth, in any of these states. */
export function viewsOver(states: readonly State[], leaves: Iterable<string>): Set<string> {
  const indexes = states.map(readersBySource);
  const readersOf = (leaf: string): string[] => indexes.flatMap((readers) => readers.get(leaf) ?? NONE);
  return new Set(reachable([...leaves].flatMap(readersOf), readersOf).keys());
}
