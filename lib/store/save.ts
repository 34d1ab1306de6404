import { isOneOf } from '../model/vocabulary';
import { preferIndexes, type Transaction } from './database';
import type { TableDiff } from './diff';
import { columnList, KEYS, REGISTRIES, type AnyRow, type Table } from './tables';

const BATCH_ROWS = 5000;

/** Rows travel as one JSON value, which is many times faster than `createMany`. `json` keeps the order of keys. */
const given = (table: Table): string => `json_populate_recordset(NULL::${table}, $1::json) AS given`;

function sameKey(table: Table): string {
  const key = ['metalakeId', ...KEYS[table]];
  return `(${columnList(key, `${table}.`)}) = (${columnList(key, 'given.')})`;
}

function updateSql(table: Table, assignments: string): string {
  return `UPDATE ${table} SET ${assignments} FROM ${given(table)} WHERE ${sameKey(table)}`;
}

/** Only names from `tables.ts` and `to-rows.ts` stand in the SQL. What users typed is in the parameter. */
export async function saveDiff(tx: Transaction, metalakeId: number, diff: readonly TableDiff[]): Promise<void> {
  const run = async (sql: string, rows: readonly AnyRow[]): Promise<void> => {
    for (let start = 0; start < rows.length; start += BATCH_ROWS) {
      const batch = rows.slice(start, start + BATCH_ROWS).map((row) => ({ metalakeId, ...row }));
      await tx.$executeRawUnsafe(sql, JSON.stringify(batch));
    }
  };

  await preferIndexes(tx);
  for (const { table, added, changed, unnamed } of diff) {
    // Uniqueness is checked row by row, so a name is first given up and then taken.
    if (isOneOf(REGISTRIES, table)) await run(updateSql(table, 'name = gen_random_uuid()'), unnamed);
    await run(`INSERT INTO ${table} SELECT * FROM ${given(table)}`, added);
    const values = Object.keys(changed[0] ?? {}).filter((column) => !isOneOf(KEYS[table], column));
    await run(updateSql(table, values.map((column) => `"${column}" = given."${column}"`).join(', ')), changed);
  }
  // Last, when nothing that stays refers to these rows any more: deleting cascades.
  for (const { table, removed } of diff.toReversed()) {
    await run(`DELETE FROM ${table} USING ${given(table)} WHERE ${sameKey(table)}`, removed);
  }
}
