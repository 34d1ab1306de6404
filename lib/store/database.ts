import { EventEmitter } from 'node:events';
import type { Pool } from 'pg';
import { isRefusal } from '../model/faults';
import type { State } from '../model/state';
import { LATE, within } from './deadline';
import type { Prisma, PrismaClient } from './generated/client';
import type { Keys } from './keys';
import { LookUps } from './look-ups';
import { diskFull, isConnectionLost, isDiskFull, unavailable } from './outages';
import { processWide } from './process-wide';

export type Transaction = Prisma.TransactionClient;

export interface Connection {
  readonly pool: Pool;
  /** The seconds that a look-up may take. */
  readonly patience: number;
  /** Rises whenever the database may have been away. */
  readonly interruptions: number;
  /** Changes before any write is acknowledged. Absent where another process can write without this one seeing it. */
  readonly version?: () => number;
  isUp(): Promise<boolean>;
  /** Runs `work`, and makes it fail if the database hangs. */
  watch<T>(work: () => Promise<T>): Promise<T>;
  /** Runs `work` while no other process has this lock. `lost` fires if the lock goes first. Absent where there is no other. */
  holding?<T>(lock: string, work: (lost: AbortSignal) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export const answers = (pool: Pool): Promise<boolean> =>
  pool.query('SELECT 1').then(
    () => true,
    () => false,
  );

export interface Snapshot {
  /** Unlike the name, it never changes and is never used again. */
  readonly metalakeId: number;
  readonly revision: number;
  readonly state: State;
}

/**
 * Bulk work outruns the planner's statistics, which the embedded database never gathers. A plan made for a small
 * table would scan it to check each new row's foreign key, or sort it for each page that is read.
 */
export async function preferIndexes(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT set_config(name, 'off', true) FROM unnest('{enable_seqscan,enable_sort,jit}'::text[]) AS name`;
}

/** What a process has just one of: its connection, its keys, and the newest state that it has seen of each metalake. */
export class Database {
  readonly snapshots = new Map<number, Snapshot>();
  /** For each newest state, up to two earlier ones, with when they were replaced. See `remember`. */
  readonly anchors = new WeakMap<Snapshot, readonly { snapshot: Snapshot; until: number }[]>();
  /** Since the process started: look-ups of a revision, and states made from the log and from the rows. */
  readonly counts = { lookUps: 0, replays: 0, loads: 0 };
  /** Told of each newer state that this process comes to hold, and of a deleted metalake as revision 0. */
  readonly events = new EventEmitter<{ head: [id: number, revision: number] }>();
  /** In a server's worker, the front process's copy of the states. See `Replica`. */
  replica?: {
    prepare(from: { id: number; revision: number }, texts: readonly string[]): Promise<void>;
    settle(id: number, isCommitted: boolean): unknown;
  };
  /** Makes each query through `use`. Never call it inside a transaction: the embedded database has one connection. */
  readonly prisma: Transaction;
  private readonly lookUps = new LookUps();
  private found = { version: NaN, results: new Map<string, unknown>() };
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly client: PrismaClient,
    private readonly connection: Connection,
    readonly keys: Keys,
  ) {
    this.prisma = client.$extends({
      query: { $allOperations: ({ args, query }) => this.use(() => query(args)) },
    }) as unknown as Transaction;
  }

  /** All work on the client goes through here, so that a database that is down or full is always the same Refusal. */
  async use<T>(work: (prisma: PrismaClient) => Promise<T>): Promise<T> {
    const { connection } = this;
    const { interruptions } = connection;
    try {
      return await connection.watch(() => work(this.client));
    } catch (error) {
      if (isRefusal(error)) throw error;
      if (isDiskFull(error)) throw diskFull();
      const isOurs = !isConnectionLost(error) && (await this.isUp()) && interruptions === connection.interruptions;
      throw isOurs ? error : unavailable();
    }
  }

  transaction<T>(work: (tx: Transaction) => Promise<T>, isolationLevel?: 'RepeatableRead'): Promise<T> {
    return this.use((prisma) => prisma.$transaction(work, { isolationLevel }));
  }

  /**
   * For the reads that every request makes. Callers with one `key` share a read that begins after they all asked. It
   * goes straight to the driver, as Prisma costs several times the query, and is refused if it is slow. Where every
   * write is seen, what a read has found stands until the next write, so `read` must depend on the database alone.
   */
  lookUp<T>(key: string, read: (pool: Pool) => Promise<T>): Promise<T> {
    const { pool, patience } = this.connection;
    return this.lookUps.share(key, async () => {
      // A kept result waits for the others too: requests that take each step together are answered twice as fast.
      const version = this.connection.version?.() ?? NaN;
      if (version !== this.found.version) this.found = { version, results: new Map() };
      const { results } = this.found;
      if (results.has(key)) return results.get(key) as T;
      // The first try may only find that its connection has been lost.
      const result = await within(
        patience,
        this.use(() => read(pool).catch(() => read(pool))),
      );
      if (result === LATE) throw unavailable();
      // What is missing is not kept, as a stranger can ask for any number of names and tokens.
      if (result !== undefined) results.set(key, result);
      return result;
    });
  }

  isUp(): Promise<boolean> {
    return this.connection.isUp();
  }

  /** Runs `work` after all earlier work in the same queue. Waiting here holds no connection. */
  inTurn<T>(queue: string, work: () => Promise<T>): Promise<T> {
    const result = (this.queues.get(queue) ?? Promise.resolve()).then(work);
    const settled = Promise.allSettled([result]).then(() => {
      if (this.queues.get(queue) === settled) this.queues.delete(queue);
    });
    this.queues.set(queue, settled);
    return result;
  }

  /** As `inTurn`, among all the processes that share the database. A process that dies gives up its turn. */
  exclusively<T>(lock: string, work: (lost?: AbortSignal) => Promise<T>): Promise<T> {
    return this.inTurn(lock, () => this.connection.holding?.(lock, work) ?? work());
  }

  async close(): Promise<void> {
    await this.client.$disconnect();
    await this.connection.close();
  }
}

/** The base of the classes that read and write records. */
export abstract class Records {
  protected readonly prisma: Transaction;

  constructor(protected readonly database: Database) {
    this.prisma = database.prisma;
  }
}

export const [sharedDatabase, shareDatabase] = processWide<Database>('tagwardenDatabase', 'No database is open.');
