import { Refusal } from '../../../model/faults';
import { byText, normalize } from '../../../model/names';
import { distinct, quote } from '../../../model/values';
import { type Intended, usesHash } from '../../../targets/intended';
import type { Target } from '../../../targets/target';
import { relationIdSql } from '../ids';
import type { PostgresSession } from '../session';
import { holdsKey, keyTableIn } from './hash-key';
import {
  belongsToAnother,
  grantLists,
  type Installed,
  type OurRole,
  type PgRelation,
  type PgRole,
  type PgSchema,
  type Sealed,
} from './installed';
import { Links } from './links';
import { coveredSchemas } from './locate';
import { managedRoleOf } from './managed-role';
import { prefixOf, PUBLIC, schemaMark } from './names';
import * as ask from './queries';
import { readGrants, readRelations, type RoleName } from './read-relations';
import { readMemberships, readOurRoles } from './read-roles';
import { USER_FUNCTION } from './user-name';

const OLDEST_VERSION = 14_0000;
const ADMINISTRATORS_VERSION = 16_0000;

type Server = {
  self: string;
  database: string;
  version: number;
  caseCollation: string | null;
  publicationsOfAll: string[];
};
type Use = { role: number; relation: number | null; isForeign: boolean };

/** Anyone who may create a schema can copy our comment, and its owner can replace what it holds. So the owner counts too. */
async function readSchemas(
  session: PostgresSession,
  { prefix, self, roles }: Pick<Installed, 'prefix' | 'self' | 'roles'>,
  roleName: RoleName,
): Promise<PgSchema[]> {
  const mark = schemaMark(prefix);
  const rows = await session.query<Omit<PgSchema, 'grants' | 'serves' | 'obstacle'>>(ask.SCHEMAS, [mark]);
  const oids = rows.map(({ oid }) => oid);
  const grantsOf = await readGrants(session, ask.SCHEMA_GRANTS, oids, roleName);
  return rows.map((row) => {
    const isOwn = row.owner === self || (row.isManageable && roles.get(row.owner)?.isSuperuser);
    return {
      ...row,
      grants: grantsOf(row.oid),
      serves: isOwn && row.comment?.startsWith(mark) ? row.comment.slice(mark.length) : undefined,
      obstacle: row.isManageable ? undefined : belongsToAnother(`The schema ${quote(row.name)}`, row.owner, self),
    };
  });
}

/** The roles in the grants that only someone else than the owner can take back. */
function granteesOfOthers(objects: Iterable<PgSchema | PgRelation>): Set<string> {
  const found = new Set<string>();
  for (const object of objects) {
    for (const grants of grantLists(object).keys())
      for (const { grantee, grantor } of grants) if (grantor !== object.owner) found.add(grantee);
  }
  return found;
}

/** Reads all that a rollout of these tables depends on. `everything` adds the relations that could bypass it. */
export async function readInstalled(
  session: PostgresSession,
  target: Target,
  intended: Intended,
  scope: 'rollout' | 'everything' = 'rollout',
): Promise<Installed> {
  const [server] = await session.query<Server>(ask.SERVER);
  if (!server || server.version < OLDEST_VERSION)
    throw new Refusal('invalid', 'A rollout needs PostgreSQL 14 or later.');
  const { self, version } = server;
  const prefix = prefixOf(target, server.database);

  const everyone = (await session.query<PgRole>(ask.ROLES)).sort((a, b) => byText(a.name, b.name));
  const roles = new Map(everyone.map((role) => [role.name, role]));
  const names = new Map(everyone.map(({ oid, name }) => [oid, name])).set(0, PUBLIC);
  const roleName: RoleName = (oid) => names.get(oid) ?? String(oid);
  const ourRoles = everyone.filter(({ name }) => name.startsWith(prefix));
  const uses = await session.query<Use>(ask.USES, [ourRoles.map(({ oid }) => oid), prefix]);

  const schemas = await readSchemas(session, { prefix, self, roles }, roleName);
  const marked = schemas.filter(({ serves }) => serves !== undefined);
  const ourSchemas = marked.map(({ oid }) => oid);
  const covered = coveredSchemas(intended.tables);
  const links = await Links.read(session);
  const further = [
    ...(intended.tables.some(usesHash) || scope === 'everything' ? links.oids : []),
    ...(scope === 'everything' ? await session.query<{ oid: number }>(ask.GRANTED_BY_HAND) : []).map(({ oid }) => oid),
  ];
  const reach = {
    schemas: [...ourSchemas, ...schemas.filter(({ name }) => covered.has(normalize(name))).map(({ oid }) => oid)],
    relations: distinct([...further, ...uses.flatMap(({ relation }) => relation ?? [])]),
    prefix,
    ourSchemas,
    self,
  };
  const relations = await readRelations(session, reach, roleName);

  const pinned = granteesOfOthers([...schemas, ...relations.values()]);
  for (const { role, isForeign } of uses) if (isForeign) pinned.add(roleName(role));
  const known = { prefix, self, roles, hasRoleAdministrators: version >= ADMINISTRATORS_VERSION };
  const found = { ...known, schemas: new Map(schemas.map((schema) => [schema.name, schema])), relations, links };
  const named = async (query: string, ...values: unknown[]): Promise<string[]> =>
    (await session.query<{ oid: number }>(query, values)).map(({ oid }) => roleName(oid));
  const ours = await readOurRoles(session, known, intended, pinned);
  const isManaged = ({ name }: OurRole): boolean => name.startsWith(managedRoleOf(prefix));
  const hasIds = intended.tables.some(({ engineId }) => engineId !== undefined);
  const [ids] = hasIds ? await session.query<{ start: string }>(`SELECT ${relationIdSql("''")} AS start`) : [];
  const isKeyInstalled = target.hashKey && (await holdsKey(session, keyTableIn(found), target.hashKey));
  return {
    ...found,
    roleName,
    caseCollation: server.caseCollation ?? undefined,
    idPrefix: ids?.start ?? '',
    ours: ours.filter((role) => !isManaged(role)),
    managed: ours.filter(isManaged),
    membersOf: await readMemberships(session, roles, roleName),
    defaultGrantees: await named(ask.DEFAULT_GRANTEES, ourSchemas),
    definers: (await named(ask.DEFINERS)).sort(byText),
    publicationsOfAll: server.publicationsOfAll,
    key: !target.hashKey ? 'absent' : isKeyInstalled ? 'installed' : 'missing',
    userFunction: (await session.query<Sealed>(ask.USER_FUNCTION, [ourSchemas, USER_FUNCTION]))[0],
  };
}
