import type { ClientBase } from 'pg';
import { sqlOf } from '../migrate';

export interface StoredTable {
  readonly name: string;
  /** `sequence` numbers the column's rows. */
  readonly columns: readonly { readonly name: string; readonly type: string; readonly sequence: string | null }[];
}

const TABLES = `
  SELECT relname AS name, json_agg(json_build_object(
      'name', attname,
      'type', format_type(atttypid, atttypmod),
      'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)) ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
    WHERE relkind = 'r' AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = '_migrations'::regclass)
    GROUP BY relname ORDER BY relname`;

/** The tables that these migrations made, as the database describes them. Another program's are left out. */
export async function storedTables(client: ClientBase, migrations: readonly string[]): Promise<StoredTable[]> {
  const sql = migrations.map(sqlOf).join('\n');
  const named = new Set([...sql.matchAll(/(?:CREATE TABLE|RENAME TO) "(\w+)"/g)].map(([, name]) => name));
  return (await client.query<StoredTable>(TABLES)).rows.filter(({ name }) => named.has(name));
}

/** Values travel as PostgreSQL's text, which must not depend on a server's settings. Nor may its time limits end the work. */
export async function prepareSession(client: ClientBase): Promise<void> {
  await client.query(`SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`);
}
