import { existsSync, renameSync, rmSync } from 'node:fs';
import { makeFolder, syncFolder, syncTree } from '../disk/sync';
import { databaseIn } from './location';
import { lockFolder } from './lock';
import { isDiskFull, reasonOf } from './outages';
import { Run } from './pglite';
import { simpleQuery } from './pipe';

/** A start holds up the thread, so after one has failed, requests are refused at once for this long. */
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

/** The last byte of a reply says whether a transaction is open. */
const IDLE = 0x49;

/** It changes whenever a transaction that wrote has ended. */
const NEXT_TRANSACTION = simpleQuery('SELECT pg_snapshot_xmax(pg_current_snapshot())');

/**
 * The embedded database has one session, which its clients take in turns: each keeps it to the end of its transaction.
 * If the database crashes, the next client starts it again, and it recovers from its log.
 */
export class Embedded {
  // A failure is met again by the next write, which reports it.
  private readonly checkpoints = setInterval(
    () => this.exchange('checkpoints', simpleQuery('CHECKPOINT')).catch(() => {}),
    CHECKPOINT_MS,
  ).unref();
  private failedStart?: { readonly error: unknown; readonly at: number };
  private holder?: { readonly client: string; readonly end: () => void };
  private lastTurn = Promise.resolve();
  private nextTransaction = '';
  /** Rises with each write that is committed, and each crash. */
  version = 0;

  constructor(
    private readonly path: string,
    private run: Run,
    private readonly unlock: () => Promise<void>,
  ) {}

  /** A client waits for each reply before it sends more. */
  async exchange(client: string, messages: readonly Uint8Array[]): Promise<Uint8Array> {
    let isOpen = false;
    try {
      if (this.holder?.client !== client) await this.takeTurn(client);
      const reply = await this.run.exchange(messages);
      isOpen = reply.at(-1) !== IDLE;
      if (!isOpen) await this.noteWrites();
      return reply;
    } catch (error) {
      this.version++;
      throw error;
    } finally {
      if (!isOpen && this.holder?.client === client) {
        this.holder.end();
        this.holder = undefined;
      }
    }
  }

  async close(): Promise<void> {
    clearInterval(this.checkpoints);
    await this.run.close().finally(this.unlock);
  }

  private async noteWrites(): Promise<void> {
    const next = String(await this.run.exchange(NEXT_TRANSACTION));
    if (next !== this.nextTransaction) this.version++;
    this.nextTransaction = next;
  }

  private async takeTurn(client: string): Promise<void> {
    const earlier = this.lastTurn;
    let end!: () => void;
    this.lastTurn = new Promise<void>((resolve) => (end = resolve));
    await earlier;
    this.holder = { client, end };
    if (!this.run.crash) return;
    if (this.failedStart && performance.now() - this.failedStart.at < RETRY_MS) throw this.failedStart.error;
    try {
      this.run = await Run.start(this.path);
      this.failedStart = undefined;
    } catch (error) {
      this.failedStart = { error, at: performance.now() };
      throw error;
    }
  }
}

export async function openEmbedded(folder: string, isScratch = false): Promise<Embedded> {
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
