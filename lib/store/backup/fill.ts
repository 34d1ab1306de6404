import { type ClientBase, escapeIdentifier as quoted } from 'pg';
import { isEqual, quote } from '../../model/values';
import type { StoredTable } from './catalog';
import { damaged, type Page, readBackup } from './format';

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[]) ORDER BY oid`;

async function insert(client: ClientBase, { name, columns }: StoredTable, page: Page): Promise<void> {
  const values = columns.map(({ name, type }) => `${quoted(name)}::${type}`).join(', ');
  const lists = columns.map((_, at) => `$${at + 1}::text[]`).join(', ');
  const names = columns.map(({ name }) => quoted(name)).join(', ');
  await client.query(
    `INSERT INTO ${quoted(name)} SELECT ${values} FROM unnest(${lists}) AS given (${names})`,
    columns.map((_, at) => page.map((row) => row[at])),
  );
}

/** Puts a backup's rows into empty tables. Names in the SQL are the database's own: the file gives only values. */
export async function fill(client: ClientBase, tables: readonly StoredTable[], file: string): Promise<void> {
  // Rows come in no order, and checking a key once for all of them is far quicker.
  const { rows: keys } = await client.query(FOREIGN_KEYS, [tables.map(({ name }) => quoted(name))]);
  await client.query(keys.map(({ drop }) => drop).join(';'));

  const waiting = new Map(tables.map((table) => [table.name, table]));
  let table: StoredTable | undefined;
  await readBackup(file, async (part) => {
    if (Array.isArray(part)) return table && insert(client, table, part);
    table = waiting.get(part.table);
    const columns = table?.columns.map(({ name }) => name);
    if (!table || !isEqual(columns, part.columns))
      throw damaged(file, `its table ${quote(part.table)} is not what its migrations make`);
    waiting.delete(table.name);
    for (const { name, sequence } of table.columns) {
      const last = sequence && part.counters[name];
      if (last) await client.query('SELECT setval($1, $2)', [sequence, last]);
    }
  });
  for (const name of waiting.keys()) throw damaged(file, `it lacks the table ${quote(name)}`);
  await client.query(keys.map(({ add }) => add).join(';'));
}
