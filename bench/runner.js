// Runs each job at most once for a workload, in a process of its own, and sets up what it needs.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ensureChromium, findChromium } from '../scripts/chromium.js';
import { startPostgres } from '../scripts/postgres.js';
import { ROOT } from '../scripts/project.js';
import { buildConsole } from '../scripts/steps.js';

/** As deep as lib/store, so that `../..` is the project's folder in the source and in the bundle. */
const BUILT = join(ROOT, 'node_modules/.bench');

/** A job that reports nothing for this long is stopped. What it has reported stands. */
const PATIENCE_SECONDS = 120;

/** What must be there before a job starts. */
const NEEDS = {
  fill: ['postgres'],
  reopen: ['filled'],
  'rollout-postgresql': ['filled'],
  server: ['filled', 'console'],
  screens: ['filled', 'console', 'chromium'],
};

export class Runner {
  #folder = mkdtempSync(join(tmpdir(), 'tagwarden-bench-'));
  #jobs = new Map();
  #postgres;
  #options;

  constructor(options) {
    this.#options = options;
    process.once('exit', () => rmSync(this.#folder, { recursive: true, force: true }));
  }

  static async create(options) {
    const jobs = join(ROOT, 'bench/jobs');
    await build({
      entryPoints: readdirSync(jobs).map((name) => join(jobs, name)),
      outdir: BUILT,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      target: 'node20',
    });
    return new Runner(options);
  }

  /** One of the figures that a job reports. Throws why the job did not get that far. */
  figure = async (job, name, workload = this.#options.size) => {
    const key = `${job} ${workload}`;
    if (!this.#jobs.has(key)) this.#jobs.set(key, this.#run(job, workload));
    const { figures, failure = `reported no ${JSON.stringify(name)}` } = await this.#jobs.get(key);
    const figure = figures.get(name) ?? `The job "${job}" ${failure}.`;
    if (typeof figure === 'string') throw new Error(figure);
    return figure;
  };

  async #run(job, workload) {
    const folder = join(this.#folder, workload);
    if (!existsSync(folder)) this.#generate(workload, folder);
    for (const need of NEEDS[job] ?? []) await this.#provide(need, workload);
    const { cpu, profile } = this.#options;
    const given = { workload, folder, cpu, postgres: this.#postgres?.url, chromium: findChromium() };
    const profiling = profile
      ? ['--cpu-prof', `--cpu-prof-dir=${profile}`, `--cpu-prof-name=${job}-${workload}.cpuprofile`]
      : [];
    const child = fork(join(BUILT, `${job}.mjs`), [JSON.stringify(given)], {
      execArgv: ['--expose-gc', ...profiling],
      // A group of its own, so that its server and browser end with it.
      detached: true,
    });
    return collect(child);
  }

  #generate(workload, folder) {
    if (workload === 'usual' || workload === 'large')
      execFileSync(process.execPath, [join(ROOT, 'bench/workload.mjs'), workload, folder]);
  }

  async #provide(need, workload) {
    if (need === 'filled') await this.figure('fill', 'time', workload);
    if (need === 'console') await buildConsole();
    if (need === 'chromium' && !(await ensureChromium())) throw new Error('Chromium is not installed.');
    if (need === 'postgres' && !(this.#postgres ??= await startPostgres({ durable: true })))
      throw new Error("PostgreSQL's server programs are not installed.");
  }
}

async function collect(child) {
  const figures = new Map();
  let failure;
  const stop = () => {
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  const timer = setTimeout(() => {
    failure = `was stopped after ${PATIENCE_SECONDS} s without a figure`;
    stop();
  }, PATIENCE_SECONDS * 1000);
  child.on('message', ({ name, value }) => {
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
