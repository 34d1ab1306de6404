import { groupBy, remember } from '../../../model/maps';
import { distinct, quote } from '../../../model/values';
import type { SqlKind } from '../../../targets/sql';
import type { PostgresSession } from '../session';
import {
  belongsToAnother,
  type PgColumn,
  type PgGrant,
  type PgPolicy,
  type PgRelation,
  type ServerRoles,
} from './installed';
import { qualified } from './names';
import * as ask from './queries';

const KINDS = new Map<string | null, SqlKind>([
  ['text', 'text'],
  ['varchar', 'text'],
  ['bpchar', 'text'],
  ['name', 'text'],
  ['citext', 'text'],
  ['enum', 'label'],
  ['uuid', 'label'],
  ['int2', 'integer'],
  ['int4', 'integer'],
  ['int8', 'integer'],
  ['numeric', 'decimal'],
  ['float4', 'float'],
  ['float8', 'float'],
  ['bool', 'boolean'],
  ['date', 'date'],
  ['timestamp', 'timestamp'],
  ['timestamptz', 'instant'],
]);

type ColumnRow = [position: number, name: string, type: number, modifier: number, collation: number];
type RelationRow = Omit<PgRelation, 'grants' | 'columns' | 'policies' | 'sequences' | 'isManageable' | 'obstacle'> & {
  hasOwnersRights: boolean;
  isReachable: boolean;
  columns: ColumnRow[] | null;
};

const NO_GRANTS: readonly PgGrant[] = [];

/** By an object's oid, and a column's position. What has the same grants has the same list. */
export async function readGrants(
  session: PostgresSession,
  { roleName }: ServerRoles,
  query: string,
  objects: readonly { oid: number }[],
): Promise<(oid: number, position?: number) => readonly PgGrant[]> {
  type Row = { oids: number[]; positions: number[]; grants: [number, number, string, boolean][] };
  const lists = new Map<number, (readonly PgGrant[])[]>();
  for (const row of await session.query<Row>(query, [objects.map(({ oid }) => oid)])) {
    const grants = row.grants.map(([grantee, grantor, privilege, isGrantable]) => ({
      grantee: roleName(grantee),
      grantor: roleName(grantor),
      privilege,
      isGrantable,
    }));
    row.oids.forEach((oid, i) => (remember(lists, oid, () => [])[row.positions[i] ?? 0] = grants));
  }
  return (oid, position = 0) => lists.get(oid)?.[position] ?? NO_GRANTS;
}

async function readColumns(
  session: PostgresSession,
  rows: readonly ColumnRow[],
): Promise<(row: ColumnRow, grants: readonly PgGrant[]) => PgColumn> {
  const used = [...new Map(rows.map(([, , oid, modifier]) => [`${oid} ${modifier}`, { oid, modifier }])).values()];
  type TypeRow = { oid: number; modifier: number; declared: string; type: string; base: string | null };
  const found = await session.query<TypeRow>(ask.TYPES, [
    used.map(({ oid }) => oid),
    used.map((type) => type.modifier),
  ]);
  const types = new Map(found.map((type) => [`${type.oid} ${type.modifier}`, type]));
  const named = await session.query<{ oid: number; name: string }>(ask.COLLATIONS, [
    distinct(rows.map((row) => row[4])),
  ]);
  const collations = new Map(named.map(({ oid, name }) => [oid, name]));
  return ([position, name, oid, modifier, collation], grants) => {
    const { declared = 'text', type = 'text', base = null } = types.get(`${oid} ${modifier}`) ?? {};
    const kind = KINDS.get(base) ?? 'other';
    return { position, name, declared, type, kind, collation: collations.get(collation) ?? null, grants };
  };
}

function obstacleTo(row: RelationRow, self: string): string | undefined {
  if (!row.hasOwnersRights) return belongsToAnother(qualified(row), row.owner, self);
  return row.isReachable ? undefined : `${quote(self)} needs USAGE on the schema ${quote(row.schema)}.`;
}

export async function readRelations(
  session: PostgresSession,
  server: ServerRoles,
  { schemas, relations, ourSchemas }: Record<'schemas' | 'relations' | 'ourSchemas', readonly number[]>,
): Promise<Map<number, PgRelation>> {
  const { prefix, self, roleName } = server;
  const rows = await session.query<RelationRow>(ask.RELATIONS, [schemas, relations, prefix, ourSchemas]);
  const columnRows = rows.flatMap(({ columns }) => columns ?? []);
  const grantsOf = await readGrants(session, server, ask.RELATION_GRANTS, rows);
  const columnGrantsOf = await readGrants(session, server, ask.COLUMN_GRANTS, rows);
  const columnOf = await readColumns(session, columnRows);
  const byRelation = async <Row>(query: string): Promise<Map<number, Row[]>> =>
    groupBy(await session.query<Row & { relation: number }>(query), ({ relation }) => relation);
  const policies = await byRelation<Omit<PgPolicy, 'roles'> & { roles: number[] }>(ask.POLICIES);
  const sequences = await byRelation<{ oid: number }>(ask.SEQUENCES);

  const relationOf = (row: RelationRow): PgRelation =>
    Object.assign(row, {
      isManageable: row.hasOwnersRights && row.isReachable,
      obstacle: obstacleTo(row, self),
      grants: grantsOf(row.oid),
      columns: (row.columns ?? [])
        .sort(([a], [b]) => a - b)
        .map((column) => columnOf(column, columnGrantsOf(row.oid, column[0]))),
      policies: policies.get(row.oid)?.map((policy) => ({ ...policy, roles: policy.roles.map(roleName) })) ?? [],
      sequences: sequences.get(row.oid)?.map(({ oid }) => oid) ?? [],
    });
  return new Map(rows.map((row) => [row.oid, relationOf(row)]));
}
