import { loadSqlParser, type Rights } from '../../changes';
import { type VisibleProposal, roleIn, type Proposal, type ProposalsSeen, statusOf } from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { epochOf } from '../../engine';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { remember } from '../../model/maps';
import type { Id, State } from '../../model/state';
import type { Database, Snapshot } from '../database';
import { recentlyReset } from './resets';
import { headOf, type HeadRow, OPEN } from './rows';

const MARKS = { id: true, authorId: true, until: true } as const;
type Marks = Pick<HeadRow, keyof typeof MARKS>;
type Remade = Required<Omit<VisibleProposal, 'part'>>;

const remade = new WeakMap<State, Map<string, Promise<Remade>>>();

const missing = (id: number): Refusal =>
  new Refusal('missing', `There is no proposal ${id} that you sent or could decide.`);

export class ProposalReader implements ProposalsSeen {
  private epoch: number | undefined;
  private resetUsers: Promise<Id[]> | undefined;

  constructor(
    private readonly database: Database,
    private readonly live: Snapshot,
    private readonly rights: Rights,
    private readonly now: number,
  ) {}

  /** Every tab polls this, so it reads only what tells whether the memory of each proposal still holds. */
  async open(): Promise<VisibleProposal[]> {
    const id = this.rights.user?.id;
    if (id === undefined) return [];
    // Most people could approve nothing, and need not wait for the proposals of others to be made anew.
    const own = !this.rights.overseesAny && { OR: [{ proposerId: id }, { authorId: id }] };
    const where = { metalakeId: this.live.metalakeId, status: OPEN, ...own };
    const rows = await this.database.use((prisma) =>
      prisma.proposal.findMany({ where, select: MARKS, orderBy: { id: 'asc' } }),
    );
    const seen: VisibleProposal[] = [];
    for (const row of rows) {
      const opened = this.withPart(await this.remade(row));
      if (opened) seen.push(opened);
    }
    return seen;
  }

  async closed({ skip, take }: { skip?: number; take: number }): Promise<{ heads: Proposal[]; total: number }> {
    const id = this.rights.user?.id;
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

  async one(id: number): Promise<VisibleProposal> {
    const where = { metalakeId: this.live.metalakeId, id };
    const row = await this.database.use((prisma) => prisma.proposal.findFirst({ where, omit: { changes: true } }));
    const opened = row && this.withPart(row.status === OPEN ? await this.remade(row) : { proposal: headOf(row) });
    if (opened) return opened;
    throw missing(id);
  }

  async reset(): Promise<Id[]> {
    const { metalakeId, state } = this.live;
    if (!state.fourEyes) return [];
    return (this.resetUsers ??= this.database.use((prisma) => recentlyReset(prisma, metalakeId, this.now)));
  }

  private withPart({ proposal, standing }: Omit<VisibleProposal, 'part'>): VisibleProposal | undefined {
    const part = roleIn(this.rights, proposal, standing);
    return part && { proposal, standing, part };
  }

  /** An open proposal, worked out once for all who ask, until the state changes or a date passes. */
  private async remade({ id, authorId, until }: Marks): Promise<Remade> {
    const reset = await this.reset();
    const { database, now } = this;
    const { state } = this.live;
    const known = remember(remade, state, () => new Map<string, Promise<Remade>>());
    const key = [id, authorId, (this.epoch ??= epochOf(state, now)), until && until.getTime() <= now, reset].join();
    const work = async (): Promise<Remade> => {
      const row = await database.use((prisma) => prisma.proposal.findUnique({ where: { id } }));
      if (!row) throw missing(id);
      await loadSqlParser();
      const [proposal, changes] = [headOf(row), JSON.parse(row.changes) as Change[]];
      return { proposal, standing: await runInSlices(statusOf(state, { ...proposal, changes, reset }, now)) };
    };
    return remember(known, key, () =>
      work().catch((error: unknown) => {
        known.delete(key);
        throw error;
      }),
    );
  }
}
