import { epochOf, type Finding, problems, redundancies, type Task } from '../engine';
import type { State } from '../model/state';
import { runInSlices } from '../changes/slices';

export { epochOf };

/** Does a whole-state task once for all who ask, until the state changes or a policy starts or ends. */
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

export const problemsOf = shared<Finding[]>(problems);
export const redundanciesOf = shared<Finding[]>(redundancies);
