import { Refusal } from '../../../model/faults';
import { Memo } from '../../../model/maps';
import { byText, normalize } from '../../../model/names';
import { distinct, quote } from '../../../model/values';
import { type Intended, usesHash } from '../../../targets/intended';
import type { Target } from '../../../targets/target';
import { relationIdSql } from '../ids';
import type { PostgresSession } from '../session';
import { readValueDigests } from './attribute-rows';
import { attributeTableIn, isReadable } from './attribute-table';
import { holdsKey, keyTableIn } from './hash-key';
import {
  belongsToAnother,
  grantsOn,
  type Installed,
  type OurRole,
  type PgRole,
  type PgSchema,
  type Sealed,
  type ServerRoles,
} from './installed';
import { Links } from './links';
import { coveredSchemas } from './locate';
import { managedRoleOf } from './managed-role';
import { isOfAnyTarget, prefixOf, PUBLIC, schemaMark } from './names';
import * as ask from './queries';
import { readGrants, readRelations } from './read-relations';
import { readMemberships, readOurRoles } from './read-roles';

const OLDEST_VERSION = 14_0000;
const ADMINISTRATORS_VERSION = 16_0000;

type Server = Pick<Installed, 'self' | 'caseCollation' | 'publicationsOfAll'> & { database: string; version: number };
type Use = { role: number; relation: number | null; isForeign: boolean };

/** Anyone who may create a schema can copy our comment, and its owner can replace what it holds. So the owner counts too. */
async function readSchemas(session: PostgresSession, server: ServerRoles): Promise<PgSchema[]> {
  const { prefix, self, roles } = server;
  const mark = schemaMark(prefix);
  const rows = await session.query<Omit<PgSchema, 'grants' | 'serves' | 'obstacle'>>(ask.SCHEMAS, [mark]);
  const grantsOf = await readGrants(session, server, ask.SCHEMA_GRANTS, rows);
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

export async function readPrefix(session: PostgresSession, target: Target): Promise<string> {
  const [here] = await session.query<{ database: string }>('SELECT current_database() AS database');
  return prefixOf(target, here?.database ?? '');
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
  const roleName = (oid: number): string => names.get(oid) ?? String(oid);
  const known = { prefix, self, roles, roleName, hasRoleAdministrators: version >= ADMINISTRATORS_VERSION };
  const ourRoles = everyone.filter(({ name }) => name.startsWith(prefix));
  const uses = await session.query<Use>(ask.USES, [ourRoles.map(({ oid }) => oid), prefix]);

  const schemas = await readSchemas(session, known);
  const ourSchemas = schemas.filter(({ serves }) => serves !== undefined).map(({ oid }) => oid);
  const covered = coveredSchemas(intended.tables);
  const links = await Links.read(session);
  const further = [
    ...(intended.tables.some(usesHash) || scope === 'everything' ? links.oids : []),
    ...(scope === 'everything' ? await session.query<{ oid: number }>(ask.GRANTED_BY_HAND) : []).map(({ oid }) => oid),
  ];
  const relations = await readRelations(session, known, {
    schemas: [...ourSchemas, ...schemas.filter(({ name }) => covered.has(normalize(name))).map(({ oid }) => oid)],
    relations: distinct([...further, ...uses.flatMap(({ relation }) => relation ?? [])]),
    ourSchemas,
  });

  // Only its grantor can take a grant back, and we act as the owner.
  const pinned = new Set<string>();
  for (const object of [...schemas, ...relations.values()])
    for (const { grantee, grantor } of grantsOn(object)) if (grantor !== object.owner) pinned.add(grantee);
  for (const { role, isForeign } of uses) if (isForeign) pinned.add(roleName(role));
  const found = { ...known, schemas: new Map(schemas.map((schema) => [schema.name, schema])), relations, links };
  const named = async (query: string, ...values: unknown[]): Promise<string[]> =>
    (await session.query<{ oid: number }>(query, values)).map(({ oid }) => roleName(oid));
  const ours = await readOurRoles(session, known, intended, pinned);
  const isManaged = ({ name }: OurRole): boolean => name.startsWith(managedRoleOf(prefix));
  const hasIds = intended.tables.some(({ engineId }) => engineId !== undefined);
  const [ids] = hasIds ? await session.query<{ start: string }>(`SELECT ${relationIdSql("''")} AS start`) : [];
  const isKeyInstalled = target.hashKey && (await holdsKey(session, keyTableIn(found), target.hashKey));
  const foreign = everyone.filter(({ name }) => !isOfAnyTarget(name));
  const members = new Memo(await readMemberships(session, known, foreign));
  const functions = await session.query<Sealed & { signature: string }>(ask.FUNCTIONS, [ourSchemas]);
  const values = attributeTableIn(found);
  return {
    ...found,
    caseCollation: server.caseCollation ?? undefined,
    idPrefix: ids?.start ?? '',
    ours: ours.filter((role) => !isManaged(role)),
    managed: ours.filter(isManaged),
    membersOf: (role) => members.of(role),
    defaultGrantees: await named(ask.DEFAULT_GRANTEES, ourSchemas),
    definers: (await named(ask.DEFINERS)).sort(byText),
    publicationsOfAll: server.publicationsOfAll,
    key: !target.hashKey ? 'absent' : isKeyInstalled ? 'installed' : 'missing',
    functions: new Map(functions.map((one) => [one.signature, one])),
    values: values && isReadable(found, values) ? await readValueDigests(session, values) : new Map(),
  };
}
