import { groupBy } from '../../../model/maps';
import type { EngineName } from '../../../targets/intended';
import { identifier, literal } from '../dialect';
import type { BoundTable, Case, RoleOf } from './cases';
import { regrant, type Wanted, withoutDefaults } from './grants';
import type { Installed, PgColumn, PgRelation } from './installed';
import { hashOf, nameList, qualified, sealOf } from './names';

/** In a subquery, so that it is asked once and not for each row. */
const isInAny = (roles: readonly string[]): string =>
  `(SELECT ${roles.map((role) => `pg_has_role(${literal(role)}, 'USAGE')`).join(' OR ')})`;

/** The roles of these cases, by the SQL that each gets, in an order that depends on nothing else. */
export function rolesBySql(
  cases: readonly Case[],
  roleOf: RoleOf,
  sqlOf: (one: Case) => string | undefined,
): [string, string[]][] {
  const bySql = groupBy(cases, sqlOf);
  const texts = [...bySql.keys()].filter((sql) => sql !== undefined).sort();
  return texts.map((sql) => [sql, bySql.get(sql)?.map(roleOf).sort() ?? []]);
}

/** Masks come first, so that someone who has got into two roles sees the mask. Anyone in neither sees NULL. */
function columnSql(column: PgColumn, readers: readonly Case[], roleOf: RoleOf): string {
  const name = identifier(column.name);
  const masks = rolesBySql(readers, roleOf, ({ masks }) => masks.get(column)?.sql);
  // Column grants alone would not hide it: a view that is built on ours reads with its owner's.
  if (masks.length === 0 && readers.every((one) => one.outcome.hidden.length === 0 || one.visible.includes(column)))
    return name;
  const clear = rolesBySql(readers, roleOf, ({ masks, visible }) =>
    !masks.has(column) && visible.includes(column) ? name : undefined,
  );
  const branches = [...masks, ...clear].map(([sql, roles]) => `WHEN ${isInAny(roles)} THEN ${sql}`);
  return `${branches.length > 0 ? `CASE ${branches.join(' ')} END` : `CAST(NULL AS ${column.type})`} AS ${name}`;
}

/**
 * Conditions on the table's rows, of which at most one applies to any login. No index can serve a filter inside an
 * `OR`, so each filter on attributes has a condition of its own. A login that has got under two filters then has no rows.
 */
function rowConditions(readers: readonly Case[], roleOf: RoleOf): string[] {
  const isApart = ({ filter }: Case): boolean => Boolean(filter?.attributes.length);
  const filtersOf = (cases: readonly Case[]): [string, string[]][] =>
    rolesBySql(cases, roleOf, ({ filter }) => filter?.sql);
  const isNotIn = (cases: readonly Case[]): string[] =>
    cases.length > 0 ? [`NOT ${isInAny(cases.map(roleOf).sort())}`] : [];
  const [apart, rest] = [readers.filter(isApart), readers.filter((one) => !isApart(one))];
  const conditions = filtersOf(apart).map(([sql, roles]) => [
    isInAny(roles),
    ...isNotIn(readers.filter(({ filter }) => filter && filter.sql !== sql)),
    sql,
  ]);
  const limits = filtersOf(rest).map(([sql, roles]) => `(NOT ${isInAny(roles)} OR ${sql})`);
  if (rest.length > 0 || apart.length === 0)
    conditions.push([isInAny(rest.map(roleOf).sort()), ...isNotIn(apart), ...limits]);
  return conditions.map((parts) => parts.join(' AND '));
}

/** One view serves all the table's readers. It reads as its owner, past row security, so it holds the filters too. */
function queryOf({ relation, columns }: BoundTable, readers: readonly Case[], roleOf: RoleOf): string {
  const list = columns.map((column) => columnSql(column, readers, roleOf)).join(', ');
  const sources = rowConditions(readers, roleOf).map((condition) => `FROM ${qualified(relation)} WHERE ${condition}`);
  if (sources.length === 1) return `SELECT ${list} ${sources.join()}`;
  const names = nameList(columns.map(({ name }) => name));
  return `SELECT ${list} FROM (${sources.map((source) => `SELECT ${names} ${source}`).join(' UNION ALL ')}) AS filtered`;
}

/** A view that something is built on cannot be dropped, and can be replaced only by one with the same columns first. */
function inShapeOf(view: PgRelation, source: (name: string) => string): string[] {
  return view.columns.map(({ name, declared, collation, kind }) => {
    const collate = collation ?? (kind === 'text' ? '"default"' : undefined);
    return `CAST(${source(name)} AS ${declared})${collate ? ` COLLATE ${collate}` : ''} AS ${identifier(name)}`;
  });
}

