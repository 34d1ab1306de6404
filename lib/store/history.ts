import { Refusal } from '../model/faults';
import type { HistoryPage, HistoryQuery } from '../model/history';
import type { Id } from '../model/state';
import { auditsOf, type Audit } from './audit';
import { Records, type Snapshot } from './database';
import { beginning, replay } from './log';

const KEPT = 8;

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
    const entries = rows.map((row) => ({
      ...row,
      at: row.at.getTime(),
      approver: row.approver ?? undefined,
      message: row.message ?? undefined,
      reason: row.reason ?? undefined,
    }));
    return { entries, total: await this.prisma.logEntry.count({ where }) };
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
