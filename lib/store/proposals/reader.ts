import { loadSqlParser } from '../../changes';
import {
  type Opened,
  partIn,
  type Proposal,
  type ProposalsSeen,
  type Standing,
  standingOf,
} from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { epochOf } from '../../engine';
import { remember } from '../../engine/support';
import { Refusal } from '../../model/faults';
import type { State, User } from '../../model/state';
import type { Database, Snapshot } from '../database';
import { changesOf, headOf, type HeadRow, OPEN } from './rows';

const standings = new WeakMap<State, Map<string, Promise<Standing>>>();

export class ProposalReader implements ProposalsSeen {
  constructor(
    private readonly database: Database,
    private readonly live: Snapshot,
    private readonly user: User | undefined,
    private readonly now: number,
  ) {}

  async open(): Promise<Opened[]> {
    const where = { metalakeId: this.live.metalakeId, status: OPEN };
    const rows = await this.database.use((prisma) =>
      prisma.proposal.findMany({ where, omit: { changes: true }, orderBy: { id: 'asc' } }),
    );
    const seen: Opened[] = [];
    for (const row of rows) {
      const opened = await this.opened(row);
      if (opened) seen.push(opened);
    }
    return seen;
  }

  async closed({ skip, take }: { skip?: number; take: number }): Promise<{ heads: Proposal[]; total: number }> {
    const id = this.user?.id;
    if (id === undefined) return { heads: [], total: 0 };
    const where = {
      metalakeId: this.live.metalakeId,
      status: { not: OPEN },
      OR: [{ proposerId: id }, { closedById: id }, { authorId: id }],
    };
    return this.database.use(async (prisma) => {
      const rows = await prisma.proposal.findMany({
        where,
        omit: { changes: true },
        orderBy: [{ closedAt: 'desc' }, { id: 'desc' }],
        skip,
        take,
      });
      return { heads: rows.map(headOf), total: await prisma.proposal.count({ where }) };
    });
  }

  async one(id: number): Promise<Opened> {
    const where = { metalakeId: this.live.metalakeId, id };
    const row = await this.database.use((prisma) => prisma.proposal.findFirst({ where, omit: { changes: true } }));
    const opened = row && (await this.opened(row));
    if (opened) return opened;
    throw new Refusal('missing', `There is no proposal ${id} that you sent or could decide.`);
  }

  private async opened(row: HeadRow): Promise<Opened | undefined> {
    if (!this.user) return undefined;
    const proposal = headOf(row);
    const standing = proposal.outcome ? undefined : await this.standing(proposal);
    const part = partIn(this.live.state, this.user, proposal, standing, this.now);
    return part && { proposal, standing, part };
  }

  /** Worked out once for all who ask, until the state changes or a date passes. */
  private standing(head: Proposal): Promise<Standing> {
    const { database, now } = this;
    const { state } = this.live;
    const known = remember(standings, state, () => new Map<string, Promise<Standing>>());
    const key = [head.id, head.author?.id, epochOf(state, now), head.request && head.request.until <= now].join();
    const work = async (): Promise<Standing> => {
      const changes = head.request ? [] : await database.use((prisma) => changesOf(prisma, head.id));
      await loadSqlParser();
      return runInSlices(standingOf(state, { ...head, changes }, now));
    };
    return remember(known, key, () =>
      work().catch((error: unknown) => {
        known.delete(key);
        throw error;
      }),
    );
  }
}
