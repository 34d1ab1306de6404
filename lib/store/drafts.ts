import { apply, isMetalakeOwner, loadSqlParser, requireOwners } from '../changes';
import { type Draft, type DraftHead, rebase } from '../changes/draft';
import type { Change } from '../model/change';
import { parseOrRefuse } from '../model/definitions';
import { name as validName, text } from '../model/definitions/fields';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { State } from '../model/state';
import { type Actor, userOf } from './actor';
import type { Database, Snapshot, Transaction } from './database';
import { LOG_FORMAT } from './log';

export interface NewStep {
  readonly message: string;
  readonly changes: readonly Change[];
}

const rebased = new WeakMap<State, Map<number, Draft>>();

const GONE = 'There is no such draft. It may have been discarded.';

const headOf = (
  row: Omit<DraftHead, 'updatedAt' | 'appliedAs'> & { updatedAt: Date; appliedAs: number | null },
): DraftHead => ({
  id: row.id,
  name: row.name,
  author: row.author,
  version: row.version,
  updatedAt: row.updatedAt.getTime(),
  appliedAs: row.appliedAs ?? undefined,
});

/** Whoever could make a write may put it in a draft. Answers with their name. */
function authorOf(actor: Actor, live: Snapshot, after = live.state): string {
  const user = userOf(actor, live);
  if (!isMetalakeOwner(live.state, user?.id))
    throw new Refusal('forbidden', 'Only an OWNER of the metalake can keep drafts.');
  requireOwners(after);
  return user?.name ?? actor.name;
}

/** Claims the version that the caller saw, so that of two who change a draft at once, one is told. */
export async function claim(tx: Transaction, { id, version }: DraftHead, appliedAs?: number): Promise<void> {
  const data = { version: version + 1, updatedAt: new Date(), appliedAs };
  const { count } = await tx.draft.updateMany({ where: { id, version, appliedAs: null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just changed or applied this draft. Look at it again.');
}

/** Drafts are no part of a state, so changing one makes no revision. Reading them is the caller's to allow. */
export class Drafts {
  constructor(private readonly database: Database) {}

  /** Those not applied yet, the latest first. */
  async list({ metalakeId }: Snapshot): Promise<(DraftHead & { steps: number })[]> {
    const rows = await this.database.use((prisma) =>
      prisma.draft.findMany({
        where: { metalakeId, appliedAs: null },
        orderBy: { updatedAt: 'desc' },
        include: { _count: { select: { steps: true } } },
      }),
    );
    return rows.map((row) => ({ ...headOf(row), steps: row._count.steps }));
  }

  async open({ metalakeId, state }: Snapshot, id: number): Promise<Draft> {
    const where = { metalakeId, id };
    const head = await this.database.use((prisma) => prisma.draft.findFirst({ where, select: { version: true } }));
    const known = rebased.get(state)?.get(id);
    if (head && known?.version === head.version) return known;

    const row = await this.database.use((prisma) =>
      prisma.$transaction((tx) => tx.draft.findFirst({ where, include: { steps: { orderBy: { id: 'asc' } } } }), {
        isolationLevel: 'RepeatableRead',
      }),
    );
    if (!row) throw new Refusal('missing', GONE);
    const steps = row.steps.map(({ id, author, message, changes }) => ({
      id,
      author,
      message,
      changes: JSON.parse(changes) as Change[],
    }));
    await loadSqlParser();
    const draft = { ...headOf(row), steps, ...rebase(state, row.appliedAs === null ? steps : []) };
    rebased.set(state, (rebased.get(state) ?? new Map<number, Draft>()).set(id, draft));
    return draft;
  }

  /** Answers with its id. A first step that does not fit leaves no draft behind. */
  async create(actor: Actor, live: Snapshot, name: string, step?: NewStep): Promise<number> {
    const { metalakeId } = live;
    const author = authorOf(actor, live);
    const data = { metalakeId, name: parseOrRefuse(validName, name).trim(), author, updatedAt: new Date(), version: 1 };
    const first = step && (await this.checked(actor, live, live.state, step));
    return this.database.use(async (prisma) => {
      if ((await prisma.draft.count({ where: { metalakeId, appliedAs: null } })) >= LIMITS.openDrafts) {
        throw new Refusal(
          'invalid',
          `A metalake can have ${LIMITS.openDrafts} open drafts. Apply or discard one first.`,
        );
      }
      return (await prisma.draft.create({ data: { ...data, steps: { create: first } } })).id;
    });
  }

  async addStep(actor: Actor, live: Snapshot, id: number, step: NewStep): Promise<void> {
    const draft = await this.openForChange(actor, live, id);
    if (draft.steps.length >= LIMITS.draftSteps)
      throw new Refusal('invalid', `A draft can have ${LIMITS.draftSteps} steps. Apply it, and start another.`);
    const data = { draftId: id, ...(await this.checked(actor, live, draft.state, step)) };
    await this.change(draft, (tx) => tx.draftStep.create({ data }));
  }

  async removeStep(actor: Actor, live: Snapshot, id: number, step: number): Promise<void> {
    await this.change(await this.openForChange(actor, live, id), (tx) =>
      tx.draftStep.deleteMany({ where: { draftId: id, id: step } }),
    );
  }

  async discard(actor: Actor, live: Snapshot, id: number): Promise<void> {
    await this.change(await this.openForChange(actor, live, id), (tx) => tx.draft.delete({ where: { id } }));
  }

  /** The state that one more step would give. */
  async preview(actor: Actor, live: Snapshot, onto: State, changes: readonly Change[]): Promise<State> {
    await loadSqlParser();
    const after = apply(onto, changes);
    authorOf(actor, live, after);
    return after;
  }

  async openForChange(actor: Actor, live: Snapshot, id: number): Promise<Draft> {
    authorOf(actor, live);
    const draft = await this.open(live, id);
    if (draft.appliedAs === undefined) return draft;
    throw new Refusal('stale', `The draft "${draft.name}" has been applied already, as revision ${draft.appliedAs}.`);
  }

  private async change(draft: Draft, work: (tx: Transaction) => Promise<unknown>): Promise<void> {
    await this.database.use((prisma) => prisma.$transaction(async (tx) => claim(tx, draft).then(() => work(tx))));
  }

  private async checked(
    actor: Actor,
    live: Snapshot,
    onto: State,
    step: NewStep,
  ): Promise<{ format: number; author: string; message: string; changes: string }> {
    const after = await this.preview(actor, live, onto, step.changes).catch((error: unknown) => {
      if (onto === live.state || !isRefusal(error) || error.kind !== 'stale') throw error;
      throw new Refusal('stale', 'In the draft this is not as you opened it. Show the draft, and make the edit there.');
    });
    const author = authorOf(actor, live);
    if (after === onto) throw new Refusal('invalid', 'This changes nothing, so there is nothing to put in a draft.');
    return {
      format: LOG_FORMAT,
      author,
      message: parseOrRefuse(text, step.message),
      changes: JSON.stringify(step.changes),
    };
  }
}
