import { APPLIED_A_BUNDLE, lacksWords, withWords } from '../changes/phrases';
import { Refusal } from '../model/faults';
import { BUNDLE_ROUTES, type HistoryPage, type HistoryQuery } from '../model/history';
import type { Id } from '../model/state';
import { auditsOf, type Audit } from './audit';
import { Records, type Snapshot } from './database';
import type { LogEntry } from './generated/client';
import { beginning, replay } from './log';

const KEPT = 8;

type Titled = Pick<LogEntry, 'revision' | 'route' | 'message'>;

function wholeTitleOf({ revision, route }: Titled): string | undefined {
  const isBundle = BUNDLE_ROUTES.includes(route);
  if (revision === 1) return isBundle ? 'Created the metalake from a bundle file' : 'Created the metalake';
  return isBundle ? APPLIED_A_BUNDLE : undefined;
}

/** This class does no authorization. */
export class History extends Records {
  /** Past states are rebuilt from the log. The latest few are kept, the one used last at the end. */
  private readonly kept = new Set<Snapshot>();

  /** Gives no entries later than `live`. */
  async entries(
    live: Omit<Snapshot, 'state'>,
    { filters = [], revision, until, skip, take }: HistoryQuery,
  ): Promise<HistoryPage> {
    const where = {
      metalakeId: live.metalakeId,
      revision: { lte: live.revision, equals: revision },
      at: until === undefined ? undefined : { lte: new Date(until) },
      AND: filters.map(({ keys, actor }) => ({
        OR: [{ touched: { hasSome: [...keys] } }, ...(actor === undefined ? [] : [{ actor }, { approver: actor }])],
      })),
    };
    const select = {
      revision: true,
      actor: true,
      approver: true,
      route: true,
      at: true,
      message: true,
      reason: true,
      broken: true,
    };
    const rows = await this.prisma.logEntry.findMany({ where, select, skip, take, orderBy: { revision: 'desc' } });
    const titleOf = await this.titlesFor(live.metalakeId, rows);
    const entries = rows.map((row) => ({
      ...row,
      title: titleOf(row),
      at: row.at.getTime(),
      approver: row.approver ?? undefined,
      message: row.message ?? undefined,
      reason: row.reason ?? undefined,
    }));
    return { entries, total: await this.prisma.logEntry.count({ where }) };
  }

  /** Reads the changes only of the entries that need them. Those of a bundle or a first revision can be very large. */
  private async titlesFor(metalakeId: number, rows: readonly Titled[]): Promise<(row: Titled) => string> {
    const wanted = rows.filter((row) => lacksWords(row.message) && !wholeTitleOf(row)).map(({ revision }) => revision);
    const query = { where: { metalakeId, revision: { in: wanted } }, select: { revision: true, changes: true } };
    const found = wanted.length > 0 ? await this.prisma.logEntry.findMany(query) : [];
    const changes = new Map(found.map(({ revision, changes }) => [revision, changes]));
    return (row) => {
      const json = changes.get(row.revision);
      return json === undefined ? row.message || (wholeTitleOf(row) ?? '') : withWords(row.message, json);
    };
  }

  async noteExport({ metalakeId, revision }: Snapshot, exportedAs: string): Promise<void> {
    await this.prisma.logEntry.updateMany({ where: { metalakeId, revision }, data: { exportedAs } });
  }

  /** The revisions that were exported under a fingerprint, and those that a file with it made, the oldest first. */
  async revisionsOf(live: Snapshot, fingerprint: string): Promise<{ exports: number[]; applies: number[] }> {
    const find = async (mark: { exportedAs: string } | { basis: string }): Promise<number[]> => {
      const where = { metalakeId: live.metalakeId, revision: { lte: live.revision }, ...mark };
      const query = { where, select: { revision: true }, orderBy: { revision: 'asc' } } as const;
      return (await this.prisma.logEntry.findMany(query)).map(({ revision }) => revision);
    };
    return { exports: await find({ exportedAs: fingerprint }), applies: await find({ basis: fingerprint }) };
  }

  /** For entities and objects by their ids, and for the metalake itself by 0. */
  audits(metalakeId: number, ids: readonly Id[]): Promise<Map<Id, Audit>> {
    return auditsOf(this.prisma, metalakeId, ids);
  }

  /** Revision 0 is the empty state that a metalake starts from. */
  async stateAt(live: Snapshot, revision: number): Promise<Snapshot> {
    if (revision === live.revision) return live;
    if (!Number.isInteger(revision) || revision < 0 || revision > live.revision) {
      throw new Refusal('missing', `There is no revision ${revision}. The latest is ${live.revision}.`);
    }
    const { database, kept } = this;
    return database.inTurn(`history ${live.metalakeId}`, async () => {
      const newest = database.snapshots.get(live.metalakeId) ?? live;
      const anchors = database.anchors.get(newest)?.map(({ snapshot }) => snapshot) ?? [];
      const earlier = [...kept, ...anchors].filter(
        (known) => known.metalakeId === live.metalakeId && known.revision <= revision,
      );
      const from = earlier.sort((a, b) => b.revision - a.revision)[0] ?? beginning(live.metalakeId);
      const snapshot = from.revision === revision ? from : await replay(this.prisma, from, revision);
      if (!snapshot) throw new Refusal('missing', `Revision ${revision} cannot be rebuilt: the log is not whole.`);
      kept.delete(snapshot);
      for (const oldest of [...kept.add(snapshot)].slice(0, -KEPT)) kept.delete(oldest);
      return snapshot;
    });
  }
}
