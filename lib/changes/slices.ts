import { setImmediate } from 'node:timers/promises';
import type { Task } from '../engine';

/** A request takes several turns of the event loop, and waits for a slice in each. */
const SLICE_MS = 4;

/** Runs a task a slice at a time, so that other requests are answered meanwhile. */
export async function runInSlices<T>(task: Task<T>, signal?: AbortSignal, sliceMs = SLICE_MS): Promise<T> {
  for (let until = performance.now() + sliceMs; ;) {
    const step = task.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await setImmediate();
    signal?.throwIfAborted();
    until = performance.now() + sliceMs;
  }
}

/** The same for a long series, of which each slice gives a batch. Nothing is made until the last batch is taken. */
export async function* inBatches<T>(series: Iterable<T | undefined>): AsyncIterable<T[]> {
  let batch: T[] = [];
  let until = performance.now() + SLICE_MS;
  for (const item of series) {
    if (item !== undefined) batch.push(item);
    if (performance.now() < until) continue;
    yield batch;
    await setImmediate();
    [batch, until] = [[], performance.now() + SLICE_MS];
  }
  yield batch;
}
