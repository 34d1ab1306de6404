/** One run of the worker process, as the front process sees it. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { randomText } from '../../auth/hash';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { RequestNote } from '../../operations';
import type { Observer } from '../../operations/observer';
import type { Database } from '../../store/database';
import { within } from '../../store/deadline';
import type { Location } from '../../store/location';
import { Replica } from '../../store/replica';
import { ROOT } from '../../store/root';
import { rpc } from '../../store/rpc';
import type { SharedEmbedded } from '../../store/shared-embedded';
import { sendError } from '../failure';
import { outOfMemory, sharedBlame } from '../memory';
import { type Front, KEY_HEADER, type Losses, type Served } from './protocol';

/** What the front process has open. */
export interface Host {
  readonly location: Location;
  readonly database: Database;
  readonly embedded?: SharedEmbedded;
  readonly observer: Observer;
}

/** V8 aborts or traps when its heap is full, and the system kills. Windows has a status in the place of a signal. */
const OUT_OF_MEMORY = new Set<unknown>(['SIGABRT', 'SIGTRAP', 'SIGKILL', 134]);

/** The worker may go on with a request whose caller has hung up, as with an import that it has begun to store. */
const ABANDONED_MS = 60_000;

/** These are about one connection, so a proxy does not pass them on. */
const HOP_BY_HOP = new Set(['connection', 'keep-alive', 'expect', 'upgrade']);

const endToEnd = ({ headers }: IncomingMessage): [string, string | string[]][] =>
  Object.entries(headers).filter((header): header is [string, string | string[]] => !HOP_BY_HOP.has(header[0]));

export class WorkerProcess {
  private readonly child = fork(join(ROOT, 'dist/cli/worker.js'), {
    serialization: 'advanced',
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  /** Resolves when it has exited or could not be spawned, with the signal, the status or the error's code. */
  readonly exited: Promise<unknown> = once(this.child, 'exit').then(
    ([status, signal]) => signal ?? status,
    ({ code }: NodeJS.ErrnoException) => code,
  );
  private readonly key = randomText(32);
  private readonly agent = new Agent({ keepAlive: true, maxFreeSockets: 32 });
  /** The requests under way, by their ids. Streams of events are not among them, as those take no memory to speak of. */
  private readonly jobs = new Map<string | undefined, RequestNote>();
  private readonly streams = new Set<ServerResponse>();
  /** The ids of the targets that its scheduler is working on. */
  private scheduled: readonly number[] = [];
  private abandonedAt = -Infinity;
  private replica?: Replica;
  private port = 0;
  /** Whether it reaches the database. */
  isUp = async (): Promise<boolean> => false;

  constructor(private readonly earlierLosses: Losses = new Map()) {}

  /** For the next worker, once this one has ended. */
  get losses(): Losses {
    const lost = this.ranOutOfMemory ? this.scheduled : [];
    return new Map(lost.map((id) => [id, (this.earlierLosses.get(id) ?? 0) + 1]));
  }

  private get ranOutOfMemory(): boolean {
    return OUT_OF_MEMORY.has(this.child.signalCode ?? this.child.exitCode);
  }

  /** Answers with what came of loading `bundle`. Only a server's first worker builds the console. */
  async start(host: Host, first?: { bundle?: string }): Promise<string | undefined> {
    const { child } = this;
    const lent = host.embedded?.lend();
    const replica = (this.replica = new Replica(host.database));
    void this.exited.then(() => {
      replica.abandon();
      return lent?.end();
    });
    const front: Front = {
      exchange: (messages) => lent!.exchange(messages),
      prepare: (from, texts) => replica.prepare(from, texts),
      settle: (id, isCommitted) => replica.settle(id, isCommitted),
      follow: (head) => replica.follow(head),
      note: (note) => void Object.assign(this.jobs.get(note.requestId) ?? {}, note),
      schedule: (targets) => void (this.scheduled = targets),
      count: (reasons) => host.observer.count(reasons),
      metrics: () => host.observer.metrics(),
    };
    const worker = rpc<Served>(child, (message) => child.send(message, () => {}), front);
    try {
      if (!child.pid) throw new Error(`The worker cannot be spawned: ${await this.exited}.`);
      const loaded = await worker.open(host.location, this.earlierLosses, first?.bundle);
      if (first) await worker.build();
      this.port = await worker.listen(this.key);
      this.isUp = worker.isUp;
      return loaded;
    } catch (error) {
      const wasTooLarge = this.ranOutOfMemory;
      await this.stop();
      throw wasTooLarge ? new Refusal('invalid', [{ message: outOfMemory(), path: [], file: first?.bundle }]) : error;
    }
  }

  /** It holds nothing that must be saved. A rollout that is cut short is taken up again by the next. */
  async stop(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }

  /** A stream of events never ends by itself, so it would hold up a shutdown. */
  endStreams(): void {
    for (const stream of this.streams) stream.destroy();
  }

  forward(request: IncomingMessage, response: ServerResponse, note: RequestNote): void {
    if (response.destroyed) return;
    const { agent, port, jobs, streams } = this;
    const revisions = this.replica?.revisions;
    const headers = { ...Object.fromEntries(endToEnd(request)), [KEY_HEADER]: this.key };
    const { method, url: path } = request;
    const sent = send({ agent, host: '127.0.0.1', port, method, path, headers, maxHeaderSize: LIMITS.headerBytes * 4 });
    let reply: IncomingMessage | undefined;
    const fail = async (): Promise<void> => {
      if (reply?.complete || response.destroyed) return;
      const refusal = await this.explainLoss(revisions);
      if (!response.writableEnded) sendError(response, refusal);
    };
    jobs.set(note.requestId, note);
    sent.on('error', fail).once('response', (replied) => {
      reply = replied.on('error', fail);
      response.setHeaders(new Map(endToEnd(reply))).writeHead(reply.statusCode!);
      if (!reply.headers['content-length']) response.flushHeaders();
      reply.pipe(response);
      if (!reply.headers['content-type']?.startsWith('text/event-stream')) return;
      jobs.delete(note.requestId);
      streams.add(response);
    });
    response.once('close', () => {
      if (jobs.delete(note.requestId) && !reply?.complete) this.abandonedAt = Date.now();
      streams.delete(response);
      if (reply?.complete && request.readableEnded) return;
      // The caller has hung up, or was refused before the body was read.
      request.unpipe(sent).resume();
      sent.destroy();
    });
    sent.flushHeaders();
    request.pipe(sent);
  }

  /** A request is blamed only if it was the worker's only work, and if no revision has been made since it began. */
  private async explainLoss(revisionsBefore?: number): Promise<Refusal> {
    const isAlone = this.jobs.size + this.scheduled.length === 1 && Date.now() - this.abandonedAt > ABANDONED_MS;
    await within(1, this.exited);
    const unsure = 'A write is whole or absent, and the history tells which.';
    if (!this.ranOutOfMemory) {
      return new Refusal('unavailable', `The server's worker stopped before it had answered. Try again. ${unsure}`);
    }
    if (isAlone && revisionsBefore === this.replica?.revisions) return new Refusal('invalid', outOfMemory());
    return sharedBlame('this request', unsure);
  }
}
