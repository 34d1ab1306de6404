import { Duplex } from 'node:stream';
import pg from 'pg';
import { answers, type Connection } from './database';

// First bytes of messages in PostgreSQL's protocol. The startup message has no type, and begins with its length.
const STARTUP = 0;
const QUERY = 0x51;
const SYNC = 0x53;
const TERMINATE = 0x58;

/** Sends messages of PostgreSQL's protocol to the embedded database, and gives the reply. */
export type Exchange = (messages: readonly Uint8Array[]) => Promise<Uint8Array>;

export const simpleQuery = (sql: string): Buffer[] => {
  const message = Buffer.from(`Q\0\0\0\0${sql}\0`);
  message.writeInt32BE(message.length - 1, 1);
  return [message];
};

/** Stands in for the driver's socket, so that one driver serves both databases and no port is opened. */
class Pipe extends Duplex {
  private pending: Buffer[] = [];

  constructor(private readonly exchange: Exchange) {
    super();
  }

  /** All connections share one session, so a new one must not inherit an open transaction. */
  connect(): void {
    this.exchange(simpleQuery('ROLLBACK')).then(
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
    this.exchange(this.pending.splice(0))
      .then((reply) => this.push(reply))
      .then(() => done(), done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}

/** A connection to the embedded database. There is no network between, so it cannot hang. */
export class PipeConnection implements Connection {
  readonly patience = Infinity;
  readonly pool: pg.Pool;
  interruptions = 0;

  constructor(
    exchange: Exchange,
    private readonly afterClosing?: () => Promise<void>,
    readonly version?: () => number,
  ) {
    const stream = (): Pipe => new Pipe(exchange);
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
    await this.pool.end();
    await this.afterClosing?.();
  }
}
