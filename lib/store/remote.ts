import { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { Client } from '../connectors/postgresql/client';
import { LIMITS } from '../model/limits';
import { answers, type Connection } from './database';
import { splitTls } from './database-url';
import { LATE, within } from './deadline';
import { LookUps } from './look-ups';
import { unavailable } from './outages';

const CONNECT_MS = 10_000;
const PROBE_EVERY_MS = 500;

/**
 * A PostgreSQL server. Work may rightly take minutes, so it has no time limit. Instead, while any is under way, a
 * connection of its own asks whether the server still answers. If it hangs, every connection is cut.
 */
export class Remote implements Connection {
  readonly pool: pg.Pool;
  readonly patience = LIMITS.databaseSeconds;
  private readonly probes: pg.Pool;
  /** Apart from `pool`, so that those who wait for a lock cannot starve its holder. */
  private readonly locks: pg.Pool;
  private readonly lookUps = new LookUps();
  private readonly sockets = new Set<Socket>();
  private working = 0;
  private isWatching = false;
  private isHanging = false;
  private isClosed = false;
  interruptions = 0;

  constructor(url: string, connections = 10) {
    const settings = {
      ...splitTls(url, process.env),
      Client: Client as unknown as pg.PoolConfig['Client'],
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_MS,
    };
    this.pool = new pg.Pool({ ...settings, max: connections, stream: () => this.socketForWork() });
    // It is never closed for idleness, so that whatever breaks the server's older connections breaks this one too.
    this.probes = new pg.Pool({ ...settings, max: 1, idleTimeoutMillis: 0, stream: () => this.socket() });
    this.locks = new pg.Pool({ ...settings, max: LIMITS.targets, stream: () => this.socketForWork() });
    this.probes.on('connect', () => this.interruptions++);
    for (const pool of [this.pool, this.probes, this.locks]) {
      // A lost connection is replaced by the next query. Without a listener it would end the process.
      pool.on('error', () => {}).on('connect', (client) => client.on('error', () => this.interruptions++));
    }
  }

  async isUp(): Promise<boolean> {
    return !this.isHanging && this.probe();
  }

  async watch<T>(work: () => Promise<T>): Promise<T> {
    if (this.isHanging) throw new Error('The database hangs.');
    this.working++;
    void this.keepWatch();
    try {
      return await work();
    } finally {
      this.working--;
    }
  }

  async holding<T>(lock: string, work: (lost: AbortSignal) => Promise<T>): Promise<T> {
    const lost = new AbortController();
    let client: pg.PoolClient | undefined;
    try {
      await this.watch(async () => {
        client = await this.locks.connect();
        client.once('error', () => lost.abort(unavailable()));
        // A transaction's lock, unlike a session's, holds through a pooler too.
        await client.query('BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0');
        await client.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [lock]);
      }).catch(() => Promise.reject(unavailable()));
      return await work(lost.signal);
    } finally {
      // Closing the connection ends the transaction.
      client?.release(true);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await within(this.patience, Promise.all([this.pool.end(), this.probes.end(), this.locks.end()]));
    this.cut();
  }

  private async keepWatch(): Promise<void> {
    if (this.isWatching) return;
    this.isWatching = true;
    while (!this.isClosed && (this.working > 0 || this.isHanging)) {
      if (!this.isHanging) await setTimeout(PROBE_EVERY_MS, undefined, { ref: false });
      if (this.working > 0 || this.isHanging) await this.probe();
    }
    this.isWatching = false;
  }

  private probe(): Promise<boolean> {
    return this.lookUps.share('probe', async () => {
      const ask = (): Promise<boolean> => answers(this.probes);
      const { interruptions } = this;
      // The first try may only find that its connection has been lost.
      const reply = await within(
        this.patience,
        ask().then((isUp) => isUp || (!this.isHanging && ask())),
      );
      if (reply === LATE) {
        this.isHanging = true;
        this.interruptions++;
        this.cut();
        void this.keepWatch();
      } else if (reply || interruptions === this.interruptions) {
        // A refusal ends a hang too, unless it came of a cut. Refused work fails quickly by itself.
        this.isHanging = false;
      }
      return reply === true;
    });
  }

  private socket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }

  /** Work that was queueing for a connection when the others were cut must fail with them. */
  private socketForWork(): Socket {
    const socket = this.socket();
    if (this.isHanging) setImmediate(() => socket.destroy());
    return socket;
  }

  private cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }
}
