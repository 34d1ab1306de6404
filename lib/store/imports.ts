import { LIMITS } from '../model/limits';
import type { User } from '../model/state';
import type { ImportSummary } from '../sources/report';
import type { Database } from './database';
import type { Import as Row } from './generated/client';

/** The columns of JSON that can be long, and are read one at a time. */
const LISTS = { notes: true, gone: true, dropping: true } as const;
export type ImportList = keyof typeof LISTS;

type ImportRecord = { name: string; draftId?: number; summary: ImportSummary } & Record<ImportList, unknown>;

export interface StoredImport extends Omit<Row, ImportList | 'summary'> {
  readonly summary: ImportSummary;
  /** Absent if the import has no draft, or its draft was discarded. */
  readonly draft?: { id: number; appliedAs: number | null; steps: { message: string }[] };
}

/** The reports of the console's imports. */
export class Imports {
  constructor(private readonly database: Database) {}

  /** Answers with the report's id. Only each author's latest reports are kept. */
  add(metalakeId: number, author: User, { name, draftId, ...json }: ImportRecord): Promise<number> {
    const own = { metalakeId, authorId: author.id };
    const data = {
      ...{ ...own, name, draftId, author: author.name, at: new Date() },
      summary: JSON.stringify(json.summary),
      notes: JSON.stringify(json.notes),
      gone: JSON.stringify(json.gone),
      dropping: JSON.stringify(json.dropping),
    };
    return this.database.use(async ({ import: reports }) => {
      const select = { id: true };
      const { id } = await reports.create({ data, select });
      const old = await reports.findFirst({ where: own, select, orderBy: { id: 'desc' }, skip: LIMITS.keptImports });
      if (old) await reports.deleteMany({ where: { ...own, id: { lte: old.id } } });
      return id;
    });
  }

  /** All reports, the latest first, or the one with `id`. Each draft has only its steps with one of `messages`. */
  find(metalakeId: number, id: number | undefined, messages: string[]): Promise<StoredImport[]> {
    return this.database.use(async (prisma) => {
      const rows = await prisma.import.findMany({ where: { metalakeId, id }, omit: LISTS, orderBy: { id: 'desc' } });
      const steps = { where: { message: { in: messages } }, select: { message: true } };
      const drafts = await prisma.draft.findMany({
        where: { id: { in: rows.flatMap(({ draftId }) => draftId ?? []) } },
        select: { id: true, appliedAs: true, steps },
      });
      const byId = new Map(drafts.map((draft) => [draft.id, draft]));
      return rows.map((row) => ({ ...row, summary: JSON.parse(row.summary), draft: byId.get(row.draftId ?? 0) }));
    });
  }

  async list<T>(id: number, list: ImportList): Promise<T | null> {
    const select = { notes: list === 'notes', gone: list === 'gone', dropping: list === 'dropping' };
    const row = await this.database.use((prisma) => prisma.import.findUnique({ where: { id }, select }));
    return row && (JSON.parse(row[list]) as T);
  }

  async setDraft(id: number, draftId: number | null): Promise<void> {
    await this.database.use((prisma) => prisma.import.updateMany({ where: { id }, data: { draftId } }));
  }
}
