import { setImmediate } from 'node:timers/promises';
import type { Task } from '../engine';

const SLICE_MS = 10;

/** Runs a task a slice at a time, so that other requests are answered meanwhile. */
export async function runInSlices<T>(task: Task<T>, signal?: AbortSignal): Promise<T> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = task.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await setImmediate();
    signal?.throwIfAborted();
    until = performance.now() + SLICE_MS;
  }
}
