import type { PostgresSession } from '../../connectors/postgresql';
import { append } from '../../engine';
import { distinct } from '../../model/values';
import type { Kind } from '../sql';
import type { Grant, HeldColumn, Policy, Relation } from './held';
import * as ask from './queries';

const KINDS = new Map<string | null, Kind>([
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

export type Acl = string | null;
export type RoleName = (oid: number) => string;

type ColumnRow = [position: number, name: string, type: number, modifier: number, collation: number, acl: Acl];
type RelationRow = Omit<Relation, 'grants' | 'columns' | 'policies' | 'sequences'> & {
  acl: Acl;
  columns: ColumnRow[] | null;
};

const NO_GRANTS: readonly Grant[] = [];

/** Has the server take apart each distinct list of privileges. */
export async function readGrants(
  session: PostgresSession,
  acls: readonly Acl[],
  roleName: RoleName,
): Promise<(acl: Acl) => readonly Grant[]> {
  type Row = { acl: Acl; grants: [number, number, string, boolean][] };
  const rows = await session.query<Row>(ask.GRANTS, [distinct(acls)]);
  const grantOf = ([grantee, grantor, privilege, isGrantable]: Row['grants'][number]): Grant => ({
    grantee: roleName(grantee),
    grantor: roleName(grantor),
    privilege,
    isGrantable,
  });
  const lists = new Map(rows.map(({ acl, grants }) => [acl, grants.map(grantOf)]));
  return (acl) => lists.get(acl) ?? NO_GRANTS;
}

async function readColumns(
  session: PostgresSession,
  rows: readonly ColumnRow[],
  grantsOf: (acl: Acl) => readonly Grant[],
): Promise<(row: ColumnRow) => HeldColumn> {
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
  return ([position, name, oid, modifier, collation, acl]) => {
    const { declared = 'text', type = 'text', base = null } = types.get(`${oid} ${modifier}`) ?? {};
    const kind = KINDS.get(base) ?? 'other';
    return {
      position,
      name,
      declared,
      type,
      kind,
      collation: collations.get(collation) ?? null,
      grants: grantsOf(acl),
    };
  };
}

export interface Reach {
  readonly schemas: readonly number[];
  readonly relations: readonly number[];
  readonly prefix: string;
  readonly ourSchemas: readonly number[];
}

export async function readRelations(
  session: PostgresSession,
  { schemas, relations, prefix, ourSchemas }: Reach,
  roleName: RoleName,
): Promise<Map<number, Relation>> {
  const rows = await session.query<RelationRow>(ask.RELATIONS, [schemas, relations, prefix, ourSchemas]);
  const columnRows = rows.flatMap(({ columns }) => columns ?? []);
  const acls = [...rows.map(({ acl }) => acl), ...columnRows.map((row) => row[5])];
  const grantsOf = await readGrants(session, acls, roleName);
  const columnOf = await readColumns(session, columnRows, grantsOf);

  const policies = new Map<number, Policy[]>();
  type PolicyRow = Omit<Policy, 'roles'> & { relation: number; roles: number[] };
  for (const { relation, roles, ...policy } of await session.query<PolicyRow>(ask.POLICIES)) {
    append(policies, relation, { ...policy, roles: roles.map(roleName) });
  }
  const sequences = new Map<number, number[]>();
  for (const { relation, oid } of await session.query<{ relation: number; oid: number }>(ask.SEQUENCES)) {
    append(sequences, relation, oid);
  }

  const relationOf = ({ acl, columns, ...row }: RelationRow): Relation => ({
    ...row,
    grants: grantsOf(acl),
    columns: (columns ?? []).map(columnOf),
    policies: policies.get(row.oid) ?? [],
    sequences: sequences.get(row.oid) ?? [],
  });
  return new Map(rows.map((row) => [row.oid, relationOf(row)]));
}
