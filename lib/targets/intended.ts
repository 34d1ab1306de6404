import { append, engineOf, remember, type TableVerdict, tableVerdicts, type Task } from '../engine';
import { byText, isWithin, parseName, quotePart } from '../model/names';
import type { Column, State } from '../model/state';
import type { Mapping, Report, Skipped } from '../model/targets';
import { quote } from '../model/values';
import { type Audience, Logins } from './logins';
import { type Outcome, outcomesOf } from './outcomes';

export type { Audience } from './logins';
export type { Access, Outcome } from './outcomes';

export interface IntendedTable {
  /** Ours. */
  readonly fullName: string;
  readonly type: 'TABLE' | 'VIEW';
  /** The engine's names, unquoted. No two tables have the same pair, but two may differ only in letter case. */
  readonly schema: string;
  readonly name: string;
  /** Empty where our catalog does not list them. */
  readonly columns: readonly Pick<Column, 'name' | 'dataType' | 'engineId'>[];
  /** As an import found it. For PostgreSQL, see `lib/connectors/postgresql-ids.ts`. */
  readonly engineId?: string;
  /** The names of columns that it had, and that were dropped or renamed. An old snapshot may still have them. */
  readonly formerColumns?: readonly string[];
  /** Their audiences do not overlap. A login that is in none may do nothing here. */
  readonly outcomes: readonly Outcome[];
}

/** The access that an engine should give, in its own names. */
export interface Intended {
  /** Every table and view that the target covers, also those that nobody may use, by full name. */
  readonly tables: readonly IntendedTable[];
  /** Every login that a user maps to, in order, also those that may do nothing. */
  readonly logins: readonly string[];
  /** Our names of the users who have each login. */
  readonly usersOf: ReadonlyMap<string, readonly string[]>;
  /** Our users who have no login. */
  readonly skipped: readonly Skipped[];
  /** Where the mapping itself gives less access. The caller shows these beside a driver's own. */
  readonly reports: readonly Report[];
  /** A table that cannot be rolled out gets no access, and a report: it must not keep an expiry from going out. */
  readonly isUrgent?: boolean;
}

export interface Circumstances {
  readonly at: number;
  /** An earlier moment: nobody gets more than they had then. */
  readonly heldAt?: number;
  /** From `Driver.survey`. Absent: every name is one. */
  readonly logins?: ReadonlySet<string>;
}

/** The engine's name for a table's schema, or none if the target does not cover it. */
export function schemaNamer({ under, schemas = [] }: Mapping): (path: readonly string[]) => string | undefined {
  const pairs = new Map(schemas.map(({ schema, as }) => [schema, as]));
  return (path) => {
    const paired = pairs.get(path.map(quotePart).join(':'));
    if (paired !== undefined || under === undefined) return paired ?? path.join(':');
    return path[0] === under && path.length > 1 ? path.slice(1).join(':') : undefined;
  };
}

/** Tables that the mapping gives one name become one table, which nobody may use. */
function withoutCollisions(tables: readonly IntendedTable[], reports: Report[]): IntendedTable[] {
  const byName = new Map<string, IntendedTable[]>();
  for (const table of tables) append(byName, `${table.schema}\0${table.name}`, table);
  return [...byName.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    const names = [first, ...others].map(({ fullName }) => quote(fullName)).join(' and ');
    reports.push({
      object: first.fullName,
      message: `${names} are one table in the engine, so nobody gets access to it.`,
    });
    return { ...first, outcomes: [] };
  });
}

/** Reads the simulator's decisions on a catalog for everyone at once. A catalog that has gone has no tables. */
export function* intendedAccess(
  state: State,
  mapping: Mapping,
  { at, heldAt, logins: known }: Circumstances,
): Task<Intended> {
  const logins = new Logins(state, mapping, known);
  const schemaOf = schemaNamer(mapping);
  const held = heldAt === undefined ? undefined : tableVerdicts(state, mapping.catalog, heldAt);
  const found: IntendedTable[] = [];
  for (const verdict of tableVerdicts(state, mapping.catalog, at)) {
    const earlier = held?.next().value as TableVerdict | undefined;
    const { fullName, type, columns, engineId } = verdict.object;
    const parts = parseName(fullName);
    if (typeof parts === 'string' || parts.leaf === undefined) continue;
    const schema = schemaOf(parts.schemas);
    if (schema === undefined) continue;
    const outcomes = outcomesOf(earlier ? [verdict, earlier] : [verdict], logins);
    found.push({
      fullName,
      type: type === 'VIEW' ? 'VIEW' : 'TABLE',
      schema,
      name: parts.leaf,
      columns,
      engineId,
      outcomes,
    });
    yield;
  }

  const reports = [...logins.reports];
  if (!state.catalogs.has(mapping.catalog)) {
    reports.push({ message: `There is no catalog ${quote(mapping.catalog)} any more, so nobody gets any access.` });
  }
  const tables = withoutCollisions(
    found.sort((a, b) => byText(a.fullName, b.fullName)),
    reports,
  );
  return {
    tables,
    logins: [...logins.usersOf.keys()].sort(byText),
    usersOf: logins.usersOf,
    skipped: logins.skipped,
    reports,
  };
}

/** The first moment after `after` at which a policy that can reach the catalog starts or runs out. */
export function nextChange(state: State, catalog: string, after: number): number | undefined {
  let next = Infinity;
  for (const { scope, validFrom, validUntil } of engineOf(state).root.rulebook.policies) {
    if (scope !== undefined && !isWithin(scope, catalog)) continue;
    for (const date of [validFrom, validUntil]) if (date !== undefined && date > after) next = Math.min(next, date);
  }
  return next === Infinity ? undefined : next;
}

/** The logins in groups that have the same outcome on every table. Each login is in one, and each is in order. */
export function* loginsAlike({ tables, logins }: Intended): Task<string[][]> {
  const audiences = new Set<Audience>();
  for (const { outcomes } of tables) for (const { audience } of outcomes) audiences.add(audience);
  const groupOf = new Map(logins.map((login) => [login, 0]));
  let groups = 1;
  for (const audience of audiences) {
    const moved = new Map<number | undefined, number>();
    for (const login of audience.logins)
      groupOf.set(
        login,
        remember(moved, groupOf.get(login), () => groups++),
      );
    yield;
  }
  const members = new Map<number, string[]>();
  for (const [login, group] of groupOf) append(members, group, login);
  return [...members.values()];
}
