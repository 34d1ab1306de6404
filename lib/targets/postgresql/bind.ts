import { append, remember, type Task } from '../../engine';
import { LIMITS } from '../../model/limits';
import { normalize } from '../../model/names';
import { counted, listed, quote } from '../../model/values';
import type { Intended, IntendedTable, Outcome } from '../intended';
import { type Dialect, type Printed, printFilter, printMask } from '../sql';
import { postgresqlDialect } from '../sql/postgresql';
import { type Held, type HeldColumn, type Relation, runsAsInvoker, takesRowSecurity } from './held';
import { isSchemaMark, isSystemSchema, PUBLIC, qualified } from './names';
import type { Note } from './notes';
import { onlyUser, userNameSql } from './user-name';

/** One outcome, in the terms of the real table. */
export interface Case {
  readonly outcome: Outcome;
  readonly filter: Printed | undefined;
  readonly masks: ReadonlyMap<HeldColumn, Printed>;
  /** What it reads through the masking view, and what from the table itself. */
  readonly visible: readonly HeldColumn[];
  readonly direct: readonly HeldColumn[];
  readonly writes: boolean;
}

/** One of our tables, with the relation that it stands for. */
export interface Bound {
  readonly table: IntendedTable;
  readonly relation: Relation;
  /** The relation's columns that our catalog knows. */
  readonly columns: readonly HeldColumn[];
  readonly cases: readonly Case[];
  readonly needsView: boolean;
}

export interface Binding {
  readonly tables: readonly Bound[];
  readonly notes: readonly Note[];
  /** Why there can be no rollout. */
  readonly obstacles: readonly Note[];
}

export const usesUser = ({ filter, masks }: Case): boolean => [filter, ...masks.values()].some((sql) => sql?.usesUser);

/** Our names are in NFC, and the database's may not be. Of two that are then the same, neither is found. */
function byNormalName<T>(items: Iterable<T>, nameOf: (item: T) => string): (name: string) => T | undefined {
  const alike = new Map<string, T[]>();
  for (const item of items) append(alike, normalize(nameOf(item)), item);
  return (name) => {
    const found = alike.get(normalize(name));
    return found?.length === 1 ? found[0] : undefined;
  };
}

/** `user` is SQL for the user's name. Where that is NULL, what depends on it gives nothing. */
export function caseOf(
  dialect: Dialect,
  { relation, columns }: Pick<Bound, 'relation' | 'columns'>,
  outcome: Outcome,
  user: string,
): Case {
  const guarded = (printed: Printed, guard: (sql: string) => string): Printed =>
    printed.usesUser ? { ...printed, sql: guard(printed.sql) } : printed;
  const filter =
    outcome.filter === null
      ? undefined
      : guarded(printFilter(dialect, outcome.filter, columns, user), (sql) => `(${user} IS NOT NULL AND ${sql})`);

  const hidden = new Set(outcome.hidden);
  const isVisible = ({ name }: HeldColumn): boolean => !hidden.has(normalize(name));
  const visible = !outcome.read ? [] : hidden.size === 0 ? columns : columns.filter(isVisible);
  const masks = new Map<HeldColumn, Printed>();
  for (const column of outcome.masks.size > 0 ? visible : []) {
    const mask = outcome.masks.get(normalize(column.name));
    if (!mask) continue;
    const printed = printMask(dialect, mask, column, user);
    masks.set(
      column,
      guarded(printed, (sql) => `CASE WHEN ${user} IS NOT NULL THEN ${sql} END`),
    );
  }
  // Without row security, only our view can hold the filter.
  const isClosed = filter !== undefined && !takesRowSecurity(relation);
  const direct = isClosed ? [] : masks.size === 0 ? visible : visible.filter((column) => !masks.has(column));
  return { outcome, filter, masks, visible, direct, writes: outcome.write && !isClosed };
}

const names = (columns: readonly { name: string }[]): string => listed(columns.map(({ name }) => quote(name)));

/** Where one case gets less than the simulator gives. */
function* shortfalls(one: Case, intended: Intended): Generator<Note> {
  const { outcome, filter, masks, visible, writes } = one;
  const less = (message: string, logins = outcome.audience.logins): Note => ({ severity: 'error', message, logins });
  if (filter?.problem) yield less(`The filter ${quote(outcome.filter)} gives no rows, because ${filter.problem}.`);
  for (const [{ name }, { problem }] of masks) {
    if (problem) yield less(`The mask on ${quote(name)} gives NULL, because ${problem}.`);
  }
  if (outcome.read && visible.length === 0) yield less('No column is left to read, so its rows cannot be counted.');
  if (outcome.write && !writes) yield less('It takes no row security, so writers with a filter cannot write to it.');
  const sharing = usesUser(one) ? outcome.audience.logins.filter((login) => !onlyUser(intended, login)) : [];
  if (sharing.length > 0) {
    yield less('A login that several users share has no current_user, so what depends on that gives nothing.', sharing);
  }
}

