/** The value for a key, made on first use. */
export function remember<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make()));
  return value;
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** The items by key, each list in their order. It stands in for `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** Everything reachable from `starts` in a graph that may loop, each with the node it was first reached from. */
export function reachable<T>(starts: Iterable<T>, next: (node: T) => Iterable<T>): Map<T, T | undefined> {
  const found = new Map<T, T | undefined>();
  for (const start of starts) found.set(start, undefined);
  for (const node of found.keys()) for (const other of next(node)) if (!found.has(other)) found.set(other, node);
  return found;
}

/** The shortest path from a start to one of the nodes that `reachable` found, both included. */
export function pathTo<T>(reached: ReadonlyMap<T, T | undefined>, node: T | undefined): T[] {
  const path: T[] = [];
  for (let at = node; at !== undefined; at = reached.get(at)) path.push(at);
  return path.reverse();
}

/** One empty list for all, such as the million columns that have no tag. */
export const NONE: readonly never[] = [];

/** `remember` for a hot path: it makes no closure for each call. */
export class Memo<K, V> {
  private readonly known = new Map<K, V>();

  constructor(private readonly make: (key: K) => V) {}

  of(key: K): V {
    let value = this.known.get(key);
    if (value === undefined) this.known.set(key, (value = this.make(key)));
    return value;
  }
}

/** Remembers one value for each combination of references, for as long as all of them live. */
export class IdentityCache<V> {
  private readonly next = new WeakMap<object, IdentityCache<V>>();
  private value: V | undefined;

  get(keys: readonly object[], make: () => V): V {
    const last = keys.reduce<IdentityCache<V>>(({ next }, key) => remember(next, key, () => new IdentityCache()), this);
    return (last.value ??= make());
  }
}
