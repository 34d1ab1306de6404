import type { EngineKind } from '../model/engines';
import type { Id } from '../model/state';
import type {
  RolloutCause,
  Drift,
  DriftCause,
  Failed,
  TargetMapping,
  Problem,
  Report,
  RolledOut,
  Verified,
} from '../model/targets';
import { type Database, Records } from './database';
import type { TargetModel, TargetUpdateManyMutationInput } from './generated/models';
import type { SealedLogin } from './secrets';
import type { NewEvent, SecurityLog } from './security-log';
import { sharePassword, type Sharers } from './shared-logins';

/** Users are kept by id, so that a rename keeps a pair, and a new user of an old name inherits none. */
export interface StoredMapping extends Omit<TargetMapping, 'users'> {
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
  /** Trino: the digest of the rules that were written. */
  readonly rulesDigest?: string;
}

/** Describes the column `granted`, which holds the access itself. Nobody gets more until someone rolls out. */
export interface Approved extends Basis {
  /** The moment up to which the dates of its revision have been followed, and the next of them. */
  readonly asOf: number;
  readonly dueAt?: number;
  /** The digest of that access, less what has been revoked since. */
  readonly digest: string;
}

export interface Progress {
  readonly inForce?: InForce;
  /** Written before the engine is touched. If it outlives its lock, a process died without knowing the outcome. */
  readonly begun?: Basis & { readonly cause: RolloutCause; readonly by?: string; readonly remove?: boolean };
  readonly failure?: Failed;
  /** Absent in a target that an earlier version rolled out, until the server has worked it out. */
  readonly approved?: Approved;
  /** The engine does not have the approved access yet. For Trino: its rules give more than they should. */
  readonly owed?: { readonly since: number; readonly cause: RolloutCause; readonly by?: string };
  /** The parts of the last rollout that the engine refused. */
  readonly faults?: readonly Report[];
  /** When a rollout last read the engine's system catalog. */
  readonly confirmedAt?: number;
  /** While the engine has this fingerprint, it need not be compared with the approved access again. */
  readonly fingerprint?: string;
  /** Trino: its tables have changed, and the same access takes other rules than those written. */
  readonly needsRules?: boolean;
}

/** The last time that the engine's fingerprint was read, and why it has not been since. */
export interface Checked {
  readonly at?: number;
  readonly fingerprint?: string;
  readonly problem?: Problem;
}

export interface StoredVerified extends Verified {
  /** The engine's fingerprint just before the verification. */
  readonly fingerprint?: string;
}

/** An earlier version kept `who`, a few words, in place of `logins`. */
export type StoredDrift = Drift & { readonly who?: string };

/** An earlier version kept no causes. */
export interface KeptDrift {
  readonly causes?: readonly DriftCause[];
  readonly drift: readonly StoredDrift[];
}

export interface StoredTarget {
  readonly id: number;
  readonly metalakeId: number;
  readonly name: string;
  readonly version: number;
  readonly login: SealedLogin;
  readonly settings: TargetSettings;
  readonly progress: Progress;
  readonly surveyDigest?: string;
  readonly checked?: Checked;
  readonly verified?: StoredVerified;
  readonly verifyFailure?: Problem;
  readonly watchedAt?: number;
}

const omit = { drift: true, granted: true, survey: true, checkBegunAt: true, verifyBegunAt: true } as const;
const version = { increment: 1 };

const parsed = <T>(text: string | null | undefined): T | undefined => (text ? JSON.parse(text) : undefined);

function fromRow({
  url,
  sealedPassword,
  passwordVariable,
  ...row
}: Omit<TargetModel, keyof typeof omit>): StoredTarget {
  return {
    ...row,
    login: { url, sealedPassword, passwordVariable },
    settings: JSON.parse(row.settings),
    progress: JSON.parse(row.progress),
    surveyDigest: row.surveyDigest ?? undefined,
    checked: parsed(row.checked),
    verified: parsed(row.verified),
    verifyFailure: parsed(row.verifyFailure),
    watchedAt: row.watchedAt?.getTime(),
  };
}

/** This class does no authorization. Settings and progress change only inside `exclusively`. */
export class Targets extends Records {
  constructor(
    database: Database,
    private readonly log: SecurityLog,
  ) {
    super(database);
  }

  exclusively<T>(metalakeId: number, name: string, work: (lost?: AbortSignal) => Promise<T>): Promise<T> {
    return this.database.exclusively(`target ${metalakeId} ${name}`, work);
  }

  async list(metalakeId: number): Promise<StoredTarget[]> {
    return (await this.prisma.target.findMany({ where: { metalakeId }, omit })).map(fromRow);
  }

  async find(metalakeId: number, name: string): Promise<StoredTarget | undefined> {
    const row = await this.prisma.target.findFirst({ where: { metalakeId, name }, omit });
    return row ? fromRow(row) : undefined;
  }

