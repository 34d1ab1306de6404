import { LIMITS } from '../model/limits';
import type { User } from '../model/state';
import type { ImportSummary } from '../sources/report';
import { Records } from './database';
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
export class Imports extends Records {
  /** Answers with the report's id. Only each author's latest reports are kept. */
  async add(metalakeId: number, author: User, { name, draftId, ...json }: ImportRecord): Promise<number> {
    const own = { metalakeId, authorId: author.id };
    const data = {
      ...{ ...own, name, draftId, author: author.name, at: new Date() },
      summary: JSON.stringify(json.summary),
      notes: JSON.stringify(json.notes),
      gone: JSON.stringify(json.gone),
      dropping: JSON.stringify(json.dropping),
    };
    const [reports, select] = [this.prisma.import, { id: true }];
    const { id } = await reports.create({ data, select });
    const old = await reports.findFirst({ where: own, select, orderBy: { id: 'desc' }, skip: LIMITS.keptImports });
    if (old) await reports.deleteMany({ where: { ...own, id: { lte: old.id } } });
    return id;
  }

  /** All reports, the latest first, or the one with `id`. Each draft has only its steps with one of `messages`. */
  async find(metalakeId: number, id: number | undefined, messages: string[]): Promise<StoredImport[]> {
    const rows = await this.prisma.import.findMany({ where: { metalakeId, id }, omit: LISTS, orderBy: { id: 'desc' } });
    const steps = { where: { message: { in: messages } }, select: { message: true } };
    const drafts = await this.prisma.draft.findMany({
      where: { id: { in: rows.flatMap(({ draftId }) => draftId ?? []) } },
      select: { id: true, appliedAs: true, steps },
    });
    const byId = new Map(drafts.map((draft) => [draft.id, draft]));
    return rows.map((row) => ({ ...row, summary: JSON.parse(row.summary), draft: byId.get(row.draftId ?? 0) }));
  }

  async list<T>(id: number, list: ImportList): Promise<T | null> {
    const select = { notes: list === 'notes', gone: list === 'gone', dropping: list === 'dropping' };
    const row = await this.prisma.import.findUnique({ where: { id }, select });
    return row && (JSON.parse(row[list]) as T);
  }

  async setDraft(id: number, draftId: number | null): Promise<void> {
    await this.prisma.import.updateMany({ where: { id }, data: { draftId } });
  }
}