/** How the relation differs from what our catalog says, or from what a masking view needs. */
function* oddities({ table, relation, columns, cases, needsView }: Bound, held: Held): Generator<Note> {
  const warning = (message: string): Note => ({ severity: 'warning', message });
  const unknown = columns === relation.columns ? [] : relation.columns.filter((column) => !columns.includes(column));
  if (unknown.length > 0) {
    yield warning(
      `It has ${counted(unknown.length, 'column')} that the catalog does not know, and that nobody is granted: ${names(unknown)}.`,
    );
  }
  if (columns.length < table.columns.length) {
    const found = new Set(columns.map(({ name }) => normalize(name)));
    yield warning(`The database's table lacks ${names(table.columns.filter(({ name }) => !found.has(name)))}.`);
  }
  if (cases.length > 0 && runsAsInvoker(relation)) {
    yield { message: 'It is a security_invoker view, so its readers also need the tables that it reads.' };
  }
  if (!takesRowSecurity(relation) && cases.some(({ filter }) => filter)) {
    yield { message: 'It takes no row security, so readers with a filter get their rows only from its masking view.' };
  }
  const self = held.roles.get(held.self);
  if (needsView && relation.forcesRowSecurity && !self?.isSuperuser && !self?.bypassesRowSecurity) {
    yield warning(`It forces row security, so its masking view shows only rows that ${quote(held.self)} may read too.`);
  }
}

function obstacleTo(
  { outcomes, schema, name }: IntendedTable,
  relation: Relation | undefined,
  held: Held,
): string | undefined {
  if (outcomes.length === 0) return undefined;
  if (!relation) {
    return `The database has no table or view ${qualified({ schema, name })}. Import the catalog again, drop it there, or create it.`;
  }
  const parent = held.schemas.get(relation.schema);
  const isOpen = parent?.grants.some(({ grantee, privilege }) => grantee === PUBLIC && privilege === 'USAGE');
  const foreign = !relation.isManageable ? relation : !parent?.isManageable && !isOpen ? parent : undefined;
  if (foreign) {
    const what = foreign === relation ? qualified(relation) : `The schema ${quote(relation.schema)}`;
    return `${what} belongs to ${quote(foreign.owner)}. To grant on it, ${quote(held.self)} must be a member of that role, or a superuser.`;
  }
  if (outcomes.length <= LIMITS.postgresGrantees) return undefined;
  return `${qualified(relation)} has ${counted(outcomes.length, 'distinct decision')}, and PostgreSQL holds grants for at most ${counted(LIMITS.postgresGrantees, 'role')} on one table.`;
}

/** All of them, if our catalog lists none. */
function knownColumns({ columns: listed }: IntendedTable, { columns }: Relation): readonly HeldColumn[] {
  if (listed.length === 0 || columns.every(({ name }, i) => name === listed[i]?.name)) return columns;
  const columnOf = byNormalName(columns, ({ name }) => name);
  const known = new Set(listed.map(({ name }) => columnOf(name)));
  return columns.filter((column) => known.has(column));
}

/** Finds each of our tables in the database, and prints its filters and masks for the columns that it really has. */
export function* bind(intended: Intended, held: Held): Task<Binding> {
  const dialect = postgresqlDialect(held.caseCollation);
  const user = userNameSql(held);
  const candidates = [...held.relations.values()].filter(({ kind }) => kind !== 'S');
  const relationOf = byNormalName(candidates, ({ schema, name }) => `${schema}\0${name}`);
  const [tables, notes, obstacles]: [Bound[], Note[], Note[]] = [[], [], []];
  const claimed = new Map<Relation, IntendedTable>();

  for (const table of intended.tables) {
    const object = table.fullName;
    const relation = relationOf(`${table.schema}\0${table.name}`);
    const schema = relation?.schema ?? table.schema;
    if (isSystemSchema(schema) || isSchemaMark(held.schemas.get(schema)?.comment)) {
      const message = `The schema ${quote(schema)} is PostgreSQL's or Tagwarden's own, so nobody is granted anything there.`;
      if (table.outcomes.length > 0) notes.push({ severity: 'warning', object, message });
      continue;
    }
    const first = relation && remember(claimed, relation, () => table);
    const obstacle =
      first && first !== table
        ? `${quote(first.fullName)} and ${quote(object)} are one table in the database.`
        : obstacleTo(table, relation, held);
    if (obstacle) (intended.isUrgent ? notes : obstacles).push({ severity: 'error', object, message: obstacle });
    else if (!relation) notes.push({ severity: 'warning', object, message: 'The database has no such table or view.' });
    if (obstacle || !relation) continue;

    const columns = knownColumns(table, relation);
    const cases = table.outcomes.map((outcome) => caseOf(dialect, { relation, columns }, outcome, user));
    const needsView = cases.some(({ visible, direct }) => direct.length < visible.length);
    const bound = { table, relation, columns, cases, needsView };
    tables.push(bound);
    const found = [...oddities(bound, held), ...cases.flatMap((one) => [...shortfalls(one, intended)])];
    for (const note of found) notes.push({ ...note, object });
    yield;
  }
  return { tables, notes, obstacles };
}
