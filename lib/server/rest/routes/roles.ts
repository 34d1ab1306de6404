/** Roles and their grants. */
import { z } from 'zod';
import { securableKey } from '../../../changes/resolve/grants';
import type { Exception } from '../../../model/api-refusal';
import type { GrantDef, RoleDef } from '../../../model/definitions';
import { compound, name, text } from '../../../model/definitions/fields';
import { describeGrant, securableName } from '../../../model/describe';
import { Refusal } from '../../../model/faults';
import type { Role, Securable, State } from '../../../model/state';
import { compact, quote } from '../../../model/values';
import {
  EDIT_ACTIONS,
  EFFECTS,
  GRANT_TYPES,
  GRANTABLE,
  isOneOf,
  type GrantType,
  type Privilege,
} from '../../../model/vocabulary';
import { rolesGrantedOn, visibleGrants } from '../../../services/catalog/entities';
import { flag } from '../../request';
import { METALAKE, named, read, type Route } from '../route';
import { EntityRoutes } from '../wire/entity-routes';
import { keep, Properties, propertiesOf } from '../wire/kept';
import { OBJECT, requireEntity, requireObject, requireSameMetalake } from '../wire/lookup';
import { ENTITY, lower, lowerEnum, Names, namesOf } from '../wire/replies';
import { COMMENT, PROPERTIES, RENAME, Updates } from '../wire/updates';
import { write } from '../write';

/** Gravitino's clients fail on a role that has a privilege which they do not know. */
const isExtended = (privilege: Privilege): boolean => privilege === 'VIEW_ACCESS' || isOneOf(EDIT_ACTIONS, privilege);

const EXTENDED = {
  extended: flag.describe("Include the EDIT_* and VIEW_ACCESS privileges, which Gravitino's clients do not know."),
};

const type = z.enum(GRANT_TYPES);
const privileges = z
  .array(named('Privilege', z.strictObject({ name: z.enum(GRANTABLE), condition: z.enum(EFFECTS) })))
  .min(1, '"privileges" must list at least one.');
const SecurableObjects = z.array(named('SecurableObject', z.strictObject({ fullName: compound, type, privileges })));

const WireRole = named(
  'Role',
  z.strictObject({
    ...ENTITY,
    properties: Properties,
    securableObjects: z.array(
      z.strictObject({
        fullName: z.string(),
        type: lowerEnum(GRANT_TYPES),
        privileges: z.array(z.strictObject({ name: lowerEnum(GRANTABLE), condition: lowerEnum(EFFECTS) })).min(1),
      }),
    ),
  }),
);

function requireSecurable(
  state: State,
  { type, fullName }: { type: GrantType; fullName: string },
  exception: Exception,
): Securable {
  if (type === 'TAG' || type === 'POLICY')
    return { type, id: requireEntity(state, lower(type), fullName, exception).id };
  if (type !== 'METALAKE')
    return { type, fullName: requireObject(state, { type, fullName }, exception).object.fullName };
  requireSameMetalake(state, fullName, exception);
  return { type };
}

const withEffect = (asked: z.output<typeof privileges>, effect: string): Privilege[] =>
  asked.filter(({ condition }) => condition === effect).map(({ name }) => name);

/** By `securableKey`. */
function grantsIn(state: State, objects: z.output<typeof SecurableObjects>): Map<unknown, GrantDef> {
  const grants = new Map<unknown, GrantDef>();
  for (const object of objects) {
    const { type, fullName, privileges } = object;
    const key = securableKey(requireSecurable(state, object, 'IllegalMetadataObject'));
    if (grants.has(key)) throw new Refusal('invalid', `The ${lower(type)} ${quote(fullName)} is listed twice.`);
    grants.set(key, { type, fullName, allow: withEffect(privileges, 'ALLOW'), deny: withEffect(privileges, 'DENY') });
  }
  return grants;
}

