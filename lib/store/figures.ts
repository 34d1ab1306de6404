import { z } from 'zod';
import { Records, type Snapshot } from './database';
import { beginning, replay } from './log';

/** Raise this when a figure would be counted differently. Those that are stored are then worked out again. */
const FORMAT = 1;
/** An entry can hold a whole bundle, so only a few are read at once. */
const ENTRIES_AT_ONCE = 16;
/** A rebuilt state shares no memory with the live one, so it goes soon after the last request that used it. */
const REBUILT_KEPT_MS = 60_000;

const Figures = z.object({
  leaves: z.int(),
  tagged: z.int(),
  own: z.int(),
  /** The sensitive columns that are read in clear, and the people who read any of them. */
  columns: z.int(),
  people: z.int(),
});
export type Figures = z.output<typeof Figures>;

const Stored = z.object({ format: z.literal(FORMAT), figures: Figures });

interface Entry {
  readonly revision: number;
  readonly at: number;
  figures: Figures | undefined;
}

/** The charts' figures for past revisions, and the walk through the log that rebuilds those. It does no authorization. */
export class RevisionFigures extends Records {
  /** By metalake: the state from which the walk goes on. */
  private readonly positions = new Map<number, { snapshot: Snapshot; expiry?: NodeJS.Timeout }>();

  /** Callers take turns, so that a revision is rebuilt once however many ask. */
  inTurn<T>({ metalakeId }: Snapshot, work: () => Promise<T>): Promise<T> {
    return this.database.inTurn(`figures ${metalakeId}`, work);
  }

  /** The oldest first. */
  async of({ metalakeId }: Snapshot, revisions: readonly number[]): Promise<Entry[]> {
    const rows = await this.prisma.logEntry.findMany({
      where: { metalakeId, revision: { in: [...revisions] } },
      select: { revision: true, at: true, figures: true },
      orderBy: { revision: 'asc' },
    });
    return rows.map(({ revision, at, figures }) => ({
      revision,
      at: at.getTime(),
      figures: Stored.safeParse(JSON.parse(figures ?? 'null')).data?.figures,
    }));
  }

  async save({ metalakeId }: Snapshot, revision: number, figures: Figures): Promise<void> {
    const data = { figures: JSON.stringify({ format: FORMAT, figures }) };
    await this.prisma.logEntry.updateMany({ where: { metalakeId, revision }, data });
  }

  /** The latest state in memory from which this revision can be rebuilt, or else revision 0. */
  startFor({ metalakeId }: Snapshot, revision: number): Snapshot {
    const position = this.positions.get(metalakeId)?.snapshot;
    return position && position.revision <= revision ? position : beginning(metalakeId);
  }

  /** Goes some entries towards a revision. Nothing if the log is not whole. */
  async advance(from: Snapshot, revision: number): Promise<Snapshot | undefined> {
    const reached = await replay(this.prisma, from, Math.min(revision, from.revision + ENTRIES_AT_ONCE));
    if (reached)
      this.moveTo(reached, setTimeout(() => this.positions.delete(from.metalakeId), REBUILT_KEPT_MS).unref());
    return reached;
  }

  /** Lets later revisions be rebuilt from the live state. It is copied, so that what is cached for it can go. */
  restAt(live: Snapshot): void {
    for (const id of this.positions.keys()) if (!this.database.snapshots.has(id)) this.positions.delete(id);
    this.moveTo({ ...live, state: { ...live.state } });
  }

  private moveTo(snapshot: Snapshot, expiry?: NodeJS.Timeout): void {
    clearTimeout(this.positions.get(snapshot.metalakeId)?.expiry);
    this.positions.set(snapshot.metalakeId, { snapshot, expiry });
  }
}
