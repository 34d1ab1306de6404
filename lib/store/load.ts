import { loadSqlParser } from '../model/sql';
import { preferIndexes, type Snapshot, type Transaction } from './database';
import { type OwnFields, stateFromRows, type TableRows } from './from-rows';
import type { Metalake } from './generated/client';
import { columnList, KEYS, TABLES, type AnyRow, type Table } from './tables';

const PAGE_ROWS = 20_000;

/** Rows as a list of values for each field, which is several times quicker to write and to parse than a mapping each. */
type Page = Record<string, unknown[] | null>;

async function fieldsOf(tx: Transaction, table: Table): Promise<string[]> {
  const fields = await tx.$queryRaw<{ name: string }[]>`
    SELECT attname::text AS name FROM pg_attribute
    WHERE attrelid = ${table}::text::regclass AND attnum > 0 AND NOT attisdropped AND attname <> 'metalakeId'`;
  return fields.map(({ name }) => name);
}

/** In key order, a page at a time: the embedded database never gives back the memory of a large reply. */
async function readPages(tx: Transaction, metalakeId: number, table: Table): Promise<Page[]> {
  const key = columnList(KEYS[table]);
  const last = KEYS[table].map((_, index) => `$${index + 2}::int`).join(', ');
  const lists = (await fieldsOf(tx, table)).map((field) => `json_agg("${field}") AS "${field}"`).join(', ');
  const sql = `SELECT to_json(lists)::text AS json FROM (SELECT ${lists} FROM (
    SELECT * FROM ${table} WHERE "metalakeId" = $1 AND (${key}) > (${last}) ORDER BY ${key} LIMIT ${PAGE_ROWS}) AS page) AS lists`;
  const pages: Page[] = [];
  for (;;) {
    const after = KEYS[table].map((field) => pages.at(-1)?.[field]?.at(-1) ?? -1);
    const [reply] = await tx.$queryRawUnsafe<[{ json: string }]>(sql, metalakeId, ...after);
    const page: Page = JSON.parse(reply.json);
    pages.push(page);
    if (sizeOf(page) < PAGE_ROWS) return pages;
  }
}

const sizeOf = (page: Page): number => Object.values(page)[0]?.length ?? 0;

function* rowsIn(pages: readonly Page[]): Generator<AnyRow> {
  for (const page of pages) {
    const fields = Object.entries(page).map(([name, values]) => ({ name, values }));
    const blank = Object.fromEntries(fields.map(({ name }) => [name, undefined]));
    const given = fields.filter(({ values }) => values?.some((value) => value !== null));
    for (let at = 0, size = sizeOf(page); at < size; at++) {
      const row: Record<string, unknown> = { ...blank };
      for (const { name, values } of given) row[name] = values?.[at] ?? undefined;
      yield row;
    }
  }
}

/** What of a state is in the metalake's own row. */
export const ownFieldsOf = ({ name, comment, fourEyes, gravitino }: Metalake): OwnFields => ({
  name,
  comment: comment ?? undefined,
  fourEyes: fourEyes || undefined,
  gravitino: gravitino ?? undefined,
});

/** Reads a whole metalake from its rows. The transaction must see one revision throughout. */
export async function loadSnapshot(tx: Transaction, metalakeId: number): Promise<Snapshot | undefined> {
  const metalake = await tx.metalake.findUnique({ where: { id: metalakeId } });
  if (!metalake) return undefined;
  await Promise.all([preferIndexes(tx), loadSqlParser()]);
  const rows: Partial<Record<Table, Iterable<AnyRow>>> = {};
  for (const table of TABLES) {
    const read = rowsIn(await readPages(tx, metalakeId, table));
    rows[table] = table === 'columns' ? read : [...read];
  }
  const state = stateFromRows({ ...ownFieldsOf(metalake), nextId: metalake.nextId }, rows as TableRows);
  return { metalakeId, revision: metalake.revision, state };
}
