import { type ClientBase, escapeIdentifier as quoted } from 'pg';
import type { StoredTable } from './catalog';
import type { Page, Part } from './format';

/** Rows are read a page at a time, but one that is wider than this alone: a log entry can hold a whole bundle. */
const WIDE_BYTES = 4096;
const PAGE_ROWS = 2000;

async function* pagesOf(client: ClientBase, query: string, rows: number): AsyncIterable<Page> {
  await client.query(`DECLARE backup NO SCROLL CURSOR FOR ${query}`);
  for (;;) {
    const page = await client.query({ text: `FETCH ${rows} FROM backup`, rowMode: 'array' });
    if (page.rows.length > 0) yield page.rows;
    if (page.rows.length < rows) break;
  }
  await client.query('CLOSE backup');
}

async function countersOf(client: ClientBase, { columns }: StoredTable): Promise<Record<string, string>> {
  const counters: Record<string, string> = {};
  for (const { name, sequence } of columns.filter(({ sequence }) => sequence)) {
    const { rows } = await client.query(`SELECT last_value::text AS last FROM ${sequence} WHERE is_called`);
    if (rows[0]) counters[name] = rows[0].last;
  }
  return counters;
}

/** All that is in the tables. The client's transaction must see one moment throughout. */
export async function* dump(client: ClientBase, tables: readonly StoredTable[]): AsyncIterable<Part> {
  // Without the lock, a newer server could migrate a table before it is dumped.
  await client.query(`LOCK ${tables.map(({ name }) => quoted(name)).join(', ')} IN ACCESS SHARE MODE`);
  for (const table of tables) {
    const { name, columns } = table;
    yield { table: name, columns: columns.map(({ name }) => name), counters: await countersOf(client, table) };
    const asText = ({ name }: { name: string }): string => `${quoted(name)}::text`;
    const lengths = columns
      .filter(({ type }) => /text|json|\[\]/.test(type))
      .map((column) => `coalesce(octet_length(${asText(column)}), 0)`);
    const select = `SELECT ${columns.map(asText).join(', ')} FROM ${quoted(name)} WHERE ${[0, ...lengths].join(' + ')}`;
    yield* pagesOf(client, `${select} <= ${WIDE_BYTES}`, PAGE_ROWS);
    yield* pagesOf(client, `${select} > ${WIDE_BYTES}`, 1);
  }
}
