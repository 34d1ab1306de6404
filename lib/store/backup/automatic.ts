import { execFile } from 'node:child_process';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../model/faults';
import { type Environment, quote } from '../../model/values';
import type { Database } from '../database';
import { ROOT } from '../root';
import { nameAt, outdated, unfinished } from './rotation';

const MINUTE_MS = 60_000;
const USUAL_MINUTES = 15;
const MOST_MINUTES = 7 * 24 * 60;

/** The number that the next transaction to write will get. An empty store has none: it must not push out good backups. */
const PROGRESS = `SELECT pg_snapshot_xmax(pg_current_snapshot())::text AS progress WHERE EXISTS (SELECT FROM metalakes)`;

/** There are no automatic backups unless one of the two settings asks for them. */
function minutesIn({ TAGWARDEN_BACKUP_MINUTES: given, TAGWARDEN_BACKUPS: folder }: Environment): number {
  if (!given) return folder ? USUAL_MINUTES : 0;
  if (/^\d+(\.\d+)?$/.test(given) && Number(given) <= MOST_MINUTES) return Number(given);
  const rule = `It takes a number from 0 (no backups) to ${MOST_MINUTES}.`;
  throw new Refusal('invalid', `TAGWARDEN_BACKUP_MINUTES is ${quote(given)}. ${rule}`);
}

/** Keeps backups of the embedded database. `tagwarden backup` makes each in a process of its own, so that no request waits. */
export class AutomaticBackups {
  readonly folder: string;
  readonly minutes: number;
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  private backedUp?: string;

  /** Throws a Refusal for a setting that is wrong. */
  constructor(
    private readonly database: Database,
    private readonly data: string,
    private readonly env: Environment,
  ) {
    this.folder = resolve(env.TAGWARDEN_BACKUPS || join(data, 'backups'));
    this.minutes = minutesIn(env);
  }

  /** The first comes within a minute, or a server that restarts more often than the interval would make none. */
  start(): void {
    if (this.minutes === 0) return;
    const { signal } = this.stopping;
    const keepUp = async (): Promise<void> => {
      for (let minutes = Math.min(this.minutes, 1); ; minutes = this.minutes) {
        await setTimeout(minutes * MINUTE_MS, undefined, { signal });
        await this.backUpIfChanged().catch((error: Error) => {
          if (!signal.aborted) console.error(`The automatic backup failed, and will be tried again. ${error.message}`);
        });
      }
    };
    // The loop fails only when it is stopped.
    this.running = keepUp().catch(() => {});
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  /** Gives the file, if it made one. Older ones go only after that. */
  async backUpIfChanged(): Promise<string | undefined> {
    const { database, folder } = this;
    const [now] = await database.prisma.$queryRawUnsafe<{ progress: string }[]>(PROGRESS);
    if (!now || now.progress === this.backedUp) return undefined;
    const remove = async (choose: (entries: string[]) => string[]): Promise<void> => {
      for (const name of choose(await readdir(folder))) await rm(join(folder, name), { recursive: true, force: true });
    };
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await remove(unfinished);
    const name = nameAt(new Date());
    await this.runCommand(join(folder, name));
    this.backedUp = now.progress;
    await remove((entries) => outdated(entries, name));
    return join(folder, name);
  }

  private runCommand(file: string): Promise<void> {
    const args = [join(ROOT, 'bin/tagwarden.js'), 'backup', file, '--data', this.data];
    const options = { env: { ...process.env, ...this.env, DATABASE_URL: '' }, signal: this.stopping.signal };
    return new Promise((resolve, reject) => {
      execFile(process.execPath, args, options, (error, _, said) =>
        error ? reject(new Error(said.trim() || `It was ended by ${error.signal ?? error.code}.`)) : resolve(),
      );
    });
  }
}
