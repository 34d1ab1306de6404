import type { DraftHead, DraftStep } from '../changes/draft';
import type { Participant } from '../changes/proposals';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import type { Id } from '../model/state';
import { Records, type Transaction } from './database';
import type { Draft as Row, Prisma } from './generated/client';
import { LOG_FORMAT } from './log';
import { closing, OPEN } from './proposals/closing';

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

export type DraftVersion = Pick<DraftHead, 'id' | 'version'>;

/** Locks a draft until the transaction ends. Of two people who act on one version of it at once, the later is refused. */
export async function lockDraft(
  tx: Transaction,
  { id, version }: DraftVersion,
  data: Partial<Row> = { version },
): Promise<void> {
  const { count } = await tx.draft.updateMany({ where: { id, version, appliedAs: null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just changed or applied this draft. Look at it again.');
}

interface Claim {
  readonly by: Participant;
  /** What is done to the draft, or the revision that it becomes. */
  readonly as: 'edited' | 'discarded' | number;
  /** The proposal whose approval applies it. */
  readonly approved?: number;
}

/** Raises a draft's version. A proposal holds a copy of the draft's steps, so one that still waits is withdrawn. */
export async function claim(tx: Transaction, draft: DraftVersion, { by, as, approved }: Claim): Promise<void> {
  const appliedAs = typeof as === 'number' ? as : undefined;
  await lockDraft(tx, draft, { version: draft.version + 1, updatedAt: new Date(), appliedAs });
  await tx.proposal.updateMany({
    where: { status: OPEN, draftId: draft.id, id: { not: approved } },
    data: closing('withdrawn', by, `Its draft was ${appliedAs ? `applied as revision ${appliedAs}` : as}.`),
  });
}

export interface ListedDraft extends DraftHead {
  readonly steps: number;
  /** The proposal as which it waits for approval. */
  readonly proposal?: number;
}

/** Drafts are no part of a state, so changing one makes no revision. */
export class Drafts extends Records {
  /** The drafts that have not been applied, of one author or of all, the latest first. */
  async list(metalakeId: number, authorId?: Id): Promise<ListedDraft[]> {
    const rows = await this.prisma.draft.findMany({
      where: { metalakeId, authorId, appliedAs: null },
      orderBy: { updatedAt: 'desc' },
      include: { _count: { select: { steps: true } } },
    });
    if (rows.length === 0) return [];
    const where = { metalakeId, status: OPEN, draftId: { not: null } };
    const sent = await this.prisma.proposal.findMany({ where, select: { id: true, draftId: true } });
    const proposals = new Map(sent.map(({ id, draftId }) => [draftId, id]));
    return rows.map((row) => ({ ...headOf(row), steps: row._count.steps, proposal: proposals.get(row.id) }));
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

  addStep(draft: DraftHead, by: Participant, step: Omit<DraftStep, 'id'>): Promise<void> {
    const data = { draftId: draft.id, ...rowOf(step) };
    return this.change(draft, { by, as: 'edited' }, (tx) => tx.draftStep.create({ data }));
  }

  removeStep(draft: DraftHead, by: Participant, id: number): Promise<void> {
    const where = { draftId: draft.id, id };
    return this.change(draft, { by, as: 'edited' }, (tx) => tx.draftStep.deleteMany({ where }));
  }

  delete(draft: DraftHead, by: Participant): Promise<void> {
    return this.change(draft, { by, as: 'discarded' }, (tx) => tx.draft.delete({ where: { id: draft.id } }));
  }

  private async change(draft: DraftHead, how: Claim, work: (tx: Transaction) => Promise<unknown>): Promise<void> {
    await this.database.transaction((tx) => claim(tx, draft, how).then(() => work(tx)));
  }
}
