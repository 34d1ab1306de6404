import { Duplex } from 'node:stream';
import type { Run } from './pglite';

// First bytes of messages in PostgreSQL's protocol. The startup message has no type, and begins with its length.
const STARTUP = 0;
const QUERY = 0x51;
const SYNC = 0x53;
const TERMINATE = 0x58;

const ROLLBACK = Buffer.from('Q\0\0\0\x0dROLLBACK\0');

/** Stands in for the driver's socket, so that one driver serves both databases and no port is opened. */
export class Pipe extends Duplex {
  private pending: Buffer[] = [];
  private run!: Run;

  constructor(private readonly running: () => Promise<Run>) {
    super();
  }

  /** All connections share one session, so a new one must not inherit an open transaction. */
  connect(): void {
    this.running()
      .then((run) => (this.run = run).exchange([ROLLBACK]))
      .then(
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
    this.run
      .exchange(this.pending.splice(0))
      .then((reply) => this.push(reply))
      .then(() => done(), done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}
