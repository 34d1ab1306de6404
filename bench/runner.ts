// Runs each job at most once for a workload, in a process of its own, and sets up what it needs.
import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium, findChromium } from '../scripts/chromium.js';
import { startPostgres } from '../scripts/postgres.js';
import { ROOT } from '../scripts/project.js';
import { buildConsole } from '../scripts/steps.js';
import { installPeers } from './peers/programs';

export const SIZES = ['usual', 'large', 'real'];

export interface Options {
  readonly size: string;
  readonly cpu?: boolean;
  readonly profile?: string;
}

/** One of the figures that a job reports. Throws why the job did not get that far. */
export type Figure = <T = number>(job: string, name: string, workload?: string) => Promise<T>;

interface Outcome {
  readonly figures: Map<string, unknown>;
  readonly failure?: string;
}

type Need = 'postgres' | 'filled' | 'console' | 'chromium' | 'peers';

/** A job that reports nothing for this long is stopped. What it has reported stands. */
const PATIENCE_SECONDS = 300;

/** What must be there before a job starts. */
const NEEDS: Record<string, Need[]> = {
  fill: ['postgres'],
  reopen: ['filled'],
  'rollout-postgresql': ['filled'],
  'attributes-postgresql': ['postgres'],
  rate: ['peers', 'filled', 'console'],
  server: ['filled', 'console'],
  screens: ['filled', 'console', 'chromium'],
};

export class Runner {
  #folder = mkdtempSync(join(tmpdir(), 'tagwarden-bench-'));
  #jobs = new Map<string, Promise<Outcome>>();
  #postgres?: { url: string };
  #options: Options;

  constructor(options: Options) {
    this.#options = options;
    process.once('exit', () => rmSync(this.#folder, { recursive: true, force: true }));
  }

  figure: Figure = async <T>(job: string, name: string, workload = this.#options.size) => {
    const key = `${job} ${workload}`;
    const outcome = this.#jobs.get(key) ?? this.#run(job, workload);
    this.#jobs.set(key, outcome);
    const { figures, failure = `reported no ${JSON.stringify(name)}` } = await outcome;
    const figure = figures.get(name) ?? `The job "${job}" ${failure}.`;
    if (typeof figure === 'string') throw new Error(figure);
    return figure as T;
  };

  async #run(job: string, workload: string): Promise<Outcome> {
    const folder = join(this.#folder, workload);
    if (SIZES.includes(workload) && !existsSync(folder))
      execFileSync(process.execPath, [join(ROOT, 'bench/workload.mjs'), workload, folder]);
    for (const need of NEEDS[job] ?? []) await this.#provide(need, workload);
    const { cpu, profile } = this.#options;
    const given = { workload, folder, cpu, postgres: this.#postgres?.url, chromium: findChromium() };
    const profiling = profile
      ? ['--cpu-prof', `--cpu-prof-dir=${profile}`, `--cpu-prof-name=${job}-${workload}.cpuprofile`]
      : [];
    const child = fork(new URL(`${job}.mjs`, import.meta.url), [JSON.stringify(given)], {
      execArgv: ['--expose-gc', ...profiling],
      // A group of its own, so that its server and browser end with it.
      detached: true,
    });
    return collect(child);
  }

  async #provide(need: Need, workload: string): Promise<void> {
    if (need === 'peers') await installPeers();
    if (need === 'filled') await this.figure('fill', 'time', workload);
    if (need === 'console') await buildConsole();
    if (need === 'chromium' && !(await ensureChromium())) throw new Error('Chromium is not installed.');
    if (need === 'postgres' && !(this.#postgres ??= await startPostgres({ durable: true })))
      throw new Error("PostgreSQL's server programs are not installed.");
  }
}

async function collect(child: ChildProcess): Promise<Outcome> {
  const figures = new Map<string, unknown>();
  let failure: string | undefined;
  const stop = () => {
    try {
      process.kill(-child.pid!, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  };
  const timer = setTimeout(() => {
    failure = `was stopped after ${PATIENCE_SECONDS} s without a figure`;
    stop();
  }, PATIENCE_SECONDS * 1000);
  child.on('message', ({ name, value }: { name: string; value: unknown }) => {
    figures.set(name, value);
    timer.refresh();
  });
  process.once('exit', stop);
  const [status, signal] = await once(child, 'close');
  process.off('exit', stop);
  clearTimeout(timer);
  stop();
  return { figures, failure: failure ?? (status === 0 ? undefined : `ended with ${signal ?? `status ${status}`}`) };
}
