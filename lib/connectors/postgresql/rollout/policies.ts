/** The policies that a table with row security should have. Each is what follows `CREATE POLICY name ON table`. */
import { identifier, literal } from '../dialect';
import type { BoundTable, Case, RoleOf } from './cases';
import { granteesOf, type Installed, type PgRelation } from './installed';
import { hashOf, isOfAnyTarget, nameList, PUBLIC, regclass, sealOf } from './names';
import { rolesBySql } from './views';

/** The policy for a target's users without a filter has this name while the target needs row security to stay on. */
export const NEEDED = 'rows_unfiltered';

export const filterPolicy = (prefix: string, sql: string): string => `${prefix}filter_${hashOf([sql])}`;

/** It binds UPDATE and DELETE too, or a writer could move a row into view. */
const holding = (sql: string, roles: readonly string[]): string =>
  `TO ${nameList(roles)} USING (${sql}) WITH CHECK (TRUE)`;

export const filterDefinition = (sql: string, roles: readonly string[]): string =>
  `AS RESTRICTIVE ${holding(sql, roles)}`;

/** After a rename, the same names can mean other columns. */
export const policySeal = (definition: string, bound: BoundTable | undefined): string =>
  sealOf(
    definition,
    bound?.columns.map(({ name, position }) => [name, position]),
  );

/** A privilege on a dropped column is NULL. This names columns by number, so that it is not dropped with one. */
function guardOf(relation: PgRelation, cases: readonly Case[]): string | undefined {
  const positions = new Set(cases.flatMap(({ filter }) => filter?.columns.map(({ position }) => position) ?? []));
  const table = regclass(relation);
  const tests = [...positions]
    .sort((a, b) => a - b)
    .map((position) => `has_column_privilege(${table}, CAST(${position} AS smallint), 'SELECT') IS NOT NULL`);
  return tests.length > 0 ? `(SELECT ${tests.join(' AND ')})` : undefined;
}

/**
 * Admits the rows for as long as the restrictive policy exists, so that a filter on attributes is not paid for twice.
 * The planner drops the filter here. It stands only so that `CASCADE` drops the two policies together.
 */
const whileInForce = (relation: PgRelation, restrictive: string, sql: string): string =>
  `EXISTS (SELECT FROM pg_policy WHERE polrelid = ${regclass(relation)} AND polname = ${literal(restrictive)}) AND (TRUE OR ${sql})`;

/**
 * By name. Each filter stands twice. The permissive policy admits its rows, so that they close if `CASCADE` drops it,
 * and the restrictive one keeps other policies from widening it. Where there are such others, a guard outlasts both.
 */
export function policiesFor(
  prefix: string,
  relation: PgRelation,
  cases: readonly Case[],
  roleOf: RoleOf,
  { isNeeded, hasWiderPolicies }: { isNeeded: boolean; hasWiderPolicies: boolean },
): Map<string, string> {
  const policies = new Map<string, string>();
  const unfiltered = cases.filter(({ filter }) => !filter).map(roleOf);
  if (unfiltered.length > 0 || isNeeded) {
    const definition = unfiltered.length > 0 ? `TO ${nameList(unfiltered.sort())} USING (TRUE)` : 'USING (FALSE)';
    policies.set(prefix + (isNeeded ? NEEDED : 'rows'), definition);
  }
  for (const [sql, roles] of rolesBySql(cases, roleOf, ({ filter }) => filter?.sql)) {
    const alike = cases.filter(({ filter }) => filter?.sql === sql);
    const restrictive = filterPolicy(prefix, sql);
    const isCostly = alike.some(({ filter }) => filter?.attributes.length);
    const admitted = isCostly ? whileInForce(relation, restrictive, sql) : sql;
    policies.set(`${prefix}rows_${hashOf([sql])}`, holding(admitted, roles));
    policies.set(restrictive, filterDefinition(sql, roles));
    const guard = hasWiderPolicies ? guardOf(relation, alike) : undefined;
    if (guard) policies.set(`${prefix}guard_${hashOf([sql])}`, filterDefinition(guard, roles));
  }
  return policies;
}

const roleSql = (role: string): string => `to_regrole(${literal(identifier(role))})`;

/**
 * Admits whoever is in none of the `managed` roles, before or after `SET ROLE`. Superusers and the target's own login
 * are in those too, and are told apart by being in the owner. Roles with policies of their own are `excepted`.
 */
export function everyoneElse(
  { owner }: PgRelation,
  managed: readonly string[],
  prefixes: readonly string[],
  excepted: readonly string[],
): string {
  if (excepted.includes(PUBLIC)) return 'USING (FALSE)';
  const isUnmanaged = (user: string): string => {
    const isIn = (role: string): string => `pg_has_role(${user}, ${roleSql(role)}, 'MEMBER')`;
    return `(NOT (${managed.map(isIn).join(' OR ') || 'FALSE'}) OR ${isIn(owner)})`;
  };
  const conditions = [
    isUnmanaged('SESSION_USER'),
    isUnmanaged('CURRENT_USER'),
    ...prefixes.map((prefix) => `NOT starts_with(CURRENT_USER, ${literal(prefix)})`),
    ...excepted.map((role) => `pg_has_role(${roleSql(role)}, 'USAGE') IS NOT TRUE`),
  ];
  return `USING ((SELECT ${conditions.join(' AND ')}))`;
}

/** The roles that have a privilege on the table from someone else than Tagwarden, but for its owner. */
export const handGrantees = (relation: PgRelation): string[] => [
  ...granteesOf(relation).filter((role) => !isOfAnyTarget(role)),
  'pg_read_all_data',
  'pg_write_all_data',
];

/**
 * A view or a `SECURITY DEFINER` function reads as its owner, also when a managed login uses it. These are such owners
 * that can use the table, and that no managed login can become.
 */
export function definersOn(installed: Installed, grantees: readonly string[], managed: ReadonlySet<string>): string[] {
  return installed.definers.filter(
    (role) =>
      grantees.some((grantee) => installed.membersOf(grantee).has(role)) &&
      ![...installed.membersOf(role)].some((member) => managed.has(member)),
  );
}
