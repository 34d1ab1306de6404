import { preferIndexes, type Snapshot, type Transaction } from './database';
import { stateFromRows, type TableRows } from './from-rows';
import { columnList, KEYS, TABLES, type AnyRow, type Table } from './tables';

const PAGE_ROWS = 20_000;

/** In key order, a page at a time: the embedded database never gives back the memory of a large reply. */
async function readTable(tx: Transaction, metalakeId: number, table: Table): Promise<AnyRow[]> {
  const key = columnList(KEYS[table]);
  const last = KEYS[table].map((_, index) => `$${index + 2}::int`).join(', ');
  const sql = `SELECT json_agg(page ORDER BY ${key})::text AS json FROM (
    SELECT * FROM ${table} WHERE "metalakeId" = $1 AND (${key}) > (${last}) ORDER BY ${key} LIMIT ${PAGE_ROWS}) AS page`;
  const rows: AnyRow[] = [];
  for (;;) {
    const after = KEYS[table].map((column) => rows.at(-1)?.[column] ?? -1);
    const [reply] = await tx.$queryRawUnsafe<{ json: string | null }[]>(sql, metalakeId, ...after);
    const page: Record<string, unknown>[] = JSON.parse(reply?.json ?? '[]');
    for (const row of page) {
      for (const column in row) row[column] ??= undefined;
      rows.push(row);
    }
    if (page.length < PAGE_ROWS) return rows;
  }
}

/** Reads a whole metalake from its rows. The transaction must see one revision throughout. */
export async function loadSnapshot(tx: Transaction, metalakeId: number): Promise<Snapshot | undefined> {
  const metalake = await tx.metalake.findUnique({ where: { id: metalakeId } });
  if (!metalake) return undefined;
  await preferIndexes(tx);
  const rows: Partial<Record<Table, readonly AnyRow[]>> = {};
  for (const table of TABLES) rows[table] = await readTable(tx, metalakeId, table);
  const { name, comment, fourEyes, gravitino, nextId, revision } = metalake;
  const head = {
    name,
    comment: comment ?? undefined,
    fourEyes: fourEyes || undefined,
    gravitino: gravitino ?? undefined,
    nextId,
  };
  const state = stateFromRows(head, rows as TableRows);
  return { metalakeId, revision, state };
}
