import type { PostgresSession } from '../../connectors/postgresql';
import { Refusal } from '../../model/faults';
import { byText, normalize } from '../../model/names';
import { distinct, quote } from '../../model/values';
import type { Intended } from '../intended';
import type { Target } from '../target';
import type { Held, OurRole, Relation, Role, Schema, Sealed } from './held';
import { isOfAnyTarget, prefixOf, PUBLIC, schemaMark } from './names';
import * as ask from './queries';
import { type Acl, readGrants, readRelations, type RoleName } from './read-relations';
import { USER_FUNCTION } from './user-name';

const OLDEST_VERSION = 14_0000;
/** From this version on, a membership is revoked only by its grantor, who for any superuser is the first one. */
const GRANTORS_COUNT = 16_0000;
const FIRST_SUPERUSER = 10;

type Server = { self: string; database: string; version: number; caseCollation: string | null };
type Use = { role: number; relation: number | null; isForeign: boolean };

async function readSchemas(session: PostgresSession, prefix: string, roleName: RoleName): Promise<Schema[]> {
  const mark = schemaMark(prefix);
  const rows = await session.query<Omit<Schema, 'grants' | 'serves'> & { acl: Acl }>(ask.SCHEMAS, [mark]);
  const acls = rows.map(({ acl }) => acl);
  const grantsOf = await readGrants(session, acls, roleName);
  return rows.map(({ acl, ...row }) => ({
    ...row,
    grants: grantsOf(acl),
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

/** The grantees of what only someone else can revoke. */
function granteesOfOthers(objects: Iterable<Schema | Relation>): Set<string> {
  const found = new Set<string>();
  for (const object of objects) {
    const lists = new Set([object.grants, ...('columns' in object ? object.columns.map(({ grants }) => grants) : [])]);
    for (const grants of lists) {
      for (const { grantee, grantor } of grants)
        if (!object.isManageable || grantor !== object.owner) found.add(grantee);
    }
  }
  return found;
}

async function readOurRoles(
  session: PostgresSession,
  roles: readonly Role[],
  {
    self,
    version,
    roleName,
    isPinned,
  }: { self?: Role; version: number; roleName: RoleName; isPinned: (role: Role) => boolean },
): Promise<OurRole[]> {
  const oids = roles.map(({ oid }) => oid);
  const grantor = version < GRANTORS_COUNT ? null : self?.isSuperuser ? FIRST_SUPERUSER : self?.oid;
  type Row = { oid: number; members: number[]; isAltered: boolean };
  const rows = new Map(
    (await session.query<Row>(ask.MEMBERS, [oids, self?.oid, grantor])).map((row) => [row.oid, row]),
  );
  const inOthers = new Set((await session.query<{ oid: number }>(ask.ROLES_IN_OTHERS, [oids])).map(({ oid }) => oid));
  return roles.map((role) => {
    const { members = [], isAltered = false } = rows.get(role.oid) ?? {};
    const powers = [
      role.canLogin,
      role.isSuperuser,
      role.bypassesRowSecurity,
      role.createsRoles,
      role.createsDatabases,
    ];
    return {
      name: role.name,
      members: members.map(roleName).sort(byText),
      isAltered: isAltered || inOthers.has(role.oid) || role.replicates || powers.includes(true),
      isPinned: isPinned(role),
    };
  });
}

/** Reads all that a rollout of these tables builds on, and the relations with the oids `further`. */
export async function readHeld(
  session: PostgresSession,
  target: Target,
  { tables, logins }: Intended,
  further: readonly number[] = [],
): Promise<Held> {
  const [server] = await session.query<Server>(ask.SERVER);
  if (!server || server.version < OLDEST_VERSION)
    throw new Refusal('invalid', 'A rollout needs PostgreSQL 14 or later.');
  const { self, version } = server;
  const prefix = prefixOf(target, server.database);

  const everyone = (await session.query<Role>(ask.ROLES)).sort((a, b) => byText(a.name, b.name));
  const roles = new Map(everyone.map((role) => [role.name, role]));
  checkLogins(logins, roles);
  const names = new Map(everyone.map(({ oid, name }) => [oid, name])).set(0, PUBLIC);
  const roleName: RoleName = (oid) => names.get(oid) ?? String(oid);
  const ourRoles = everyone.filter(({ name }) => name.startsWith(prefix));
  const uses = await session.query<Use>(ask.USES, [ourRoles.map(({ oid }) => oid), prefix]);

  const schemas = await readSchemas(session, prefix, roleName);
  const marked = schemas.filter(({ serves }) => serves !== undefined);
  checkOwners(marked, self, roles);
  const ourSchemas = marked.map(({ oid }) => oid);
  const covered = new Set(tables.map(({ schema }) => normalize(schema)));
  const reach = {
    schemas: [...ourSchemas, ...schemas.filter(({ name }) => covered.has(normalize(name))).map(({ oid }) => oid)],
    relations: distinct([...further, ...uses.flatMap(({ relation }) => relation ?? [])]),
    prefix,
    ourSchemas,
  };
  const relations = await readRelations(session, reach, roleName);

  const pinned = granteesOfOthers([...schemas, ...relations.values()]);
  for (const { role, isForeign } of uses) if (isForeign) pinned.add(roleName(role));
  const isPinned = ({ name }: Role): boolean => pinned.has(name);
  const named = async (query: string, ...values: unknown[]): Promise<string[]> =>
    (await session.query<{ oid: number }>(query, values)).map(({ oid }) => roleName(oid));
  return {
    prefix,
    self,
    caseCollation: server.caseCollation ?? undefined,
    hasRoleAdministrators: version >= GRANTORS_COUNT,
    roles,
    ours: await readOurRoles(session, ourRoles, { self: roles.get(self), version, roleName, isPinned }),
    schemas: new Map(schemas.map((schema) => [schema.name, schema])),
    relations,
    defaultGrantees: await named(ask.DEFAULT_GRANTEES, ourSchemas),
    usersOfAllData: await named(ask.USERS_OF_ALL_DATA),
    userFunction: (await session.query<Sealed>(ask.USER_FUNCTION, [ourSchemas, USER_FUNCTION]))[0],
  };
}