  /** Every target of the server, with its version and its metalake's revision. Cheap enough to poll. */
  async heads(): Promise<{ id: number; name: string; version: number; metalake: string; revision: number }[]> {
    return this.database.lookUp('targets', async (pool) => {
      const { rows } = await pool.query(`SELECT t.id, t.name, t.version, m.name AS metalake, m.revision
        FROM targets t JOIN metalakes m ON m.id = t."metalakeId"`);
      return rows;
    });
  }

  save(
    metalakeId: number,
    name: string,
    login: SealedLogin,
    settings: TargetSettings,
    event: NewEvent,
    sharers?: Sharers,
  ): Promise<void> {
    const data = { ...login, settings: JSON.stringify(settings) };
    const key = { metalakeId, name };
    const query = { where: { metalakeId_name: key }, create: { ...key, ...data }, update: { ...data, version } };
    return this.log.recordWith([event], async (tx) => {
      await tx.target.upsert(query);
      if (sharers) await sharePassword(tx, metalakeId, login, sharers);
    });
  }

  /** It leaves the login alone, whose password may have been changed through a connection meanwhile. */
  saveSettings(id: number, settings: TargetSettings, event: NewEvent): Promise<void> {
    const data = { settings: JSON.stringify(settings), version };
    return this.log.recordWith([event], (tx) => tx.target.updateMany({ where: { id }, data }));
  }

  remove(id: number, event: NewEvent): Promise<void> {
    return this.log.recordWith([event], (tx) => tx.target.deleteMany({ where: { id } }));
  }

  /** `granted` replaces the stored access. Progress with nothing approved has none. */
  note(id: number, progress: Progress, { granted, event }: { granted?: object; event?: NewEvent } = {}): Promise<void> {
    const access = progress.approved ? granted && JSON.stringify(granted) : null;
    const data = { progress: JSON.stringify(progress), granted: access, version };
    return this.log.recordWith(event ? [event] : [], (tx) => tx.target.updateMany({ where: { id }, data }));
  }

  noteWatched(id: number): Promise<void> {
    return this.update(id, { watchedAt: new Date(Date.now()), version });
  }

  noteSurvey(id: number, survey: object, surveyDigest: string): Promise<void> {
    return this.update(id, { survey: JSON.stringify(survey), surveyDigest, version });
  }

  /** A check that finds nothing new keeps the version, so that open screens are not all read again. */
  noteChecked({ id, checked: last }: StoredTarget, checked: Checked): Promise<void> {
    const isNews = checked.fingerprint !== last?.fingerprint || checked.problem?.message !== last?.problem?.message;
    return this.update(id, { checked: JSON.stringify(checked), ...(isNews && { version }) });
  }

  /** Without `verified`, it forgets the last one. */
  noteVerified(id: number, verified?: StoredVerified, drift: KeptDrift = { drift: [] }): Promise<void> {
    const text = verified ? JSON.stringify(verified) : null;
    return this.update(id, { verified: text, drift: JSON.stringify(drift), verifyFailure: null, version });
  }

  /** What the last whole verification found stays. */
  noteVerifyFailure(id: number, problem: Problem): Promise<void> {
    return this.update(id, { verifyFailure: JSON.stringify(problem), version });
  }

  /** Tells whether this process is the first to begin that work in so many seconds. */
  async claim(id: number, work: 'checkBegunAt' | 'verifyBegunAt', seconds: number): Promise<boolean> {
    const [now, gap] = [Date.now(), seconds * 1000];
    // A time far ahead comes from a clock that has been set back since.
    const isFree = [null, { lte: new Date(now - gap) }, { gt: new Date(now + gap) }].map((is) => ({ [work]: is }));
    const { count } = await this.prisma.target.updateMany({
      where: { id, OR: isFree },
      data: { [work]: new Date(now) },
    });
    return count > 0;
  }

  async drift(id: number): Promise<readonly StoredDrift[]> {
    return (await this.keptDrift(id)).drift;
  }

  async keptDrift(id: number): Promise<KeptDrift> {
    const kept = (await this.large<KeptDrift | StoredDrift[]>(id, 'drift')) ?? [];
    return Array.isArray(kept) ? { drift: kept } : kept;
  }

  /** One of the columns that lists leave out. Their shapes are those of `lib/targets`. */
  async large<T>(id: number, column: 'drift' | 'granted' | 'survey'): Promise<T | undefined> {
    const select = { drift: column === 'drift', granted: column === 'granted', survey: column === 'survey' };
    const row = await this.prisma.target.findUnique({ where: { id }, select });
    return parsed(row?.[column]);
  }

  private async update(id: number, data: TargetUpdateManyMutationInput): Promise<void> {
    await this.prisma.target.updateMany({ where: { id }, data });
  }
}