function reshaped(view: PgRelation, query: string, { columns }: BoundTable): string {
  const added = new Set(columns.map(({ name }) => name));
  const kept = inShapeOf(view, (name) => (added.delete(name) ? identifier(name) : 'NULL'));
  return `SELECT ${[...kept, ...Array.from(added, identifier)].join(', ')} FROM (${query}) AS masked`;
}

export const isIntact = (view: PgRelation, installed: Installed): boolean =>
  view.seal !== null &&
  view.options.join() === 'security_barrier=true' &&
  view.owner === installed.schemas.get(view.schema)?.owner;

/** A view's comment is its seal, and then a digest of what it gives each role. */
const isSealed = (view: PgRelation | undefined, seal: string): boolean => view?.seal?.startsWith(seal) ?? false;

const digestOf = ({ relation }: BoundTable, { filter, visible, masks, fixed }: Case, role: string): string =>
  hashOf([
    role,
    relation.oid,
    filter && [filter.sql, filter.columns.map(({ position }) => position)],
    visible.map((column) => [column.name, column.position, masks.get(column)?.sql]),
    ...fixed.map(({ position }) => position),
  ]);

const readersOf = ({ cases }: BoundTable): Case[] => cases.filter(({ visible }) => visible.length > 0);

/** After a rename, the same names can mean another table or other columns. */
const viewSeal = ({ relation, columns }: BoundTable, query: string): string =>
  sealOf(
    query,
    relation.oid,
    columns.map(({ position }) => position),
  );

export const viewGrants = (bound: BoundTable, roleOf: RoleOf): Wanted =>
  new Map(
    readersOf(bound).map((one) => [
      roleOf(one),
      [{ privilege: 'SELECT', columns: one.visible.map(({ name }) => name) }],
    ]),
  );

/** The roles to which the view, as it is, gives the right rows and values. */
export function servedBy(installed: Installed, bound: BoundTable, view: PgRelation, roleOf: RoleOf): Set<string> {
  const readers = isIntact(view, installed) ? readersOf(bound) : [];
  const isCurrent = isSealed(view, viewSeal(bound, queryOf(bound, readers, roleOf)));
  return new Set(
    readers.filter((one) => isCurrent || view.seal?.includes(digestOf(bound, one, roleOf(one)))).map(roleOf),
  );
}

function define(
  installed: Installed,
  place: EngineName,
  view: PgRelation | undefined,
  query: string,
  seal: string,
  wanted: Wanted,
  digests: () => readonly string[] = () => [],
): string[] {
  const name = qualified(place);
  const on = `TABLE ${name}`;
  if (view && isSealed(view, seal) && isIntact(view, installed)) return regrant(on, wanted, view);

  const owner = installed.schemas.get(place.schema)?.owner ?? installed.self;
  const definition = `VIEW ${name} WITH (security_barrier = true) AS ${query}`;
  const finish = [
    ...((view?.hasDependents ? view.owner : installed.self) === owner
      ? []
      : [`ALTER VIEW ${name} OWNER TO ${identifier(owner)}`]),
    `COMMENT ON VIEW ${name} IS ${literal([seal, ...digests()].join(' '))}`,
  ];
  if (view?.hasDependents) return [`CREATE OR REPLACE ${definition}`, ...finish, ...regrant(on, wanted, view)];
  return [
    ...(view ? [`DROP VIEW ${name}`] : []),
    `CREATE ${definition}`,
    ...finish,
    ...withoutDefaults(on, installed.defaultGrantees),
    ...regrant(on, wanted),
  ];
}

/** The statements that make a table's masking view, at `place`, what it should be. */
export function defineView(
  installed: Installed,
  bound: BoundTable,
  place: EngineName,
  view: PgRelation | undefined,
  roleOf: RoleOf,
): { statements: string[]; isOutdated: boolean } {
  const readers = readersOf(bound);
  const query = queryOf(bound, readers, roleOf);
  const seal = viewSeal(bound, query);
  const digests = (): string[] => readers.map((one) => digestOf(bound, one, roleOf(one)));
  const shaped = view?.hasDependents ? reshaped(view, query, bound) : query;
  const statements = define(installed, place, view, shaped, seal, viewGrants(bound, roleOf), digests);
  return { statements, isOutdated: !isSealed(view, seal) };
}

/** For a view that is no longer wanted, but cannot be dropped: nobody can hold up a revocation by building on it. */
export function emptyView(installed: Installed, view: PgRelation): string[] {
  const query = `SELECT ${inShapeOf(view, () => 'NULL').join(', ')} WHERE FALSE`;
  return define(installed, view, view, query, sealOf(query), new Map());
}
