/** Users, groups and their members, and the roles that they are given. */
import { z } from 'zod';
import { metalakesOf } from '../../../auth';
import { requireKnowing, visibleGroup, visibleUser } from '../../../changes/visible-definitions';
import type { Change } from '../../../model/change';
import { valuesInDef, withValues } from '../../../model/attributes';
import { renamedGroup } from '../../../model/claim-value';
import { AttributesDef, type GroupDef, type UserDef } from '../../../model/definitions';
import { name, names, text, time } from '../../../model/definitions/fields';
import { describeGroup, describeUser } from '../../../model/describe';
import { Refusal } from '../../../model/faults';
import { byText } from '../../../model/names';
import type { Kept } from '../../../model/state';
import { compact, distinct, isMapping } from '../../../model/values';
import type { Requester } from '../../../services/requester';
import { strings } from '../common-replies';
import { METALAKE, named, read, route, success, type Route } from '../route';
import { EntityRoutes } from '../wire/entity-routes';
import { keep, keptIn } from '../wire/kept';
import { requireEntity } from '../wire/lookup';
import { ENTITY } from '../wire/replies';
import { COMMENT, RENAME, update, type Update, Updates } from '../wire/updates';
import { write, WRITE_QUERY } from '../write';

const HOLDER = {
  id: z.int(),
  ...ENTITY,
  externalId: z.string().optional(),
  roles: strings.optional().describe('Those given directly. Absent if the caller may not know who holds which role.'),
  attributes: z
    .custom<Record<string, string[]>>(isMapping)
    .meta({
      type: 'object',
      additionalProperties: { type: 'array', items: { type: 'string' } },
      description: 'Its own, not those of its groups. Absent if it has none, or the caller may not see them.',
    })
    .optional(),
};
const CREATED = { name, comment: text.optional(), externalId: text.optional(), attributes: AttributesDef.optional() };

type Attributed = Pick<UserDef, 'attributes'>;

const editingValues = (type: string, edit: (old: string[], given: string[]) => string[]): Update<Attributed> =>
  update(type, { attribute: name, values: names }, ({ attributes }: Attributed, { attribute, values }) => ({
    attributes: withValues(attributes, attribute, edit(valuesInDef(attributes, attribute), values)),
  }));

const ATTRIBUTES = [
  editingValues('setAttribute', (_, given) => given),
  editingValues('addAttributeValues', (old, given) => distinct([...old, ...given])),
  editingValues('removeAttributeValues', (old, given) => {
    const gone = new Set(given);
    return old.filter((value) => !gone.has(value));
  }),
  update('removeAttribute', { attribute: name }, ({ attributes }: Attributed, { attribute }) => ({
    attributes: withValues(attributes, attribute, []),
  })),
];

const END_DATE = 'From this time the user counts as disabled, whatever `enabled` says.';
const validUntil = time.optional().describe(`${END_DATE} Absent: no end date.`);

const externalIdOf = (holder: Kept): string | undefined => z.string().safeParse(keptIn(holder).externalId).data;

const toDefinition = <Body extends { externalId?: string }>({
  externalId,
  ...rest
}: Body): Omit<Body, 'externalId'> & Kept => compact({ ...rest, gravitino: keep({ externalId }) });

/** A description always gives an attribute's values as a list. */
const partsOf = ({
  roles,
  attributes,
}: UserDef | GroupDef): Pick<z.output<z.ZodObject<typeof HOLDER>>, 'roles' | 'attributes'> => ({
  roles: roles?.sort(byText),
  attributes: attributes as Record<string, string[]> | undefined,
});

const users = new EntityRoutes({
  kind: 'user',
  schema: named(
    'User',
    z.strictObject({
      ...HOLDER,
      enabled: z.boolean(),
      validUntil: z.iso.datetime().optional().describe(END_DATE),
      service: z.boolean().optional(),
    }),
  ),
  toWire(user, { state, rights }) {
    const { id, name, comment, enabled, service } = user;
    const def = visibleUser(rights, state, describeUser(state, user));
    return {
      id,
      name,
      comment,
      externalId: externalIdOf(user),
      enabled,
      validUntil: def.validUntil,
      service,
      ...partsOf(def),
    };
  },
  body: z.strictObject({
    ...CREATED,
    enabled: z.boolean().optional(),
    validUntil,
    service: z.boolean().optional().describe('It has tokens, and cannot sign in.'),
  }),
  toDefinition,
  updates: new Updates<UserDef>([
    RENAME,
    COMMENT,
    update('updateEnabled', { enabled: z.boolean() }, (_: UserDef, { enabled }) => ({ enabled })),
    update('updateValidUntil', { validUntil }, (_: UserDef, { validUntil }) => ({ validUntil })),
    ...ATTRIBUTES,
  ]),
  gone: ['removed'],
});

const synced = z.boolean().describe('Single sign-on sets who is in it.');
const claimValue = name
  .optional()
  .describe("The value of the provider's claim that puts people in a synced group. Absent: the group's name.");

