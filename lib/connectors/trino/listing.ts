import { inTurns, trinoErrorOf, trinoName, type TrinoSession, trinoText, unless } from './session';

/** Columns that connectors add and do not list, which hold a row's raw text or its partition's values. */
export const RAW_COLUMNS = ['$partition', '$path', '_key', '_message', '_source', '_value'];

export type Named<Values extends unknown[] = []> = [schema: string, name: string, ...values: Values];

export interface Listed<Values extends unknown[]> {
  readonly rows: Named<Values>[];
  /** The tables for which Trino failed to answer. */
  readonly failed: Named[];
}

/** Trino took the statement, and failed on something in the catalog. */
const isCatalogFault = (error: unknown): boolean =>
  ![undefined, 'CATALOG_NOT_FOUND', 'CANNOT_IMPERSONATE'].includes(trinoErrorOf(error));

const orNothing = <T>(work: Promise<T>): Promise<T | undefined> =>
  work.catch((error) => (isCatalogFault(error) ? undefined : Promise.reject(error)));

/**
 * What one user sees of one catalog: nothing, if it is closed to them. One table that a connector cannot load can
 * fail a whole listing, which is then asked for by schema, and by table in the schemas that still fail.
 */
export class Listing {
  private listed: Promise<Named<[type: string]>[]> | undefined;

  constructor(
    readonly session: TrinoSession,
    readonly catalog: string,
    readonly user?: string,
  ) {}

  /** Unlike the listing of columns, this one also has the tables that cannot be loaded. */
  tables(): Promise<Named<[type: string]>[]> {
    const ask = (where: string): Promise<Named<[string]>[]> =>
      this.rows(`SELECT table_schema, table_name, table_type FROM ${this.from('tables')} WHERE table_schema ${where}`);
    return (this.listed ??= ask("<> 'information_schema'").catch(async (error) => {
      if (!isCatalogFault(error)) throw error;
      const schemas = await this.rows<[string]>(
        `SELECT schema_name FROM ${this.from('schemata')} WHERE schema_name <> 'information_schema'`,
      );
      const found = await inTurns(schemas, ([schema]) => orNothing(ask(`= ${trinoText(schema)}`)));
      if (!found.some(Boolean)) throw error;
      return found.flatMap((rows) => rows ?? []);
    }));
  }

  /** A row for each table, with an aggregate over its rows of `information_schema.columns`. */
  columns<Value>(aggregate: string): Promise<Listed<[Value]>> {
    const select = `SELECT table_schema, table_name, ${aggregate} FROM ${this.from('columns')}`;
    return this.narrowing((where) => this.rows(`${select} WHERE ${where('table_schema', 'table_name')} GROUP BY 1, 2`));
  }

  views(): Promise<Listed<[definition: string | null]>> {
    const select = `SELECT table_schema, table_name, view_definition FROM ${this.from('views')}`;
    return this.narrowing((where) => this.rows(`${select} WHERE ${where('table_schema', 'table_name')}`));
  }

  /** `information_schema` calls these tables. Where the user may not ask for them, every table has failed. */
  async materializedViews(): Promise<Listed<[definition: string | null]>> {
    const select = `SELECT schema_name, name, definition FROM system.metadata.materialized_views WHERE catalog_name = ${trinoText(this.catalog)}`;
    const listed = this.narrowing<[string | null]>((where) =>
      this.session.query(`${select} AND ${where('schema_name', 'name')}`, { user: this.user }),
    );
    return (await unless('PERMISSION_DENIED', listed)) ?? { rows: [], failed: await this.names() };
  }

  private from(table: string): string {
    return trinoName(this.catalog, 'information_schema', table);
  }

  private async rows<Row>(sql: string): Promise<Row[]> {
    return (await unless('PERMISSION_DENIED', this.session.query<Row>(sql, { user: this.user }))) ?? [];
  }

  private async names(): Promise<Named[]> {
    return (await this.tables()).map(([schema, name]) => [schema, name]);
  }

  /** `ask` is given a function that makes the condition from the names of its own two columns. */
  private async narrowing<Values extends unknown[]>(
    ask: (where: (schema: string, name: string) => string) => Promise<Named<Values>[]>,
  ): Promise<Listed<Values>> {
    try {
      return { rows: await ask((schema) => `${schema} <> 'information_schema'`), failed: [] };
    } catch (error) {
      if (!isCatalogFault(error) || trinoErrorOf(error) === 'PERMISSION_DENIED') throw error;
    }
    const names = await this.names();
    const schemas = [...new Set(names.map(([schema]) => schema))];
    const bySchema = await inTurns(schemas, (one) => orNothing(ask((schema) => `${schema} = ${trinoText(one)}`)));
    const failing = new Set(schemas.filter((_, i) => !bySchema[i]));
    const inFailing = names.filter(([schema]) => failing.has(schema));
    const byTable = await inTurns(inFailing, ([inSchema, one]) =>
      orNothing(ask((schema, name) => `${schema} = ${trinoText(inSchema)} AND ${name} = ${trinoText(one)}`)),
    );
    return {
      rows: [...bySchema, ...byTable].flatMap((rows) => rows ?? []),
      failed: inFailing.filter((_, i) => !byTable[i]),
    };
  }
}
