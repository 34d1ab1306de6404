import { datesAfter, both, engineOf, minus, NOBODY, tableVerdicts, type Task, type UserSet } from '../engine';
import type { Dropped } from '../model/dropped';
import { countEnded, endingUsers } from '../model/enabled';
import { append, groupBy, remember } from '../model/maps';
import { byText, formatName, isWithin, parseName } from '../model/names';
import type { Column, DataObject, State } from '../model/state';
import type { TargetMapping, Report, Skipped } from '../model/targets';
import { findObject } from '../model/tree';
import { quote } from '../model/values';
import { type AttributeValues, valuesWithin, withValues } from './attribute-values';
import type { Audience, Audiences } from './audiences';
import { withEngineViews } from './engine-views';
import { Logins, type Unmapped } from './logins';
import { type AudienceAccess, isHashed, outcomesOf } from './outcomes';
import { type SchemaMapping, schemaNamer } from './schemas';
import type { Survey } from '../model/engine-views';

export type { Audience } from './audiences';
export type { Access, AudienceAccess } from './outcomes';

export interface EngineName {
  readonly schema: string;
  readonly name: string;
}

export interface IntendedTable {
  /** The table's full name in our catalog. */
  readonly fullName: string;
  readonly type: 'TABLE' | 'VIEW';
  /** The engine's names, unquoted. No two tables have the same pair, but two may differ only in letter case. */
  readonly schema: string;
  readonly name: string;
  /** Empty where our catalog does not list them. */
  readonly columns: readonly Pick<Column, 'name' | 'dataType' | 'engineId'>[];
  /** As an import found it. For PostgreSQL, see `lib/connectors/postgresql/ids.ts`. */
  readonly engineId?: string;
  /** The names of columns that it had, and that were dropped or renamed. An old snapshot may still have them. */
  readonly formerColumns?: readonly string[];
  /** The engine's names that it had before renames in our catalog, and that no other table there has now. */
  readonly formerNames?: readonly EngineName[];
  /** Their audiences do not overlap. A login that is in none may do nothing here. */
  readonly outcomes: readonly AudienceAccess[];
}

/** The access that an engine should give, in its own names. */
export interface Intended {
  /** Every table and view that the target covers, also those that nobody may use, by full name. */
  readonly tables: readonly IntendedTable[];
  /** Every login that a user maps to, in order, also those that may do nothing. */
  readonly logins: readonly string[];
  /** Our names of the users who have each login. */
  readonly usersOf: ReadonlyMap<string, readonly string[]>;
  /**
   * For each attribute that a filter or mask of `tables` names, the sorted values of each login that has any and is
   * under such a filter or mask. A login's filters and masks are the same whatever its values, so an engine looks them
   * up for the login that queries.
   */
  readonly attributes?: AttributeValues;
  /** The logins whose users an import made, and that no role, group, policy or pair names. */
  readonly unmanaged?: ReadonlySet<string>;
  /** Our users who have no login. */
  readonly skipped: readonly Skipped[];
  /** Where the mapping itself gives less access. The caller shows these beside a driver's own. */
  readonly reports: readonly Report[];
  /** The server began it, and it may hold a revocation: it must not wait long for any one table. */
  readonly isUrgent?: boolean;
}

/** A table, with what it takes to compare its access with that of another revision. */
export interface TableAccess extends IntendedTable, Pick<DataObject, 'id' | 'reads'> {
  readonly columns: readonly ComparedColumn[];
  /** It came into the catalog after the last rollout, and waits for the next. */
  readonly isNew?: boolean;
}

export interface ComparedColumn extends Pick<Column, 'name' | 'dataType' | 'engineId' | 'originalName'> {
  /** The column came into the catalog after the last rollout, and waits for the next. */
  readonly isNew?: boolean;
}

export interface TargetAccess extends Intended {
  readonly tables: readonly TableAccess[];
  readonly audiences: Audiences;
  readonly mapping: SchemaMapping;
}

/** Without a survey's `logins`, every name is one. */
export interface AccessOptions extends Partial<Survey>, Unmapped {
  readonly at: number;
}

export const usesHash = ({ outcomes }: IntendedTable): boolean => outcomes.some(isHashed);

/** The user who has a login, unless several share it. */
export function onlyUser({ usersOf }: Intended, login: string): string | undefined {
  const users = usersOf.get(login);
  return users?.length === 1 ? users[0] : undefined;
}

