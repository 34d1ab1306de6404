import { trinoErrorOf, trinoName, trinoText, type TrinoSession } from '../../connectors/trino';
import { append, remember } from '../../engine';
import { normalize } from '../../model/names';
import type { EngineColumn } from '../sql';
import { kindOf } from '../sql/trino';
import { identitiesFor } from './identities';

export interface EngineTable {
  readonly schema: string;
  readonly name: string;
  /** A materialized one too. */
  readonly isView: boolean;
  readonly columns: readonly EngineColumn[];
}

/** A name as Trino would hold it. Ours are in NFC, and Trino's need not be. */
export const fold = (name: string): string => normalize(name.toLowerCase());

export const tableKey = ({ schema, name }: Pick<EngineTable, 'schema' | 'name'>): string =>
  `${fold(schema)}\0${fold(name)}`;

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** What `work` gives, or nothing if Trino refuses it with that error. */
const unless = <T>(name: string, work: Promise<T>): Promise<T | undefined> =>
  work.catch((error) => (trinoErrorOf(error) === name ? undefined : Promise.reject(error)));

export const canImpersonate = async (session: TrinoSession, user: string): Promise<boolean> =>
  (await unless('CANNOT_IMPERSONATE', session.query('SELECT 1', { user }))) !== undefined;

/** Whether Trino has loaded rules of ours for the catalog. Others may let the login impersonate anyone, but ours never the filter's user. */
export async function isGoverned(session: TrinoSession, catalog: string): Promise<boolean> {
  const { reader, filter } = identitiesFor(catalog);
  return (
    (await canImpersonate(session, reader)) && !(await unless('PERMISSION_DENIED', canImpersonate(session, filter)))
  );
}

/** Rows of one of the catalog's `information_schema` tables, as a user sees them: none, if the catalog is closed to them. */
export async function listing<Row>(
  session: TrinoSession,
  catalog: string,
  table: 'tables' | 'columns',
  columns: string,
  user?: string,
): Promise<Row[]> {
  const from = trinoName(catalog, 'information_schema', table);
  const sql = `SELECT table_schema, table_name, ${columns} FROM ${from} WHERE table_schema <> 'information_schema'`;
  return (await unless('PERMISSION_DENIED', session.query<Row>(sql, { user }))) ?? [];
}

/** `information_schema` calls a materialized view a table. */
async function readViews(session: TrinoSession, catalog: string, user?: string): Promise<Set<string>> {
  const tables = await listing<[string, string, string]>(session, catalog, 'tables', 'table_type', user);
  const sql = `SELECT schema_name, name FROM system.metadata.materialized_views WHERE catalog_name = ${trinoText(catalog)}`;
  const materialized = await unless('PERMISSION_DENIED', session.query<[string, string]>(sql, { user }));
  // Where that cannot be asked, any table may be one.
  const views = materialized ? [...tables.filter(([, , type]) => type !== 'BASE TABLE'), ...materialized] : tables;
  return new Set(views.map(([schema, name]) => tableKey({ schema, name })));
}

/** The catalog's tables and views, with their columns in order. */
export async function readTables(session: TrinoSession, catalog: string, user?: string): Promise<EngineTable[]> {
  type Row = [schema: string, table: string, column: string, type: string, position: number];
  const rows = await listing<Row>(session, catalog, 'columns', 'column_name, data_type, ordinal_position', user);
  const views = await readViews(session, catalog, user);
  const tables = new Map<string, EngineTable & { columns: EngineColumn[] }>();
  const kinds = new Map<string, EngineColumn['kind']>();
  for (const [schema, name, column, type] of rows.sort((a, b) => a[4] - b[4])) {
    const { columns } = remember(tables, `${schema}\0${name}`, () => ({
      schema,
      name,
      isView: views.has(tableKey({ schema, name })),
      columns: [],
    }));
    columns.push({ name: column, type, kind: remember(kinds, type, () => kindOf(type)) });
  }
  return [...tables.values()];
}
