import { existsSync, renameSync, rmSync } from 'node:fs';
import pg from 'pg';
import { makeFolder, syncFolder, syncTree } from '../disk/sync';
import { answers, type Connection } from './database';
import { databaseIn } from './location';
import { lockFolder } from './lock';
import { isDiskFull, reasonOf } from './outages';
import { Run } from './pglite';
import { Pipe } from './pipe';

/** A start holds up the process, so after one has failed, requests are refused at once for this long. */
const RETRY_MS = 2000;

/** PGlite makes no checkpoint while it runs, so its write-ahead log would grow for ever. */
const CHECKPOINT_MS = 15 * 60_000;

/** Made under another name, so that a crash on the first start leaves no half-made database. */
async function create(path: string): Promise<void> {
  const draft = `${path}.new`;
  const clear = (): void => rmSync(draft, { recursive: true, force: true });
  clear();
  try {
    await (await Run.start(draft, true)).close();
    await syncTree(draft);
    renameSync(draft, path);
  } finally {
    clear();
  }
}

async function resume(path: string, isScratch: boolean): Promise<Run> {
  try {
    // Without it, PGlite would make a new database over what is left.
    if (!existsSync(`${path}/PG_VERSION`)) throw new Error('its file PG_VERSION is missing');
    return await Run.start(path, isScratch);
  } catch (error) {
    if (isDiskFull(error)) throw error;
    const advice = 'If a newer release wrote it, use that one. If it is damaged, see `tagwarden restore --help`';
    throw new Error(`${reasonOf(error)}. ${advice}`);
  }
}

/** It runs in this process, so it cannot hang. If it crashes, the next query starts it again, and it recovers from its log. */
class Embedded implements Connection {
  readonly patience = Infinity;
  readonly pool: pg.Pool;
  interruptions = 0;
  // A failure is met again by the next write, which reports it.
  private readonly checkpoints = setInterval(
    () => this.pool.query('CHECKPOINT').catch(() => {}),
    CHECKPOINT_MS,
  ).unref();
  private failedStart?: { readonly error: unknown; readonly at: number };

  constructor(
    private readonly path: string,
    private run: Run,
    private readonly unlock: () => Promise<void>,
  ) {
    const stream = (): Pipe => new Pipe(() => this.running());
    this.pool = new pg.Pool({ max: 1, idleTimeoutMillis: 0, user: 'postgres', ssl: false, stream });
    this.pool.on('error', () => {}).on('connect', (client) => client.on('error', () => this.interruptions++));
  }

  isUp(): Promise<boolean> {
    return answers(this.pool);
  }

  watch<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  async close(): Promise<void> {
    clearInterval(this.checkpoints);
    await this.pool.end();
    await this.run.close().finally(this.unlock);
  }

  /** The pool has one connection, so no two of these overlap. */
  private async running(): Promise<Run> {
    if (!this.run.crash) return this.run;
    if (this.failedStart && performance.now() - this.failedStart.at < RETRY_MS) throw this.failedStart.error;
    try {
      this.run = await Run.start(this.path);
      this.failedStart = undefined;
      return this.run;
    } catch (error) {
      this.failedStart = { error, at: performance.now() };
      throw error;
    }
  }
}

export async function connectEmbedded(folder: string, isScratch = false): Promise<Connection> {
  await makeFolder(folder);
  const unlock = await lockFolder(folder);
  try {
    const path = databaseIn(folder);
    if (!existsSync(path)) await create(path);
    if (!isScratch) {
      // PostgreSQL takes files that were closed cleanly to be on the disk, which those of a copy may not be.
      await syncTree(path);
      await syncFolder(folder);
    }
    return new Embedded(path, await resume(path, isScratch), unlock);
  } catch (error) {
    await unlock();
    throw error;
  }
}
