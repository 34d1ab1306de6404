import type { DraftHead, DraftStep } from '../changes/draft';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import type { Id } from '../model/state';
import { Records, type Transaction } from './database';
import type { Draft as Row, Prisma } from './generated/client';
import { LOG_FORMAT } from './log';

const headOf = ({ id, name, author, authorId, version, updatedAt, appliedAs }: Row): DraftHead => ({
  ...{ id, name, author, version },
  authorId: authorId ?? undefined,
  updatedAt: updatedAt.getTime(),
  appliedAs: appliedAs ?? undefined,
});

const rowOf = (step: Omit<DraftStep, 'id'>): Prisma.DraftStepCreateWithoutDraftInput => ({
  ...step,
  format: LOG_FORMAT,
  changes: JSON.stringify(step.changes),
});

/** Raises the version that the caller saw, so that of two people who change a draft at once, the later is refused. */
export async function claim(tx: Transaction, { id, version }: DraftHead, appliedAs?: number): Promise<void> {
  const data = { version: version + 1, updatedAt: new Date(), appliedAs };
  const { count } = await tx.draft.updateMany({ where: { id, version, appliedAs: null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just changed or applied this draft. Look at it again.');
}

/** Drafts are no part of a state, so changing one makes no revision. */
export class Drafts extends Records {
  /** The drafts that have not been applied, of one author or of all, the latest first. */
  async list(metalakeId: number, authorId?: Id): Promise<(DraftHead & { steps: number })[]> {
    const rows = await this.prisma.draft.findMany({
      where: { metalakeId, authorId, appliedAs: null },
      orderBy: { updatedAt: 'desc' },
      include: { _count: { select: { steps: true } } },
    });
    return rows.map((row) => ({ ...headOf(row), steps: row._count.steps }));
  }

  async head(metalakeId: number, id: number): Promise<DraftHead | null> {
    const row = await this.prisma.draft.findFirst({ where: { metalakeId, id } });
    return row && headOf(row);
  }

  async withSteps(id: number): Promise<(DraftHead & { steps: DraftStep[] }) | null> {
    const query = { where: { id }, include: { steps: { orderBy: { id: 'asc' } } } } as const;
    const row = await this.database.transaction((tx) => tx.draft.findFirst(query), 'RepeatableRead');
    if (!row) return null;
    const steps = row.steps.map(({ id, author, message, changes }) => ({
      ...{ id, author, message },
      changes: JSON.parse(changes) as Change[],
    }));
    return { ...headOf(row), steps };
  }

  /** Answers with the draft's id. */
  async create(
    metalakeId: number,
    head: Pick<DraftHead, 'name' | 'author' | 'authorId'>,
    step?: Omit<DraftStep, 'id'>,
  ): Promise<number> {
    const data = { metalakeId, ...head, updatedAt: new Date(), version: 1, steps: { create: step && rowOf(step) } };
    return (await this.prisma.draft.create({ data })).id;
  }

  addStep(draft: DraftHead, step: Omit<DraftStep, 'id'>): Promise<void> {
    return this.change(draft, (tx) => tx.draftStep.create({ data: { draftId: draft.id, ...rowOf(step) } }));
  }

  removeStep(draft: DraftHead, id: number): Promise<void> {
    return this.change(draft, (tx) => tx.draftStep.deleteMany({ where: { draftId: draft.id, id } }));
  }

  delete(draft: DraftHead): Promise<void> {
    return this.change(draft, (tx) => tx.draft.delete({ where: { id: draft.id } }));
  }

  private async change(draft: DraftHead, work: (tx: Transaction) => Promise<unknown>): Promise<void> {
    await this.database.transaction((tx) => claim(tx, draft).then(() => work(tx)));
  }
}