/** A client that never saw an extended privilege, or a grant's comment, must not wipe it out. */
function overridden(state: State, role: Role, grants: Map<unknown, GrantDef>): GrantDef[] {
  for (const grant of role.grants) {
    const { allow = [], deny = [] } = grants.get(securableKey(grant.on)) ?? {};
    const stays = (name: Privilege): boolean => isExtended(name) && !allow.includes(name) && !deny.includes(name);
    grants.set(securableKey(grant.on), {
      ...describeGrant(state, grant),
      allow: [...allow, ...grant.allow.filter(stays)],
      deny: [...deny, ...grant.deny.filter(stays)],
    });
  }
  return [...grants.values()];
}

const roles = new EntityRoutes({
  kind: 'role',
  schema: WireRole,
  query: EXTENDED,
  toWire(role, requester, query) {
    const shown = <Condition>(
      names: readonly Privilege[],
      condition: Condition,
    ): { name: Lowercase<Privilege>; condition: Condition }[] =>
      names.filter((name) => query.extended || !isExtended(name)).map((name) => ({ name: lower(name), condition }));
    const securableObjects = visibleGrants(requester, role)
      .map(({ on, allow, deny }) => ({
        fullName: securableName(requester.state, on),
        type: lower(on.type),
        privileges: [...shown(allow, 'allow' as const), ...shown(deny, 'deny' as const)],
      }))
      .filter(({ privileges }) => privileges.length > 0);
    return { name: role.name, comment: role.comment, properties: propertiesOf(role), securableObjects };
  },
  body: z.strictObject({
    name,
    comment: text.optional(),
    properties: Properties.optional(),
    securableObjects: SecurableObjects,
  }),
  toDefinition: ({ name, comment, properties, securableObjects }, state) =>
    compact({
      name,
      comment,
      gravitino: keep({ properties }),
      grants: [...grantsIn(state, securableObjects).values()],
    }),
  updates: new Updates<RoleDef>([RENAME, COMMENT, ...PROPERTIES]),
  gone: ['dropped', 'deleted'],
});

const PERMISSIONS = `${METALAKE}/permissions/roles/{role}`;
const REPLY = { query: EXTENDED, reply: roles.reply };

const grantRoute = (verb: 'grant' | 'revoke', op: 'grant.add' | 'grant.remove', summary: string): Route =>
  write(
    {
      method: 'PUT',
      path: `${PERMISSIONS}/{type}/{fullName}/${verb}`,
      summary,
      params: { type },
      body: z.strictObject({ privileges }),
      ...REPLY,
    },
    {
      changes({ params, body }, state) {
        const { type, fullName } = params;
        const role = requireEntity(state, 'role', params.role).name;
        requireSecurable(state, params, 'NoSuchMetadataObject');
        return EFFECTS.map((effect) => ({
          op,
          role,
          type,
          fullName,
          effect,
          privileges: withEffect(body.privileges, effect),
        })).filter(({ privileges }) => privileges.length > 0);
      },
      reply: ({ params, query }, after) => roles.one(after, params.role, query),
    },
  );

const override = write(
  {
    method: 'PUT',
    path: PERMISSIONS,
    summary: "Replace a role's grants",
    description: 'An EDIT_* or VIEW_ACCESS privilege that is not named stays. Revoke it to take it away.',
    body: z.strictObject({ overrides: SecurableObjects }),
    ...REPLY,
  },
  {
    changes({ params, body }, state) {
      const role = requireEntity(state, 'role', params.role);
      const grants = overridden(state, role, grantsIn(state, body.overrides));
      return [{ op: 'role.update', name: role.name, value: { grants } }];
    },
    reply: ({ params, query }, after) => roles.one(after, params.role, query),
  },
);

const rolesOfObject = read(
  {
    method: 'GET',
    path: `${OBJECT}/roles`,
    summary: 'List the roles that have a grant on an object itself',
    params: { type },
    reply: Names,
  },
  ({ params }, requester) =>
    namesOf(rolesGrantedOn(requester, requireSecurable(requester.state, params, 'NoSuchMetadataObject'))),
);

export const ROLE_ROUTES: readonly Route[] = [
  ...roles.routes(),
  grantRoute('grant', 'grant.add', 'Grant privileges to a role'),
  grantRoute('revoke', 'grant.remove', 'Revoke privileges from a role'),
  override,
  rolesOfObject,
];
