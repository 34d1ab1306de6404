/*
 * A rule that lists its users' values is repeated for every set of values and every kind of table. Where that is too
 * much, the values are stored once, beside the key of the HASH mask. A table is named after its content and never
 * changes, so storing one gives no access: only rules that name it do.
 */
import { randomUUID } from 'node:crypto';
import type { Task } from '../../../engine';
import { LIMITS } from '../../../model/limits';
import { mebibytes } from '../../../model/values';
import type { AttributeValues } from '../../../targets/intended';
import { hashOf } from '../../../targets/hash';
import { canImpersonate, digest, identitiesFor, isGoverned } from '../identities';
import { trinoErrorOf, trinoName, type TrinoSession, trinoText } from '../session';
import { ADD_KEY_CATALOG, KEY_CATALOG, keyPrefix } from './key';

/** Trino takes statements of up to a million characters. These keep a row, and a statement, below that. */
const VALUES_IN_ROW = 300;
const STATEMENT_LENGTH = 900_000;
const MOST_LEFT_OUT = 10_000;

/** Besides the table of the loaded rules: rules that name another may be on their way to Trino. */
const SPARE_TABLES = 2;

const COLUMNS = 'id varchar, login varchar, attribute varchar, vals array(varchar)';

export interface ValueRows {
  /** Unquoted. The rules that name the table let the login impersonate `version(name)`. */
  readonly name: string;
  /** SQL for the table. */
  readonly table: string;
  /** Each row as JSON that is quoted for SQL, by a digest of it. */
  readonly rows: ReadonlyMap<string, string>;
}

const prefixOf = (catalog: string): string => `${keyPrefix(catalog)}values_`;
const tableOf = (name: string): string => trinoName(KEY_CATALOG, 'default', name);

export function* valueRowsOf(catalog: string, values: AttributeValues | undefined): Task<ValueRows> {
  const rows = new Map<string, string>();
  for (const [attribute, byLogin] of values ?? []) {
    for (const [login, list] of byLogin) {
      for (let from = 0; from < list.length; from += VALUES_IN_ROW) {
        const row = [login, attribute, list.slice(from, from + VALUES_IN_ROW)];
        const id = hashOf(row);
        rows.set(id, trinoText(JSON.stringify([id, ...row])).slice(1, -1));
      }
      yield;
    }
  }
  const name = prefixOf(catalog) + digest([...rows.keys()].join());
  return { name, table: tableOf(name), rows };
}

function* batchesOf(rows: readonly string[]): Generator<string> {
  let batch = '';
  for (const row of rows) {
    if (batch && batch.length + row.length > STATEMENT_LENGTH) {
      yield batch;
      batch = '';
    }
    batch += batch ? `,${row}` : row;
  }
  if (batch) yield batch;
}

/** `isEarly` means that the next rollout stores the table, and `advice` says why none will. */
interface Stored {
  readonly isEarly?: boolean;
  readonly advice?: string;
}

export class ValueTables {
  constructor(
    private readonly session: TrinoSession,
    private readonly catalog: string,
  ) {}

  /** Whether the loaded rules name a table, and Trino has it. A restart loses it. */
  async isInUse(): Promise<boolean> {
    if (!(await this.isReady())) return false;
    const names = await this.names().catch((error) => (trinoErrorOf(error) ? [] : Promise.reject(error)));
    return (await this.loadedAmong(names)) !== undefined;
  }

  /** Stores the table if Trino lacks it. */
  async ensure(wanted: ValueRows): Promise<Stored> {
    if ([...wanted.rows.values()].reduce((sum, row) => sum + Buffer.byteLength(row), 0) > LIMITS.trinoValuesBytes)
      return { advice: `The values take more than the ${mebibytes(LIMITS.trinoValuesBytes)} that a table may hold` };
    if (!(await this.isReady())) return { isEarly: true };
    try {
      const names = await this.names();
      if (!names.includes(wanted.name)) await this.store(wanted, names);
      return {};
    } catch (error) {
      const fault = trinoErrorOf(error);
      if (!fault) throw error;
      if (fault === 'CATALOG_NOT_FOUND') return { advice: `Trino needs a place for the values: ${ADD_KEY_CATALOG}` };
      // Another rollout may have stored it at the same moment.
      if ((await this.names()).includes(wanted.name)) return {};
      return { advice: `Trino did not store the values in ${KEY_CATALOG} (${fault})` };
    }
  }

  private async isReady(): Promise<boolean> {
    const { session, catalog } = this;
    return (await isGoverned(session, catalog)) && canImpersonate(session, identitiesFor(catalog).keeper);
  }

  private async column(sql: string): Promise<string[]> {
    const user = identitiesFor(this.catalog).keeper;
    return (await this.session.query(sql, { user, readsRows: true })).map(([value]) => String(value));
  }

  private async names(): Promise<string[]> {
    const all = await this.column(`SHOW TABLES FROM ${trinoName(KEY_CATALOG, 'default')}`);
    return all.filter((name) => name.startsWith(prefixOf(this.catalog)));
  }

  private async loadedAmong(names: readonly string[]): Promise<string | undefined> {
    for (const name of names)
      if (await canImpersonate(this.session, identitiesFor(this.catalog).version(name))) return name;
    return undefined;
  }

  private async dropOldest(names: readonly string[]): Promise<void> {
    if (names.length <= SPARE_TABLES) return;
    const ages = names.map((name) => `SELECT ${trinoText(name)} name, max(made) made FROM ${tableOf(name)}`);
    const newestFirst = await this.column(`SELECT name FROM (${ages.join(' UNION ALL ')}) ORDER BY made DESC`);
    for (const name of newestFirst.slice(SPARE_TABLES)) await this.column(`DROP TABLE IF EXISTS ${tableOf(name)}`);
  }

  /** It sends only the rows that the loaded rules' table lacks. The table gets its name once it is whole. */
  private async store({ table, rows }: ValueRows, names: readonly string[]): Promise<void> {
    const loaded = await this.loadedAmong(names);
    await this.dropOldest(names.filter((name) => name !== loaded));
    const held = new Set(loaded === undefined ? [] : await this.column(`SELECT id FROM ${tableOf(loaded)}`));
    const leftOut = [...held].filter((id) => !rows.has(id));
    const source = leftOut.length <= MOST_LEFT_OUT ? loaded : undefined;
    const partial = tableOf(prefixOf(this.catalog) + randomUUID());
    await this.column(`CREATE TABLE ${partial} (${COLUMNS}, made timestamp with time zone)`);
    const insert = (from: string): Promise<unknown> =>
      this.column(`INSERT INTO ${partial} SELECT id, login, attribute, vals, now() FROM ${from}`);
    try {
      if (source !== undefined) await insert(`${tableOf(source)} WHERE id NOT IN (${['', ...leftOut].map(trinoText)})`);
      const missing = [...rows].flatMap(([id, row]) => (source !== undefined && held.has(id) ? [] : row));
      for (const batch of batchesOf(missing))
        await insert(`UNNEST(CAST(json_parse('[${batch}]') AS array(row(${COLUMNS}))))`);
      await this.column(`ALTER TABLE ${partial} RENAME TO ${table}`);
    } finally {
      await this.column(`DROP TABLE IF EXISTS ${partial}`);
    }
  }
}
