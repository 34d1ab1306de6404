import pg from 'pg';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import { oneNamed, type ReadRows, type TableRows } from '../entitlements';
import { type PostgresSession, withPostgres } from './session';

const SCHEMAS = 'SELECT oid, nspname AS name FROM pg_namespace';
const TABLES = `SELECT oid, relname AS name FROM pg_class WHERE relnamespace = $1 AND relkind IN ('r', 'p', 'f', 'v', 'm')`;
const COLUMNS = `SELECT attname AS name, typcategory = 'A' AS "isArray" FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
  WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped`;

export const readPostgresRows: ReadRows = (login, { limit, signal, ...wanted }) => {
  const read = async ({ address, query }: PostgresSession): Promise<TableRows> => {
    if (wanted.database !== address.database)
      throw new Refusal('invalid', `The connection reads only the database ${quote(address.database)}.`);
    type Named = { oid: number; name: string };
    const schema = oneNamed('schema', wanted.schema, await query<Named>(SCHEMAS));
    const table = oneNamed('table or view', wanted.table, await query<Named>(TABLES, [schema.oid]));
    const known = await query<{ name: string; isArray: boolean }>(COLUMNS, [table.oid]);
    const cells = wanted.columns.map((column) => {
      const { name, isArray } = oneNamed('column', column, known);
      const cell = `t.${pg.escapeIdentifier(name)}`;
      return isArray ? `ARRAY(SELECT unnest(${cell})::text)` : `${cell}::text`;
    });
    const from = [schema, table].map(({ name }) => pg.escapeIdentifier(name)).join('.');
    const rows = await query<Record<number, string | null | string[]>>(
      `SELECT ${cells.map((cell, at) => `${cell} AS "${at}"`).join(', ')} FROM ${from} t LIMIT ${limit}`,
    );
    const [security] = await query<{ isOn: boolean }>('SELECT row_security_active($1::oid) AS "isOn"', [table.oid]);
    return { rows: rows.map((row) => Object.values(row)), isFiltered: security?.isOn };
  };
  return withPostgres(login, read, { readOnly: true, signal });
};
