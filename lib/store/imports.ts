import { lacking, needOn } from '../changes';
import { changesDraft, seesDraft } from '../changes/draft';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { SheetMapping } from '../model/sheet-mapping';
import type { Note } from '../sources/inventory';
import type { ImportHead, ImportReport, ImportsSeen, ImportSummary } from '../sources/report';
import type { Count, Counted } from '../sources/sync/result';
import { type Actor, notAMember, rightsIn, userOf } from './actor';
import type { Database, Snapshot } from './database';
import type { Store } from './store';

export interface NewImport {
  readonly name: string;
  readonly report: ImportReport;
  readonly mapping?: SheetMapping;
  readonly changes: readonly Change[];
  /** What, after `changes`, would drop all that has gone. */
  readonly dropping: readonly Change[];
  /** The counts of `dropping`. */
  readonly dropped?: ImportReport['counts'];
}

/** The message by which a draft's dropping step is known. */
const DROP = 'Drop what has gone from the source';

const LISTS = { notes: true, gone: true, dropping: true } as const;

const missing = (): Refusal =>
  new Refusal('missing', `There is no such import. Each person's latest ${LIMITS.keptImports} are kept.`);

function summaryOf({ report: { sources, counts, notes, gone }, mapping = [], dropped }: NewImport): ImportSummary {
  const count = (kind: Note['kind']): number => notes.filter((note) => note.kind === kind).length;
  return {
    sources,
    counts,
    mapping,
    dropped,
    notes: { skipped: count('skipped'), warning: count('warning'), matched: count('matched') },
    gone: gone.length,
    droppable: gone.filter(({ keptBecause }) => keptBecause === undefined).length,
  };
}

function withDropped(summary: ImportSummary): ImportSummary {
  const counts = { ...summary.counts };
  for (const [what, { removed }] of Object.entries(summary.dropped ?? {}) as [Counted, Count][])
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
    const { name, report, changes, dropping } = made;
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
      dropping: JSON.stringify(dropping),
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

  /** Adds the step that drops what has gone to the import's draft, or takes it out again. */
  async setDropping(actor: Actor, live: Snapshot, id: number, drops: boolean): Promise<void> {
    const { drafts } = this.store;
    const head = await this.one(actor, live, id);
    if (!head.mayChange) throw lacking("change someone else's import", needOn(live.state, 'OWNER'));
    if (head.status === 'applied' || head.status === 'discarded')
      throw new Refusal('stale', `This import has been ${head.status}. Import the source again.`);
    if (head.drops === drops) return;
    const link = (draftId: number | null): Promise<unknown> =>
      this.database.use((prisma) => prisma.import.updateMany({ where: { id }, data: { draftId } }));

    if (drops) {
      const step = { message: DROP, changes: await this.list<Change>(id, 'dropping') };
      if (head.draft !== undefined) await drafts.addStep(actor, live, head.draft, step);
      else await link(await drafts.create(actor, live, head.name, step));
      return;
    }
    const draft = await drafts.open(actor, live, head.draft!);
    const step = draft.steps.find(({ message }) => message === DROP);
    if (draft.steps.length > 1) return step && drafts.removeStep(actor, live, draft.id, step.id);
    await drafts.discard(actor, live, draft.id);
    await link(null);
  }

  seenBy(actor: Actor, live: Snapshot): ImportsSeen {
    const one = (id: number): Promise<ImportHead> => this.one(actor, live, id);
    return {
      one,
      list: () => this.heads(actor, live),
      notes: (id) => one(id).then(() => this.list(id, 'notes')),
      gone: (id) => one(id).then(() => this.list(id, 'gone')),
    };
  }

  /** One that the actor may not see is refused as one that does not exist. */
  private async one(actor: Actor, live: Snapshot, id: number): Promise<ImportHead> {
    const [head] = await this.heads(actor, live, id);
    if (!head) throw missing();
    return head;
  }

  private async list<T>(id: number, list: keyof typeof LISTS): Promise<T[]> {
    const select = { notes: list === 'notes', gone: list === 'gone', dropping: list === 'dropping' };
    const row = await this.database.use((prisma) => prisma.import.findUnique({ where: { id }, select }));
    if (!row) throw missing();
    return JSON.parse(row[list]) as T[];
  }

  private heads(actor: Actor, live: Snapshot, id?: number): Promise<ImportHead[]> {
    const rights = rightsIn(actor, live);
    const where = { metalakeId: live.metalakeId, id };
    return this.database.use(async (prisma) => {
      const all = await prisma.import.findMany({ where, omit: LISTS, orderBy: { id: 'desc' } });
      const rows = all.filter((row) => seesDraft(rights, row));
      const drafts = await prisma.draft.findMany({
        where: { id: { in: rows.flatMap(({ draftId }) => draftId ?? []) } },
        select: { id: true, appliedAs: true, steps: { where: { message: DROP }, select: { id: true } } },
      });
      const draftsById = new Map(drafts.map((draft) => [draft.id, draft]));
      return rows.map((row): ImportHead => {
        const draft = draftsById.get(row.draftId ?? 0);
        const appliedAs = draft?.appliedAs ?? undefined;
        const [summary, drops] = [JSON.parse(row.summary) as ImportSummary, Boolean(draft?.steps.length)];
        return {
          id: row.id,
          name: row.name,
          author: row.author,
          at: row.at.getTime(),
          summary: drops ? withDropped(summary) : summary,
          status: row.draftId === null ? 'unchanged' : !draft ? 'discarded' : appliedAs ? 'applied' : 'draft',
          draft: draft?.id,
          appliedAs,
          drops,
          mayChange: changesDraft(rights, row),
        };
      });
    });
  }
}
