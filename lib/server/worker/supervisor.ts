import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../model/faults';
import type { RequestNote } from '../../operations';
import { within } from '../../store/deadline';
import { unavailable } from '../../store/outages';
import { sendError } from '../failure';
import { type Host, WorkerProcess } from './process';

const RETRY_MS = 1000;
const BUSY_SECONDS = 0.2;

/** Keeps one worker running. Requests wait while the next one starts, and are refused while none can. */
export class Supervisor {
  /** The first is made at once, so that it loads its code while the database opens. */
  private worker = new WorkerProcess();
  private started: Promise<unknown> = Promise.resolve();
  private isStopping = false;

  /** Answers with what came of loading `bundle`. */
  async start(host: Host, bundle?: string): Promise<string | undefined> {
    const loaded = await this.worker.start(host, { bundle });
    void this.keepRunning(host);
    return loaded;
  }

  async forward(request: IncomingMessage, response: ServerResponse, note: RequestNote): Promise<void> {
    try {
      await this.started.catch(() => {
        throw new Refusal(
          'unavailable',
          "The server's worker cannot start, and its log says why. Try again in a moment.",
        );
      });
      this.worker.forward(request, response, note);
    } catch (error) {
      sendError(response, error);
    }
  }

  /** After an outage each process reconnects by itself. A worker that is too busy to say counts as connected. */
  async requireConnected(): Promise<void> {
    const isUp = this.started.then(() => this.worker.isUp()).catch(() => true);
    if (!(await within(BUSY_SECONDS, isUp))) throw unavailable();
  }

  endStreams(): void {
    this.worker.endStreams();
  }

  stop(): Promise<void> {
    this.isStopping = true;
    return this.worker.stop();
  }

  private async keepRunning(host: Host): Promise<void> {
    for (let end = await this.worker.exited; !this.isStopping; end = await this.worker.exited) {
      console.error(`The worker has ended with ${end}, and is started again.`);
      this.started = Promise.resolve().then(() => (this.worker = new WorkerProcess(this.worker.losses)).start(host));
      await this.started.catch(async (error: unknown) => {
        console.error('The worker cannot start.', error);
        await setTimeout(RETRY_MS);
      });
    }
  }
}
