import { lacking, needOn } from '../changes';
import { changesDraft, seesDraft } from '../changes/draft';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import { countNotes } from '../model/import-notes';
import { LIMITS } from '../model/limits';
import type { SheetMapping } from '../model/sheet-mapping';
import type { ImportChoices, ImportHead, ImportReport, ImportsSeen, ImportSummary } from '../sources/report';
import type { Count, Counted, SyncResult } from '../sources/sync/result';
import { type Actor, notAMember, rightsIn, userOf } from './actor';
import type { Database, Snapshot } from './database';
import type { Store } from './store';

/** What a person can choose to do beside an import: drop what has gone, lift restrictions, or both. */
type Extra = 'drop' | 'lift' | 'both';

export interface NewImport {
  readonly name: string;
  readonly report: ImportReport;
  readonly mapping?: SheetMapping;
  readonly changes: readonly Change[];
  /** What each choice would add to `changes`. One that is absent would add nothing. */
  readonly extras: Partial<Record<Extra, Pick<SyncResult, 'changes' | 'counts'>>>;
}

/** The messages by which the step of each choice is known in a draft. */
const STEPS: Readonly<Record<Extra, string>> = {
  drop: 'Drop what has gone from the source',
  lift: 'Lift restrictions',
  both: 'Drop what has gone from the source, and lift restrictions',
};

const extraOf = (message?: string | null): Extra | undefined =>
  (Object.keys(STEPS) as Extra[]).find((extra) => STEPS[extra] === message);

const LISTS = { notes: true, gone: true, dropping: true } as const;

const missing = (): Refusal =>
  new Refusal('missing', `There is no such import. Each person's latest ${LIMITS.keptImports} are kept.`);

function summaryOf({ report: { sources, counts, notes, gone }, mapping = [], extras }: NewImport): ImportSummary {
  return {
    sources,
    counts,
    mapping,
    dropped: extras.drop?.counts,
    lifted: extras.lift?.counts,
    droppedAndLifted: extras.both?.counts,
    notes: countNotes(notes),
    gone: gone.length,
    droppable: gone.filter(({ keptBecause }) => keptBecause === undefined).length,
    restricted: gone.filter(({ isRestricted }) => isRestricted).length,
  };
}

function withRemoved(summary: ImportSummary, extra: Extra): ImportSummary {
  const counts = { ...summary.counts };
  const more = { drop: summary.dropped, lift: summary.lifted, both: summary.droppedAndLifted }[extra];
  for (const [what, { removed }] of Object.entries(more ?? {}) as [Counted, Count][])
    counts[what] = { ...counts[what], removed: counts[what].removed + removed };
  return { ...summary, counts };
}

/** An import in the console is a draft, and a report that is kept beside it. */
export class Imports {
  constructor(
    private readonly database: Database,
    private readonly store: Store,
  ) {}

  /** Answers with its id. An import that the actor lacks a privilege for leaves nothing behind. */
  async create(actor: Actor, live: Snapshot, made: NewImport): Promise<number> {
    const { name, report, changes, extras } = made;
    const user = userOf(actor, live);
    if (!user) throw notAMember(live.state.name);
    const step = { message: name, changes };
    const draftId = changes.length > 0 ? await this.store.drafts.create(actor, live, name, step) : undefined;
    const own = { metalakeId: live.metalakeId, authorId: user.id };
    const data = {
      ...own,
      name,
      draftId,
      author: user.name,
      at: new Date(),
      summary: JSON.stringify(summaryOf(made)),
      notes: JSON.stringify(report.notes),
      gone: JSON.stringify(report.gone),
      dropping: JSON.stringify({ drop: extras.drop?.changes, lift: extras.lift?.changes, both: extras.both?.changes }),
    };
    return this.database.use(async (prisma) => {
      const select = { id: true };
      const { id } = await prisma.import.create({ data, select });
      const old = await prisma.import.findFirst({
        where: own,
        select,
        orderBy: { id: 'desc' },
        skip: LIMITS.keptImports,
      });
      if (old) await prisma.import.deleteMany({ where: { ...own, id: { lte: old.id } } });
      return id;
    });
  }

