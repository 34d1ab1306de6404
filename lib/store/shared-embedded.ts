import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { EmbeddedThread } from './embedded-thread';
import { type Exchange, PipeConnection, simpleQuery } from './pipe';
import { ROOT } from './root';
import { rpc } from './rpc';

/** A connection that another process uses through this one. */
export interface Lent {
  readonly exchange: Exchange;
  /** Rolls back what that process has left open. */
  end(): Promise<unknown>;
}

/** A server's embedded database. Every reply passes through here, so no write is acknowledged before `version` has changed. */
export class SharedEmbedded {
  private readonly worker = new Worker(join(ROOT, 'dist/cli/embedded-thread.js'));
  private readonly thread = rpc<EmbeddedThread>(this.worker, (message) => this.worker.postMessage(message));
  private clients = 0;
  private version = 0;

  /** Opens the folder. Closing the connection closes the database. */
  async connect(folder: string): Promise<PipeConnection> {
    await this.thread.open(folder);
    return new PipeConnection(this.lend().exchange, this.thread.close, () => this.version);
  }

  lend(): Lent {
    const client = String(++this.clients);
    let last: Promise<unknown> = Promise.resolve();
    const exchange: Exchange = (messages) => {
      const replied = this.thread.exchange(client, messages).then(([reply, version]) => {
        this.version = version;
        return reply;
      });
      // After a failure nobody knows what was written, and NaN equals no version.
      last = replied.catch(() => (this.version = NaN));
      return replied;
    };
    return { exchange, end: () => last.then(() => exchange(simpleQuery('ROLLBACK'))).catch(() => {}) };
  }
}
