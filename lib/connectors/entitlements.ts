/** Users' attributes, read from the rows of a connection's entitlement tables. */
import { runInSlices } from '../changes/slices';
import type { Task } from '../engine';
import { addressOf, type Login } from '../model/connections';
import type { EntitlementTable } from '../model/entitlements';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import { notFound } from '../model/nearest';
import { byAnyCase, unquoted } from '../model/spellings';
import { counted, quote } from '../model/values';
import type { Inventory } from '../sources/inventory';

export interface RowsWanted {
  readonly database: string;
  readonly schema: string;
  readonly table: string;
  readonly columns: readonly string[];
  readonly limit: number;
  readonly signal?: AbortSignal;
}

export interface TableRows {
  /** Each cell as text, or for an array as a list. */
  readonly rows: readonly (readonly (string | null | readonly (string | null)[])[])[];
  /** The engine is known to hide rows of this table from some logins, and checks this one. */
  readonly isFiltered?: boolean;
}

export type ReadRows = (login: Login, wanted: RowsWanted) => Promise<TableRows>;

export interface EntitlementOptions {
  readonly entitlements?: readonly EntitlementTable[];
  /** Our names for what a user column holds. By default it is the name itself. */
  readonly usersOf?: (login: string) => readonly string[];
  readonly signal?: AbortSignal;
}

/** The thing of that name, or else the only one whose name differs from it in letter case. */
export function oneNamed<T extends { readonly name: string }>(kind: string, wanted: string, things: readonly T[]): T {
  const [thing, other] = byAnyCase(things, ({ name }) => name)(wanted);
  if (thing && !other) return thing;
  const names = things.map(({ name }) => name);
  throw new Refusal('invalid', notFound(kind, wanted, names));
}

const PART = /"(?:[^"]|"")+"|`[^`]+`|[^."`]+/g;

function pathOf(table: string, login: Login): Pick<RowsWanted, 'database' | 'schema' | 'table'> {
  const written = table.trim().match(PART) ?? [];
  const parts = written.map((part) =>
    part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : unquoted(part),
  );
  const own = addressOf(login).database;
  const [name, schema, database = own, more] = parts.toReversed();
  if (name && schema && database && !more && written.join('.') === table.trim())
    return { database, schema, table: name };
  const form = own ? 'schema.table' : 'catalog.schema.table';
  throw new Refusal('invalid', `Write its name as ${form}, with double quotes around a part that holds a dot.`);
}

/** Runs `work` on each table in turn. A refusal names the table, and has its place among the connection's settings. */
async function eachTable(
  login: Login,
  { entitlements = [], signal }: EntitlementOptions,
  work: (wanted: Omit<RowsWanted, 'limit'>, table: EntitlementTable) => Promise<unknown>,
): Promise<void> {
  for (const [at, table] of entitlements.entries()) {
    try {
      const columns = [table.userColumn, ...table.columns.map(({ column }) => column)].map(unquoted);
      await work({ ...pathOf(table.table, login), columns, signal }, table);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const message = `The entitlement table ${quote(table.table)} cannot be read. ${error.message}`;
      throw new Refusal(error.kind, [{ message, path: ['entitlements', at] }]);
    }
  }
}

/** Refuses a table or a column that does not exist, or that the login may not read. It reads no row. */
export const checkEntitlements = (read: ReadRows, login: Login, options: EntitlementOptions): Promise<void> =>
  eachTable(login, options, (wanted) => read(login, { ...wanted, limit: 0 }));

const textsIn = (cell: TableRows['rows'][number][number] = null): string[] =>
  (typeof cell === 'string' ? [cell] : (cell ?? [])).flatMap((text) => text?.trim() || []);

function* addRows(
  inventory: Inventory,
  { table, userColumn, columns }: EntitlementTable,
  { rows, isFiltered }: TableRows,
  usersOf: (login: string) => readonly string[],
): Task<void> {
  const place = `table ${quote(table)}`;
  if (isFiltered) inventory.warn(place, 'It has row security. Rows that this hides from the login count as gone.');
  if (rows.length === 0) inventory.warn(place, 'It has no rows, so the values that it gave are taken back.');
  const byLogin = new Map<string, Set<string>[]>();
  let [size, nameless] = [0, 0];
  for (const [at, [user, ...cells]] of rows.entries()) {
    const [logins, values] = [textsIn(user), cells.map(textsIn)];
    size += Math.max(1, logins.length) * Math.max(1, ...values.map(({ length }) => length));
    if (size > LIMITS.entitlementRows) {
      const advice = 'An array counts as a row for each entry. Read a view that leaves out what no policy needs.';
      throw new Refusal('invalid', `It has more than ${counted(LIMITS.entitlementRows, 'row')}. ${advice}`);
    }
    if (logins.length === 0) nameless++;
    for (const login of logins) {
      const sets = remember(byLogin, login, () => columns.map(() => new Set<string>()));
      values.forEach((some, column) => some.forEach((value) => sets[column]?.add(value)));
    }
    if (at % 100 === 0) yield;
  }
  if (nameless > 0) inventory.skip(place, `Its column ${quote(userColumn)} is empty in ${counted(nameless, 'row')}.`);
  // Rows come in any order, and a dry run must give the same changes as the import that follows it.
  for (const [login, sets] of [...byLogin].sort(([a], [b]) => byText(a, b))) {
    const mentions = columns.flatMap(({ column, attribute: name = unquoted(column) }, at) =>
      [...(sets[at] ?? [])].sort(byText).map((value) => ({ name, value, place })),
    );
    for (const user of usersOf(login)) {
      const { attributes } = inventory.user(user, place);
      for (const mention of mentions) attributes.push(mention);
    }
    yield;
  }
}

/** A table that cannot be read in full refuses the import, since each missing row would take a value back. */
export function readEntitlements(
  inventory: Inventory,
  read: ReadRows,
  login: Login,
  options: EntitlementOptions,
): Promise<void> {
  const { usersOf = (login) => [login], signal } = options;
  inventory.makesNobody = true;
  return eachTable(login, options, async (wanted, table) => {
    const rows = await read(login, { ...wanted, limit: LIMITS.entitlementRows + 1 });
    await runInSlices(addRows(inventory, table, rows, usersOf), signal);
  });
}
