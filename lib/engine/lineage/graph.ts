/** Which leaves read which. A view is any leaf with `reads`, since a rollout lays an engine's views over tables too. */
import { append, NONE, reachable, remember } from '../../model/maps';
import type { DataObject, State } from '../../model/state';
import { cachedSearch } from '../../model/tree';

const readerIndexes = new WeakMap<readonly DataObject[], ReadonlyMap<string, readonly string[]>>();

export const viewsIn = cachedSearch(({ reads }) => reads !== undefined);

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
