import { datesAfter, engineOf, type Task } from '../engine';
import type { Dropped } from '../model/dropped';
import { countEnded, endingUsers } from '../model/enabled';
import { append, groupBy, remember } from '../model/maps';
import { byText, formatName, isWithin, parseName } from '../model/names';
import type { Column, DataObject, State } from '../model/state';
import type { Report, Skipped } from '../model/targets';
import type { Audience, Audiences } from './audiences';
import { type AudienceAccess, isHashed } from './outcomes';
import { type SchemaMapping } from './schemas';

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

/** By attribute and then by login, both in order. A login that has no value is left out. */
export type AttributeValues = ReadonlyMap<string, ReadonlyMap<string, readonly string[]>>;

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

export const usesHash = ({ outcomes }: IntendedTable): boolean => outcomes.some(isHashed);

/** The user who has a login, unless several share it. */
export function onlyUser({ usersOf }: Intended, login: string): string | undefined {
  const users = usersOf.get(login);
  return users?.length === 1 ? users[0] : undefined;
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
