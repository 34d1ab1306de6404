import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { answers, type Connection } from './database';
import { lockFolder } from './lock';

// First bytes of messages in PostgreSQL's protocol. The startup message has no type, and begins with its length.
const STARTUP = 0;
const QUERY = 0x51;
const SYNC = 0x53;
const TERMINATE = 0x58;

/** Stands in for the driver's socket, so that one driver serves both databases and no port is opened. */
class Pipe extends Duplex {
  private pending: Buffer[] = [];

  constructor(private readonly database: PGlite) {
    super();
  }

  /** All connections share one session, so a new one must not inherit an open transaction. */
  connect(): void {
    this.database.exec('ROLLBACK').then(
      () => this.emit('connect'),
      (error: Error) => this.destroy(error),
    );
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    const type = message[0];
    if (type !== TERMINATE) this.pending.push(message);
    if (type !== STARTUP && type !== QUERY && type !== SYNC) return done();
    const request = Buffer.concat(this.pending.splice(0));
    // The reply is copied, because PGlite uses its buffer again.
    this.database
      .runExclusive(async () => this.push(Buffer.from(await this.database.execProtocolRaw(request))))
      .then(() => done(), done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}

/** Made under another name, so that a crash on the first start leaves no half-made database. */
async function create(path: string): Promise<void> {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, path);
}

export async function connectEmbedded(folder: string): Promise<Connection> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder);
  try {
    const path = join(folder, 'database');
    if (!existsSync(path)) await create(path);
    const database = await PGlite.create(path);
    const stream = (): Pipe => new Pipe(database);
    const pool = new pg.Pool({ max: 1, idleTimeoutMillis: 0, user: 'postgres', ssl: false, stream });
    const close = async (): Promise<void> => {
      await pool.end();
      await database.close();
      await unlock();
    };
    // It runs in this process: it can keep others waiting for their turn, but cannot hang or go away.
    return { pool, close, patience: Infinity, interruptions: 0, isUp: () => answers(pool), watch: (work) => work() };
  } catch (error) {
    await unlock();
    throw error;
  }
}
