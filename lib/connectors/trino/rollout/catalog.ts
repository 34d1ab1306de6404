import type { Address } from '../../../model/connections';
import { remember } from '../../../model/maps';
import { normalize, shortName } from '../../../model/names';
import type { EngineColumn } from '../../../targets/sql';
import { kindOf } from '../dialect';
import type { Listing } from '../listing';

export interface EngineTable {
  readonly schema: string;
  readonly name: string;
  /** True for a materialized view too. */
  readonly isView: boolean;
  /** The columns in order. There are none if Trino lists the table and cannot load it. */
  readonly columns: readonly EngineColumn[];
}

/** A name as Trino would hold it. Ours are in NFC, and Trino's need not be. */
export const fold = (name: string): string => normalize(name.toLowerCase());

export const tableKey = ({ schema, name }: Pick<EngineTable, 'schema' | 'name'>): string =>
  `${fold(schema)}\0${fold(name)}`;

/** SQL for all of a table's columns, each as its name and its type. */
const COLUMNS = 'array_agg(ARRAY[column_name, data_type] ORDER BY ordinal_position)';

/** The catalog's tables and views. */
export async function readTables(listing: Listing): Promise<EngineTable[]> {
  const [tables, described, materialized] = await Promise.all([
    listing.tables(),
    listing.columns<[name: string, type: string][]>(COLUMNS),
    listing.materializedViews(),
  ]);
  const columns = new Map(described.rows.map(([schema, name, columns]) => [`${schema}\0${name}`, columns]));
  const views = new Set([...materialized.rows, ...materialized.failed].map(([schema, name]) => `${schema}\0${name}`));
  const kinds = new Map<string, EngineColumn['kind']>();
  return tables.map(([schema, name, type]) => ({
    schema,
    name,
    isView: type !== 'BASE TABLE' || views.has(`${schema}\0${name}`),
    columns: (columns.get(`${schema}\0${name}`) ?? []).map(([name, type]) => ({
      name,
      type,
      kind: remember(kinds, type, () => kindOf(type)),
    })),
  }));
}

/** A target's catalog is the one that its URL names, or else has our name. */
export const catalogInTrino = ({ database }: Address, ours: string): string =>
  (database || shortName(ours)).toLowerCase();