/** Tables that the mapping gives one name become one table, which nobody may use. */
function withoutCollisions(tables: readonly TableAccess[], reports: Report[]): TableAccess[] {
  const byName = groupBy(tables, ({ schema, name }) => `${schema}\0${name}`);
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

/** Who may read each of these by the catalog's own `reads`. The catalog may take one for a table. */
function* viewReaders(state: State, catalog: string, views: readonly string[], at: number): Task<Map<string, UserSet>> {
  const readers = new Map(views.map((view) => [view, NOBODY]));
  for (const { object, read } of tableVerdicts(state, catalog, at)) {
    if (readers.has(object.fullName)) readers.set(object.fullName, read);
    yield;
  }
  return readers;
}

const WITHHELD =
  'In the engine this view reads restricted data, which the catalog does not know, so it is withheld. Import the catalog again, then tag or review the view.';

/**
 * Reads the simulator's decisions on a catalog for everyone at once, with what its views really read in the engine.
 * A catalog that has gone has no tables.
 */
export function* intendedAccess(
  state: State,
  mapping: TargetMapping,
  circumstances: AccessOptions,
): Task<TargetAccess> {
  const { at } = circumstances;
  const real = withEngineViews(state, mapping, circumstances);
  const expected = real.unknown.length > 0 ? yield* viewReaders(state, mapping.catalog, real.unknown, at) : undefined;
  const logins = new Logins(state, mapping, circumstances);
  const { audiences, usersOf, unmanaged, skipped } = logins;
  const schemaOf = schemaNamer(mapping);
  const engineNameOf = (fullName: string): EngineName | undefined => {
    const parts = parseName(fullName);
    if (typeof parts === 'string' || parts.leaf === undefined) return undefined;
    const schema = schemaOf(parts.schemas);
    return schema === undefined ? undefined : { schema, name: parts.leaf };
  };
  const reports = [...logins.reports];
  const found: TableAccess[] = [];
  for (const verdict of tableVerdicts(real.state, mapping.catalog, at)) {
    const { id, fullName, type, columns, engineId, reads, formerNames } = verdict.object;
    const place = engineNameOf(fullName);
    if (!place || real.unlisted.has(fullName)) continue;
    const withheld = logins.some(minus(expected?.get(fullName) ?? NOBODY, verdict.read));
    if (withheld) reports.push({ object: fullName, message: WITHHELD, logins: audiences.of(withheld).logins });
    found.push({
      id,
      fullName,
      type: type === 'VIEW' ? 'VIEW' : 'TABLE',
      ...place,
      formerNames: formerNames?.flatMap((former) => (findObject(state, former) ? [] : (engineNameOf(former) ?? []))),
      columns,
      engineId,
      reads,
      outcomes: outcomesOf(verdict, logins),
    });
    yield;
  }

  if (!state.catalogs.has(mapping.catalog)) {
    reports.push({ message: `There is no catalog ${quote(mapping.catalog)} any more, so nobody gets any access.` });
  }
  const tables = withoutCollisions(
    found.sort((a, b) => byText(a.fullName, b.fullName)),
    reports,
  );
  const names = [...usersOf.keys()].sort(byText);
  const access = { tables, logins: names, usersOf, unmanaged, skipped, reports, audiences, mapping };
  return yield* forLogins(yield* withValues(access, state), circumstances.logins);
}

/** Leaves out the logins that the engine lacks, and lists their users as skipped. */
export function* forLogins(access: TargetAccess, known: ReadonlySet<string> | undefined): Task<TargetAccess> {
  const exists = (login: string): boolean => known?.has(login) !== false;
  if (access.logins.every(exists)) return access;
  const { audiences, usersOf } = access;
  const logins = access.logins.filter(exists);
  const existing = audiences.setOf(logins);
  const cut = new Map<Audience, Audience>();
  const tables: TableAccess[] = [];
  for (const table of access.tables) {
    const outcomes = table.outcomes.map(({ audience, ...outcome }) => ({
      ...outcome,
      audience: remember(cut, audience, () => audiences.of(both(audience.set, existing))),
    }));
    tables.push({ ...table, outcomes: outcomes.filter(({ audience }) => audience.set) });
    yield;
  }
  const missing = [...usersOf].flatMap(([login, users]) =>
    exists(login) ? [] : users.map((user) => ({ user, login })),
  );
  return {
    ...access,
    tables,
    logins,
    usersOf: new Map([...usersOf].filter(([login]) => exists(login))),
    attributes: yield* valuesWithin(tables, audiences, access.attributes),
    skipped: [...access.skipped, ...missing].sort((a, b) => byText(a.user, b.user)),
    reports: access.reports
      .map((report) => (report.logins ? { ...report, logins: report.logins.filter(exists) } : report))
      .filter((report) => report.logins?.length !== 0),
  };
}

/** Gives each table the names of its columns that were dropped or renamed. */
export function withFormerColumns(access: TargetAccess, dropped: readonly Dropped[]): TargetAccess {
  const former = new Map<string, string[]>();
  for (const { fullName } of dropped) {
    const parts = parseName(fullName);
    if (typeof parts !== 'string' && parts.column !== undefined)
      append(former, formatName({ ...parts, column: undefined }), parts.column);
  }
  const tables = access.tables.map((table) => ({ ...table, formerColumns: former.get(table.fullName)?.sort(byText) }));
  return { ...access, tables };
}

/** The first moment after `after` at which a policy that can reach the catalog starts or runs out, or a user ends. */
export function nextChange(state: State, catalog: string, after: number): number | undefined {
  const { policies } = engineOf(state).root.policyIndex;
  const reaching = policies.filter(({ scope }) => scope === undefined || isWithin(scope, catalog));
  return datesAfter([...reaching, endingUsers(state.users)[countEnded(state.users, after)] ?? {}], after)[0];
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
  return [...groupBy(groupOf.keys(), (login) => groupOf.get(login)).values()];
}
