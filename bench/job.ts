/** What every job shares. A job is a process that the runner starts on one workload, and that reports figures to it. */
import { join } from 'node:path';

interface Given {
  readonly workload: string;
  /** Holds the workload's files. */
  readonly folder: string;
  /** Count this process's processor time in place of the clock's. */
  readonly cpu?: boolean;
  /** The URL of the throw-away server, for a job that needs one. */
  readonly postgres: string;
  readonly chromium?: string;
}

export const given: Given = JSON.parse(process.argv[2] ?? '');

export const fileOf = (name: string): string => join(given.folder, name);

/** A figure, or a sentence that says why there is none. It waits until that is sent, as what follows may never end. */
export function report(name: string, value: number | object | string): Promise<unknown> {
  return new Promise((sent) => process.send?.({ name, value }, sent));
}

/** Reports what `measure` gives or why it failed, so that the job can go on. */
export async function attempt(name: string, measure: () => Promise<number>): Promise<void> {
  await report(name, await measure().catch((error: Error) => error.message.split('\n')[0] ?? ''));
}

function now(): number {
  if (!given.cpu) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The milliseconds that work in this process takes. */
export async function timeOf(work: () => unknown, clock = now): Promise<number> {
  const start = clock();
  await work();
  return clock() - start;
}

/** The same for work that another process has a share in. */
export const waitFor = (work: () => unknown): Promise<number> => timeOf(work, () => performance.now());

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** One after the other. */
export async function repeat<T>(times: number, run: (round: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < times; round++) results.push(await run(round));
  return results;
}

/** Reports the median, and the first under its own name. */
export async function reportRounds(name: string, times: readonly number[]): Promise<void> {
  await report(`${name} first`, times[0] ?? NaN);
  await report(name, median(times));
}

/** Collects the garbage, so that the next figure does not pay for the last. Gives the bytes that are left. */
export function settle(): number {
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
