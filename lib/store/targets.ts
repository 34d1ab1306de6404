import type { EngineKind } from '../model/connections';
import type { Id } from '../model/state';
import type { Cause, Drift, Failed, Mapping, RolledOut, Shown, Verified } from '../model/targets';
import type { Database } from './database';
import type { TargetModel } from './generated/models';
import type { SealedLogin } from './secrets';
import type { NewEvent, SecurityLog } from './security-log';

/** Users are kept by id, so that a rename keeps a pair, and a new user of an old name inherits none. */
export interface StoredMapping extends Omit<Mapping, 'users'> {
  readonly users: readonly { readonly id: Id; readonly login?: string }[];
}

export interface TargetSettings {
  readonly kind: EngineKind;
  /** The metalake's name when it was linked. The engine's marks hold it, so it outlasts a rename. */
  readonly linkedIn: string;
  readonly mapping: StoredMapping;
  readonly rulesFile?: string;
  readonly operators: readonly Id[];
  readonly automatic: boolean;
}

/** What a rollout is made from. */
export interface Basis {
  readonly revision: number;
  readonly mapping: StoredMapping;
}

export interface InForce extends Basis, RolledOut {
  readonly digest: string;
  /** The moment whose access it gives. */
  readonly asOf: number;
  /** When a policy of its revision next starts or runs out. */
  readonly dueAt?: number;
}

export interface Progress {
  readonly inForce?: InForce;
  /** Written before the engine is touched. If it outlives its lock, a process died without knowing the outcome. */
  readonly begun?: Basis & { readonly cause: Cause; readonly by?: string; readonly remove?: boolean };
  readonly failure?: Failed;
}

export interface StoredTarget {
  readonly id: number;
  readonly metalakeId: number;
  readonly name: string;
  readonly version: number;
  readonly login: SealedLogin;
  readonly settings: TargetSettings;
  readonly progress: Progress;
  readonly verified?: Verified;
  readonly watchedAt?: number;
}

const omit = { drift: true } as const;
const version = { increment: 1 };

function fromRow({ url, sealedPassword, passwordVariable, ...row }: Omit<TargetModel, 'drift'>): StoredTarget {
  return {
    ...row,
    login: { url, sealedPassword, passwordVariable },
    settings: JSON.parse(row.settings),
    progress: JSON.parse(row.progress),
    verified: row.verified === null ? undefined : JSON.parse(row.verified),
    watchedAt: row.watchedAt?.getTime(),
  };
}

/** Who may do what is the caller's to decide. Settings and progress change only inside `exclusively`. */
export class Targets {
  constructor(
    private readonly database: Database,
    private readonly log: SecurityLog,
  ) {}

  exclusively<T>(metalakeId: number, name: string, work: (lost?: AbortSignal) => Promise<T>): Promise<T> {
    return this.database.exclusively(`target ${metalakeId} ${name}`, work);
  }

  async list(metalakeId: number): Promise<StoredTarget[]> {
    return (await this.database.use(({ target }) => target.findMany({ where: { metalakeId }, omit }))).map(fromRow);
  }

  async find(metalakeId: number, name: string): Promise<StoredTarget | undefined> {
    const row = await this.database.use(({ target }) => target.findFirst({ where: { metalakeId, name }, omit }));
    return row ? fromRow(row) : undefined;
  }

  /** Every target of the server, with its version and its metalake's revision. Cheap enough to poll. */
  heads(): Promise<{ id: number; name: string; version: number; metalake: string; revision: number }[]> {
    return this.database.lookUp('targets', async (pool) => {
      const { rows } = await pool.query(`SELECT t.id, t.name, t.version, m.name AS metalake, m.revision
        FROM targets t JOIN metalakes m ON m.id = t."metalakeId"`);
      return rows;
    });
  }

  save(metalakeId: number, name: string, login: SealedLogin, settings: TargetSettings, event: NewEvent): Promise<void> {
    const data = { ...login, settings: JSON.stringify(settings) };
    return this.log.recording(async ({ target }) => {
      await target.upsert({
        where: { metalakeId_name: { metalakeId, name } },
        create: { metalakeId, name, ...data },
        update: { ...data, version },
      });
      return [event];
    });
  }

  remove(id: number, event: NewEvent): Promise<void> {
    return this.log.recording(async ({ target }) => {
      await target.deleteMany({ where: { id } });
      return [event];
    });
  }

  note(id: number, progress: Progress, ...events: readonly NewEvent[]): Promise<void> {
    return this.log.recording(async ({ target }) => {
      await target.updateMany({ where: { id }, data: { progress: JSON.stringify(progress), version } });
      return events;
    });
  }

  async noteWatched(id: number): Promise<void> {
    const data = { watchedAt: new Date(Date.now()), version };
    await this.database.use(({ target }) => target.updateMany({ where: { id }, data }));
  }

  /** Without `verified`, it forgets the last one. */
  async noteVerified(id: number, verified?: Verified, drift: readonly Shown<Drift>[] = []): Promise<void> {
    const data = { verified: verified ? JSON.stringify(verified) : null, drift: JSON.stringify(drift), version };
    await this.database.use(({ target }) => target.updateMany({ where: { id }, data }));
  }

  async drift(id: number): Promise<Shown<Drift>[]> {
    const row = await this.database.use(({ target }) => target.findUnique({ where: { id }, select: { drift: true } }));
    return JSON.parse(row?.drift ?? '[]');
  }
}