const groups = new EntityRoutes({
  kind: 'group',
  schema: named('Group', z.strictObject({ ...HOLDER, synced: synced.optional(), claimValue: z.string().optional() })),
  toWire(group, { state, rights }) {
    const { id, name, comment, synced, claimValue } = group;
    const def = visibleGroup(rights, describeGroup(state, { ...group, users: [] }));
    return { id, name, comment, externalId: externalIdOf(group), synced, claimValue, ...partsOf(def) };
  },
  body: z.strictObject({ ...CREATED, synced: synced.optional(), claimValue }),
  toDefinition,
  updates: new Updates<GroupDef>([
    update('rename', { newName: name }, (group: GroupDef, { newName }) => renamedGroup(group, newName)),
    COMMENT,
    update('updateSynced', { synced }, (_: GroupDef, { synced }) => ({ synced })),
    update('updateClaimValue', { claimValue }, (_: GroupDef, { claimValue }) => ({ claimValue })),
    ...ATTRIBUTES,
  ]),
  gone: ['removed'],
});

function roleRoutes(kind: 'user' | 'group', holders: typeof users | typeof groups): Route[] {
  const body = z.strictObject({ roleNames: names.min(1, '"roleNames" must name at least one role.') });
  const routeFor = (verb: string, op: 'role.give' | 'role.take', summary: string): Route =>
    write(
      {
        method: 'PUT',
        path: `${METALAKE}/permissions/${kind}s/{name}/${verb as 'grant'}`,
        summary,
        body,
        reply: holders.reply,
      },
      {
        changes({ params, body }, state) {
          const { name } = requireEntity(state, kind, params.name);
          return body.roleNames.map((role) => ({
            op,
            kind,
            name,
            role: requireEntity(state, 'role', role, 'IllegalRole').name,
          }));
        },
        reply: (call, after) => holders.one(after, call.params.name),
      },
    );
  return [
    routeFor('grant', 'role.give', `Give roles to a ${kind}`),
    routeFor('revoke', 'role.take', `Take roles from a ${kind}`),
  ];
}

const MEMBERS = `${METALAKE}/groups/{group}/members`;
const Members = success({ users: strings, groups: strings });
const some = names.optional();
const MemberChanges = z.strictObject({
  usersToAdd: some,
  usersToRemove: some,
  groupsToAdd: some,
  groupsToRemove: some,
});

function membersOf({ state }: Requester, name: string): { users: string[]; groups: string[] } {
  const { users, groups } = describeGroup(state, requireEntity(state, 'group', name));
  return { users: users.sort(byText), groups: groups.sort(byText) };
}

const listMembers = read(
  { method: 'GET', path: MEMBERS, summary: 'List the users and groups that are directly in a group', reply: Members },
  ({ params }, requester) => {
    requireKnowing(requester.rights, 'members');
    return membersOf(requester, params.group);
  },
);

const changeMembers = write(
  {
    method: 'PUT',
    path: MEMBERS,
    summary: "Add and remove a group's members",
    description: 'Removals run first.',
    body: MemberChanges,
    reply: Members,
  },
  {
    changes({ params, body }, state) {
      const group = requireEntity(state, 'group', params.group).name;
      const each = (
        op: 'group.addMember' | 'group.removeMember',
        kind: 'user' | 'group',
        list: string[] = [],
      ): Change[] => list.map((name) => ({ op, group, kind, name: requireEntity(state, kind, name).name }));
      const changes = [
        ...each('group.removeMember', 'user', body.usersToRemove),
        ...each('group.removeMember', 'group', body.groupsToRemove),
        ...each('group.addMember', 'user', body.usersToAdd),
        ...each('group.addMember', 'group', body.groupsToAdd),
      ];
      if (changes.length === 0) throw new Refusal('invalid', 'Name at least one user or group to add or remove.');
      return changes;
    },
    reply: ({ params }, after) => membersOf(after, params.group),
  },
);

const changeMembersAsIdp = route(
  {
    method: 'PUT',
    path: '/api/idp/groups/{group}/users',
    summary: "Add and remove a group's members, by Gravitino's path",
    description: 'This path names no metalake, so it is for a caller who is in just one.',
    query: WRITE_QUERY,
    upload: MemberChanges,
    reply: Members,
  },
  async ({ actor, request, params }) => {
    const [only, ...others] = await metalakesOf(actor);
    if (!only || others.length > 0)
      throw new Refusal('invalid', `You are not in just one metalake. Name one with PUT ${MEMBERS}.`);
    return changeMembers.run(actor, request, { ...params, metalake: only.name });
  },
);

export const USER_ROUTES: readonly Route[] = [...users.routes(), ...roleRoutes('user', users)];

export const GROUP_ROUTES: readonly Route[] = [
  ...groups.routes(),
  listMembers,
  changeMembers,
  changeMembersAsIdp,
  ...roleRoutes('group', groups),
];
