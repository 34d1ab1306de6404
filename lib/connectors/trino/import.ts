import type { Login } from '../../model/connections';
import type { EngineView } from '../../model/engine-views';
import { Refusal } from '../../model/faults';
import { notFound } from '../../model/nearest';
import { quote } from '../../model/values';
import type { Inventory } from '../../sources/inventory';
import {
  addTable,
  addViews,
  type ListedColumn,
  type ListedTable,
  type LiveOptions,
  requireFewColumns,
} from '../listing';
import { whySchemaIsLeftOut } from '../postgresql/import';
import { connectTrino, trinoErrorOf, trinoName, type TrinoSession, trinoText } from './session';
import { readTrinoViews } from './views';

/** Connectors that describe Trino itself. */
const SYSTEM_CONNECTORS = ['system', 'jmx'];

const keyOf = (schema: string, table: string): string => JSON.stringify([schema, table]);

interface ListedCatalog {
  readonly schemas: readonly string[];
  readonly tables: readonly ListedTable[];
  readonly views: readonly EngineView[];
}

async function listCatalog(trino: TrinoSession, name: string): Promise<ListedCatalog> {
  const from = (table: string, schema = 'table_schema'): string =>
    `FROM ${trinoName(name, 'information_schema', table)} WHERE ${schema} <> 'information_schema'`;
  const described = (table: string): string => `FROM system.metadata.${table} WHERE catalog_name = ${trinoText(name)}`;
  type Triple = [string, string, string];
  const schemas = await trino.query<[string]>(`SELECT schema_name ${from('schemata', 'schema_name')} ORDER BY 1`);
  const tables = await trino.query<Triple>(
    `SELECT table_schema, table_name, table_type ${from('tables')} ORDER BY 1, 2`,
  );
  // A row for each table, not each column, keeps a large catalog within the limit of rows.
  const columns = await trino.query<[string, string, ListedColumn[]]>(
    `SELECT table_schema, table_name, array_agg(ARRAY[column_name, data_type, comment] ORDER BY ordinal_position)
     ${from('columns')} GROUP BY 1, 2`,
  );
  const comments = await trino.query<Triple>(
    `SELECT schema_name, table_name, comment ${described('table_comments')} AND comment IS NOT NULL`,
  );
  // `information_schema` lists these as tables.
  const materialized = await trino.query<Triple>(`SELECT schema_name, name, 'VIEW' ${described('materialized_views')}`);

  const byTable = <T>(rows: [string, string, T][]): Map<string, T> =>
    new Map(rows.map(([schema, table, value]) => [keyOf(schema, table), value]));
  const [columnsOf, commentOf, typeOf] = [byTable(columns), byTable(comments), byTable([...tables, ...materialized])];
  return {
    schemas: schemas.flat(),
    views: [...typeOf.values()].includes('VIEW') ? await readTrinoViews(trino, name) : [],
    tables: tables.map(([schema, name]) => {
      const key = keyOf(schema, name);
      return {
        schema,
        name,
        isView: typeOf.get(key) === 'VIEW',
        comment: commentOf.get(key),
        columns: columnsOf.get(key),
      };
    }),
  };
}

/** The catalog that the URL names, or else all that its user sees, each under its own name. */
export async function readTrino(inventory: Inventory, login: Login, options: LiveOptions): Promise<void> {
  const trino = connectTrino(login, options);
  const { url, user, database } = trino.address;
  const only = database.toLowerCase();
  if (options.catalog !== undefined && !only)
    throw new Refusal('invalid', `${url} names no catalog, so its catalogs cannot be given another name.`);
  const connectors = new Map(
    await trino.query<[string, string]>('SELECT catalog_name, connector_name FROM system.metadata.catalogs ORDER BY 1'),
  );
  if (only && !connectors.has(only))
    throw new Refusal('invalid', `${url}: ${notFound('catalog', only, connectors.keys())}`);
  const isSystem = (name: string): boolean => !only && SYSTEM_CONNECTORS.includes(connectors.get(name) ?? '');
  const names = only ? [only] : [...connectors.keys()];
  if (names.every(isSystem)) throw new Refusal('invalid', `The user ${quote(user)} sees no catalog of data at ${url}.`);

  let columns = 0;
  for (const name of names) {
    const place = `catalog ${quote(name)}`;
    const catalog = options.catalog ?? name;
    if (isSystem(name)) {
      inventory.skip(place, 'It describes Trino itself.');
      continue;
    }
    const listed = await listCatalog(trino, name).catch((error: unknown) => {
      // One catalog whose own database is down must not hold up the others, nor pass for an empty one.
      if (only || trinoErrorOf(error) === undefined) throw error;
      inventory.unread.push({ catalog, schemas: [] });
      inventory.skip(place, (error as Error).message);
    });
    if (!listed) continue;
    columns += listed.tables.reduce((sum, table) => sum + (table.columns?.length ?? 0), 0);
    requireFewColumns(columns, url);
    inventory.object({ catalog, schemas: [] }, place).platform = 'trino';
    inventory.skip(`${place}, schema "information_schema"`, 'It is a system schema.');
    // The PostgreSQL connector shows its database's system schema, and those of a rollout to that database.
    const whyNot = connectors.get(name) === 'postgresql' ? whySchemaIsLeftOut : () => undefined;
    for (const schema of listed.schemas) {
      const why = whyNot(schema);
      if (why) inventory.skip(`${place}, schema ${quote(schema)}`, why);
      else inventory.object({ catalog, schemas: [schema] }, place);
    }
    for (const table of listed.tables) if (!whyNot(table.schema)) addTable(inventory, catalog, table);
    addViews(inventory, catalog, listed.views, (path) => path.catalog === catalog && !!whyNot(path.schemas[0] ?? ''));
  }
}