  /** Gives the import's draft the one step that drops what has gone or lifts restrictions, or takes it out again. */
  async choose(actor: Actor, live: Snapshot, id: number, { drops, lifts }: ImportChoices): Promise<void> {
    const { drafts } = this.store;
    const head = await this.one(actor, live, id);
    if (!head.mayChange) throw lacking("change someone else's import", needOn(live.state, 'OWNER'));
    if (head.status === 'applied' || head.status === 'discarded')
      throw new Refusal('stale', `This import has been ${head.status}. Import the source again.`);
    if (head.drops === drops && head.lifts === lifts) return;
    const extra = drops && lifts ? 'both' : drops ? 'drop' : lifts ? 'lift' : undefined;
    const stored = await this.stored<Change[] | Partial<Record<Extra, Change[]>>>(id, 'dropping');
    // A stored import may hold a bare list, which is the changes that drop.
    const changes = extra && (Array.isArray(stored) ? { drop: stored } : stored)[extra];
    if (extra && !changes?.length) throw new Refusal('invalid', 'That would change nothing in this import.');
    const link = (draftId: number | null): Promise<unknown> =>
      this.database.use((prisma) => prisma.import.updateMany({ where: { id }, data: { draftId } }));

    let draftId = head.draft;
    const steps = draftId === undefined ? [] : (await drafts.open(actor, live, draftId)).steps;
    const old = steps.find(({ message }) => extraOf(message));
    if (draftId !== undefined && old && steps.length > 1) await drafts.removeStep(actor, live, draftId, old.id);
    else if (draftId !== undefined && old) {
      await drafts.discard(actor, live, draftId);
      await link(null);
      draftId = undefined;
    }
    if (!extra || !changes) return;
    const step = { message: STEPS[extra], changes };
    if (draftId !== undefined) await drafts.addStep(actor, live, draftId, step);
    else await link(await drafts.create(actor, live, head.name, step));
  }

  seenBy(actor: Actor, live: Snapshot): ImportsSeen {
    const one = (id: number): Promise<ImportHead> => this.one(actor, live, id);
    return {
      one,
      list: () => this.heads(actor, live),
      notes: (id) => one(id).then(() => this.stored(id, 'notes')),
      gone: (id) => one(id).then(() => this.stored(id, 'gone')),
    };
  }

  /** One that the actor may not see is refused as one that does not exist. */
  private async one(actor: Actor, live: Snapshot, id: number): Promise<ImportHead> {
    const [head] = await this.heads(actor, live, id);
    if (!head) throw missing();
    return head;
  }

  private async stored<T>(id: number, list: keyof typeof LISTS): Promise<T> {
    const select = { notes: list === 'notes', gone: list === 'gone', dropping: list === 'dropping' };
    const row = await this.database.use((prisma) => prisma.import.findUnique({ where: { id }, select }));
    if (!row) throw missing();
    return JSON.parse(row[list]) as T;
  }

  private heads(actor: Actor, live: Snapshot, id?: number): Promise<ImportHead[]> {
    const rights = rightsIn(actor, live);
    const where = { metalakeId: live.metalakeId, id };
    return this.database.use(async (prisma) => {
      const all = await prisma.import.findMany({ where, omit: LISTS, orderBy: { id: 'desc' } });
      const rows = all.filter((row) => seesDraft(rights, row));
      const drafts = await prisma.draft.findMany({
        where: { id: { in: rows.flatMap(({ draftId }) => draftId ?? []) } },
        select: {
          id: true,
          appliedAs: true,
          steps: { where: { message: { in: Object.values(STEPS) } }, select: { message: true } },
        },
      });
      const draftsById = new Map(drafts.map((draft) => [draft.id, draft]));
      return rows.map((row): ImportHead => {
        const draft = draftsById.get(row.draftId ?? 0);
        const appliedAs = draft?.appliedAs ?? undefined;
        const [summary, extra] = [JSON.parse(row.summary) as ImportSummary, extraOf(draft?.steps[0]?.message)];
        return {
          id: row.id,
          name: row.name,
          author: row.author,
          at: row.at.getTime(),
          summary: extra ? withRemoved(summary, extra) : summary,
          status: row.draftId === null ? 'unchanged' : !draft ? 'discarded' : appliedAs ? 'applied' : 'draft',
          draft: draft?.id,
          appliedAs,
          drops: extra === 'drop' || extra === 'both',
          lifts: extra === 'lift' || extra === 'both',
          mayChange: changesDraft(rights, row),
        };
      });
    });
  }
}
