import {
  SECURITY_KINDS,
  SECURITY_LABELS,
  type SecurityKind,
  type SecurityPage,
  type SecurityQuery,
} from '../model/accounts';
import { isRefusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { matcher, normalize } from '../model/names';
import { DAY_MS } from '../model/time';
import { quote } from '../model/values';
import type { Actor } from './actor';
import { Records, type Transaction } from './database';
import { headOf } from './heads';

export interface NewEvent {
  readonly kind: SecurityKind;
  /** Absent for the server as a whole. */
  readonly metalakeId?: number;
  readonly actor?: Pick<Actor, 'name' | 'viaToken'>;
  readonly user?: string;
  /** Never a secret. */
  readonly detail: string;
}

/** Each process prunes as it starts, and then after this many events. */
const PRUNE_EVERY = 500;

/** The mark is on the refusal itself, which can pass from one of the server's bundles to another. */
const RECORDED = Symbol.for('tagwarden.recorded');

const oldestKept = (): Date => new Date(Date.now() - LIMITS.securityLogDays * DAY_MS);

/** A detail may quote what was refused, which can be anything, even what a database cannot hold. */
function storable(detail: string): string {
  const most = LIMITS.securityDetailLength;
  return (detail.length > most ? `${detail.slice(0, most)}…` : detail).replace(/[\0\p{Cs}]/gu, '\uFFFD');
}

/** This class does no authorization. */
export class SecurityLog extends Records {
  private sincePruned = 0;

  record(...events: readonly NewEvent[]): Promise<void> {
    return this.recording(async () => events);
  }

  /** As `recording`, where the events are known beforehand. */
  recordWith(events: readonly NewEvent[], work: (tx: Transaction) => Promise<unknown>): Promise<void> {
    return this.recording((tx) => work(tx).then(() => events));
  }

  /** Does `work`, and stores the events that it gives in the same transaction: a credential never changes unrecorded. */
  async recording(work: (tx: Transaction) => Promise<readonly NewEvent[]>): Promise<void> {
    const { count } = await this.database.transaction(async (tx) => {
      const data = (await work(tx)).map(({ actor, detail, ...event }) => ({
        ...event,
        at: new Date(),
        actor: actor?.name,
        viaToken: actor?.viaToken ?? false,
        detail: storable(detail),
      }));
      return tx.securityEvent.createMany({ data });
    });
    const since = this.sincePruned + count;
    this.sincePruned = since % PRUNE_EVERY;
    if (since >= PRUNE_EVERY) await this.prune();
  }

  /** Does a write, and records it if it is forbidden. Watches may lie inside one another: a refusal is recorded once. */
  async watch<T>(actor: Actor, metalake: string, route: string, write: () => T | Promise<T>): Promise<T> {
    try {
      return await write();
    } catch (error) {
      if (!isRefusal(error) || error.kind !== 'forbidden' || RECORDED in error) throw error;
      Object.defineProperty(error, RECORDED, { value: true });
      const id = (await headOf(this.database, normalize(metalake)))?.id;
      // A stranger's name would pass for that of a user there.
      const isKnown =
        id !== undefined && (actor.isAdministrator || actor.accounts.some(({ metalakeId }) => metalakeId === id));
      const detail = `${route}${isKnown || !metalake ? '' : ` in ${quote(metalake)}`}: ${error.message}`;
      await this.record({ kind: 'WRITE_REFUSED', metalakeId: isKnown ? id : undefined, actor, detail });
      throw error;
    }
  }

  /** Each kind has its own allowance, so that a flood of failures pushes out nothing else. */
  async prune(): Promise<void> {
    const { securityEvent } = this.prisma;
    const most = LIMITS.securityEventsPerKind;
    await securityEvent.deleteMany({ where: { at: { lt: oldestKept() } } });
    const full = await securityEvent.groupBy({ by: ['metalakeId', 'kind'], having: { id: { _count: { gt: most } } } });
    for (const where of full) {
      const first = await securityEvent.findFirst({ where, orderBy: { id: 'desc' }, skip: most });
      if (first) await securityEvent.deleteMany({ where: { ...where, id: { lte: first.id } } });
    }
  }

  async page(
    metalakeId: number,
    withServerWide: boolean,
    { kind, search, skip, take }: SecurityQuery,
  ): Promise<SecurityPage> {
    // Prisma passes the wildcards of LIKE through.
    const holds = { contains: search?.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
    const matches = matcher(search ?? '');
    const labelled = SECURITY_KINDS.filter((one) => matches(SECURITY_LABELS[one]));
    const where = {
      kind,
      at: { gte: oldestKept() },
      AND: [
        { OR: [{ metalakeId }, ...(withServerWide ? [{ metalakeId: null }] : [])] },
        search ? { OR: [{ kind: { in: labelled } }, { actor: holds }, { user: holds }, { detail: holds }] } : {},
      ],
    };
    const rows = await this.prisma.securityEvent.findMany({ where, skip, take, orderBy: { id: 'desc' } });
    const events = rows.map(({ metalakeId, ...row }) => ({
      ...row,
      id: Number(row.id),
      at: row.at.getTime(),
      kind: row.kind as SecurityKind,
      actor: row.actor ?? undefined,
      user: row.user ?? undefined,
      isServerWide: metalakeId === null,
    }));
    return { events, total: await this.prisma.securityEvent.count({ where }) };
  }
}
