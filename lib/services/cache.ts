import type { Rights } from '../changes/authority';
import { runInSlices } from '../changes/slices';
import { isPartial, overseesRules, visibleProblems } from '../changes/visibility';
import { epochOf, type Finding, redundancies, type Task } from '../engine';
import { IdentityCache, remember } from '../model/maps';
import type { State } from '../model/state';

/** Caches a task over a whole state for all callers, until the state changes or a policy starts or ends. */
export function shared<T>(task: (state: State, now: number) => Task<T>): (state: State, now: number) => Promise<T> {
  const results = new WeakMap<State, { epoch: number; result: Promise<T> }>();
  return (state, now) => {
    const epoch = epochOf(state, now);
    const known = results.get(state);
    if (known?.epoch === epoch) return known.result;
    const result = runInSlices(task(state, now));
    results.set(state, { epoch, result });
    return result;
  };
}

/** The part of a cache key that depends on the caller. All callers who see the whole state share one. */
export const visibilityKeyOf = (rights: Rights): { readonly of: object[]; readonly key: string } =>
  isPartial(rights) ? { of: [rights.state], key: JSON.stringify(rights.caller) } : { of: [], key: '' };

type ForCaller<T> = (rights: Rights, state: State, now: number) => T;

/** As `shared`, for a task whose answer depends on what its caller oversees. */
function sharedByVisibility<T>(task: ForCaller<Task<T>>): ForCaller<Promise<T>> {
  const tasks = new IdentityCache<Map<string, (state: State, now: number) => Promise<T>>>();
  return (rights, state, now) => {
    const { of, key } = visibilityKeyOf(rights);
    const known = tasks.get([state, ...of], () => new Map());
    return remember(known, key, () => shared((seen, at) => task(rights, seen, at)))(state, now);
  };
}

export const problemsOf = sharedByVisibility<Finding[]>(visibleProblems);

const allRedundancies = shared<Finding[]>(redundancies);

export const redundanciesOf: ForCaller<Promise<Finding[]>> = async (rights, state, now) =>
  (await allRedundancies(state, now)).filter((finding) => overseesRules(rights, state, finding));
