import type { Rights } from '../changes/authority';
import { runInSlices } from '../changes/slices';
import { isPartial, overseesRules, visibleProblems } from '../changes/visibility';
import { epochOf, type Finding, redundancies, type Task } from '../engine';
import { IdentityCache, remember } from '../model/maps';
import type { State } from '../model/state';

/** Remembers one value for each object, which is made again whenever another version of it is asked for. */
export class VersionedCache<V> {
  private readonly known = new WeakMap<object, { version: number; value: V }>();

  get(key: object, version: number, make: () => V): V {
    let last = this.known.get(key);
    if (last?.version !== version) this.known.set(key, (last = { version, value: make() }));
    return last.value;
  }
}

/** Caches a task over a whole state for all callers, until the state changes or a policy starts or ends. */
export function shared<T>(task: (state: State, now: number) => Task<T>): (state: State, now: number) => Promise<T> {
  const results = new VersionedCache<Promise<T>>();
  return (state, now) => results.get(state, epochOf(state, now), () => runInSlices(task(state, now)));
}

/** The part of a cache key that depends on the caller. All callers who see the whole state share one. */
export const visibilityKeyOf = (rights: Rights): { readonly of: object[]; readonly key: string } =>
  isPartial(rights) ? { of: [rights.state], key: JSON.stringify(rights.caller) } : { of: [], key: '' };

type ForCaller<T> = (rights: Rights, state: State, now: number) => Promise<T>;

/** As `shared`, for a task that depends on what its caller may see. Callers who see the whole state share one result. */
export function sharedByVisibility<T>(task: (rights: Rights, state: State, now: number) => Task<T>): ForCaller<T> {
  const tasks = new IdentityCache<Map<string, (state: State, now: number) => Promise<T>>>();
  return (rights, state, now) => {
    const { of, key } = visibilityKeyOf(rights);
    const known = tasks.get([state, ...of], () => new Map());
    return remember(known, key, () => shared((seen, at) => task(rights, seen, at)))(state, now);
  };
}

export const problemsOf = sharedByVisibility(visibleProblems);

const allRedundancies = shared<Finding[]>(redundancies);

export const redundanciesOf: ForCaller<Finding[]> = async (rights, state, now) =>
  (await allRedundancies(state, now)).filter((finding) => overseesRules(rights, state, finding));
