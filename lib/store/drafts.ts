import { apply, lacking, loadSqlParser, needOn, requirePrivileges } from '../changes';
import { changesDraft, type Draft, type DraftHead, rebase, seesDraft } from '../changes/draft';
import { runInSlices } from '../changes/slices';
import type { Change } from '../model/change';
import { parseOrRefuse } from '../model/definitions';
import { name as validName, text } from '../model/definitions/fields';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { State } from '../model/state';
import { type Actor, callerOf, rightsIn, userOf } from './actor';
import { approvalWanted } from './commit';
import type { Database, Snapshot, Transaction } from './database';
import { LOG_FORMAT } from './log';

export interface NewStep {
  readonly message: string;
  readonly changes: readonly Change[];
}

const rebased = new WeakMap<State, Map<number, Draft>>();

const GONE = 'There is no such draft. It may have been discarded.';

const headOf = (
  row: Pick<DraftHead, 'id' | 'name' | 'author' | 'version'> & {
    authorId: number | null;
    updatedAt: Date;
    appliedAs: number | null;
  },
): DraftHead => ({
  id: row.id,
  name: row.name,
  author: row.author,
  authorId: row.authorId ?? undefined,
  version: row.version,
  updatedAt: row.updatedAt.getTime(),
  appliedAs: row.appliedAs ?? undefined,
});

async function stepOnto(onto: State, changes: readonly Change[]): Promise<State> {
  await loadSqlParser();
  return apply(onto, changes);
}

/** The first check, by the actor's rights in the live state, on all that the draft would do. */
async function requireStep(actor: Actor, live: Snapshot, after: State, changes: readonly Change[]): Promise<void> {
  const attempt = { before: live.state, after, changes, at: Date.now(), actor: callerOf(actor, live) };
  await runInSlices(requirePrivileges(attempt));
}

/** Claims the version that the caller saw, so that of two who change a draft at once, one is told. */
export async function claim(tx: Transaction, { id, version }: DraftHead, appliedAs?: number): Promise<void> {
  const data = { version: version + 1, updatedAt: new Date(), appliedAs };
  const { count } = await tx.draft.updateMany({ where: { id, version, appliedAs: null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just changed or applied this draft. Look at it again.');
}

/** Drafts are no part of a state, so changing one makes no revision. */
export class Drafts {
  constructor(private readonly database: Database) {}

  /** Those not applied yet that the actor may see, the latest first. */
  async list(actor: Actor, live: Snapshot): Promise<(DraftHead & { steps: number })[]> {
    const { seesEveryone, user } = rightsIn(actor, live);
    if (!user) return [];
    const rows = await this.database.use((prisma) =>
      prisma.draft.findMany({
        where: { metalakeId: live.metalakeId, appliedAs: null, authorId: seesEveryone ? undefined : user.id },
        orderBy: { updatedAt: 'desc' },
        include: { _count: { select: { steps: true } } },
      }),
    );
    return rows.map((row) => ({ ...headOf(row), steps: row._count.steps }));
  }

  /** One that the actor may not see is refused as one that does not exist. */
  async open(actor: Actor, live: Snapshot, id: number): Promise<Draft> {
    const { metalakeId, state } = live;
    const where = { metalakeId, id };
    const head = await this.database.use((prisma) => prisma.draft.findFirst({ where }));
    if (!head || !seesDraft(rightsIn(actor, live), headOf(head))) throw new Refusal('missing', GONE);
    const known = rebased.get(state)?.get(id);
    if (known?.version === head.version) return known;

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
    await requireStep(actor, live, live.state, []);
    const { id: authorId, name: author = actor.name } = userOf(actor, live) ?? {};
    const data = {
      metalakeId,
      name: parseOrRefuse(validName, name).trim(),
      author,
      authorId,
      updatedAt: new Date(),
      version: 1,
    };
    const first = step && (await this.checked(actor, live, live.state, step));
    return this.database.use(async (prisma) => {
      if ((await prisma.draft.count({ where: { metalakeId, authorId, appliedAs: null } })) >= LIMITS.openDrafts) {
        throw new Refusal(
          'invalid',
          `One person can have ${LIMITS.openDrafts} open drafts. Apply or discard one first.`,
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

  /** The state that one more step would give, and why the draft could then only be proposed. */
  async preview(
    actor: Actor,
    live: Snapshot,
    onto: State,
    changes: readonly Change[],
  ): Promise<{ after: State; refusal?: Refusal }> {
    const after = await stepOnto(onto, changes);
    return { after, refusal: await approvalWanted({ actor, before: live, after, changes }) };
  }

  async openForChange(actor: Actor, live: Snapshot, id: number): Promise<Draft> {
    const draft = await this.open(actor, live, id);
    if (!changesDraft(rightsIn(actor, live), draft))
      throw lacking("change someone else's draft", needOn(live.state, 'OWNER'));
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
    const after = await stepOnto(onto, step.changes).catch((error: unknown) => {
      if (onto === live.state || !isRefusal(error) || error.kind !== 'stale') throw error;
      throw new Refusal('stale', 'In the draft this is not as you opened it. Show the draft, and make the edit there.');
    });
    await requireStep(actor, live, after, step.changes);
    if (after === onto) throw new Refusal('invalid', 'This changes nothing, so there is nothing to put in a draft.');
    return {
      format: LOG_FORMAT,
      author: userOf(actor, live)?.name ?? actor.name,
      message: parseOrRefuse(text, step.message),
      changes: JSON.stringify(step.changes),
    };
  }
}
