import type { PostgresSession } from '../../connectors/postgresql';
import { Refusal } from '../../model/faults';
import { byText, normalize } from '../../model/names';
import { distinct, quote } from '../../model/values';
import type { Intended } from '../intended';
import type { Target } from '../target';
import { grantLists, type Held, type Relation, type Role, type Schema, type Sealed } from './held';
import { isOfAnyTarget, prefixOf, PUBLIC, schemaMark } from './names';
import * as ask from './queries';
import { readGrants, readRelations, type RoleName } from './read-relations';
import { readOurRoles } from './read-roles';
import { USER_FUNCTION } from './user-name';

const OLDEST_VERSION = 14_0000;
const ADMINISTRATORS_VERSION = 16_0000;

type Server = { self: string; database: string; version: number; caseCollation: string | null };
type Use = { role: number; relation: number | null; isForeign: boolean };

async function readSchemas(session: PostgresSession, prefix: string, roleName: RoleName): Promise<Schema[]> {
  const mark = schemaMark(prefix);
  const rows = await session.query<Omit<Schema, 'grants' | 'serves'>>(ask.SCHEMAS, [mark]);
  const oids = rows.map(({ oid }) => oid);
  const grantsOf = await readGrants(session, ask.SCHEMA_GRANTS, oids, roleName);
  return rows.map((row) => ({
    ...row,
    grants: grantsOf(row.oid),
    serves: row.comment?.startsWith(mark) ? row.comment.slice(mark.length) : undefined,
  }));
}

/** Anyone who may create a schema can copy our comment, and its owner can replace what it holds. */
function checkOwners(schemas: readonly Schema[], self: string, roles: ReadonlyMap<string, Role>): void {
  for (const { name, owner, isManageable } of schemas) {
    if (owner === self || (isManageable && roles.get(owner)?.isSuperuser)) continue;
    throw new Refusal(
      'invalid',
      `The schema ${quote(name)} is marked as this target's, but belongs to ${quote(owner)}, not to ${quote(self)}. Connect as the role that made it, or change its owner.`,
    );
  }
}

/** To PostgreSQL, "public" is everyone, and a long name is whichever role has its first 63 bytes. */
function checkLogins(logins: readonly string[], roles: ReadonlyMap<string, Role>): void {
  const unknown = logins.find((login) => !roles.has(login) || isOfAnyTarget(login));
  if (unknown !== undefined) throw new Refusal('invalid', `The database has no login ${quote(unknown)}.`);
}

/** The roles in the grants and policies that only someone else can take back. */
function granteesOfOthers(objects: Iterable<Schema | Relation>): Set<string> {
  const found = new Set<string>();
  for (const object of objects) {
    for (const grants of grantLists(object).keys()) {
      for (const { grantee, grantor } of grants)
        if (!object.isManageable || grantor !== object.owner) found.add(grantee);
    }
    if (!object.isManageable && 'policies' in object)
      for (const role of object.policies.flatMap(({ roles }) => roles)) found.add(role);
  }
  return found;
}

/** Reads all that a rollout of these tables builds on, and the relations with the oids `further`. */
export async function readHeld(
  session: PostgresSession,
  target: Target,
  intended: Intended,
  further: readonly number[] = [],
): Promise<Held> {
  const [server] = await session.query<Server>(ask.SERVER);
  if (!server || server.version < OLDEST_VERSION)
    throw new Refusal('invalid', 'A rollout needs PostgreSQL 14 or later.');
  const { self, version } = server;
  const prefix = prefixOf(target, server.database);

  const everyone = (await session.query<Role>(ask.ROLES)).sort((a, b) => byText(a.name, b.name));
  const roles = new Map(everyone.map((role) => [role.name, role]));
  checkLogins(intended.logins, roles);
  const names = new Map(everyone.map(({ oid, name }) => [oid, name])).set(0, PUBLIC);
  const roleName: RoleName = (oid) => names.get(oid) ?? String(oid);
  const ourRoles = everyone.filter(({ name }) => name.startsWith(prefix));
  const uses = await session.query<Use>(ask.USES, [ourRoles.map(({ oid }) => oid), prefix]);

  const schemas = await readSchemas(session, prefix, roleName);
  const marked = schemas.filter(({ serves }) => serves !== undefined);
  checkOwners(marked, self, roles);
  const ourSchemas = marked.map(({ oid }) => oid);
  const covered = new Set(intended.tables.map(({ schema }) => normalize(schema)));
  const reach = {
    schemas: [...ourSchemas, ...schemas.filter(({ name }) => covered.has(normalize(name))).map(({ oid }) => oid)],
    relations: distinct([...further, ...uses.flatMap(({ relation }) => relation ?? [])]),
    prefix,
    ourSchemas,
  };
  const relations = await readRelations(session, reach, roleName);

  const pinned = granteesOfOthers([...schemas, ...relations.values()]);
  for (const { role, isForeign } of uses) if (isForeign) pinned.add(roleName(role));
  const known = { prefix, self, roles, hasRoleAdministrators: version >= ADMINISTRATORS_VERSION };
  const named = async (query: string, ...values: unknown[]): Promise<string[]> =>
    (await session.query<{ oid: number }>(query, values)).map(({ oid }) => roleName(oid));
  return {
    ...known,
    caseCollation: server.caseCollation ?? undefined,
    ours: await readOurRoles(session, known, intended, pinned),
    schemas: new Map(schemas.map((schema) => [schema.name, schema])),
    relations,
    defaultGrantees: await named(ask.DEFAULT_GRANTEES, ourSchemas),
    usersOfAllData: await named(ask.USERS_OF_ALL_DATA),
    userFunction: (await session.query<Sealed>(ask.USER_FUNCTION, [ourSchemas, USER_FUNCTION]))[0],
  };
}
