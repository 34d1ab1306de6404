import { z } from 'zod';
import { managesCredentials } from '../../changes/authority/credentials';
import { syncedGroups } from '../../changes/authority/sync';
import { type Dependent, dependents as dependentsOf } from '../../changes';
import type { Rights } from '../../changes/authority';
import { isSelf, overseesAll } from '../../changes/visibility';
import {
  knows,
  requireKnowing,
  seesGrant,
  visibleGroup,
  visibleRole,
  visibleUser,
} from '../../changes/visible-definitions';
import { engineOf, requireObject } from '../../engine';
import { isPerson } from '../../model/change';
import type { GrantDef, GroupDef, RoleDef, UserDef } from '../../model/definitions';
import * as describe from '../../model/describe';
import { hasEnded } from '../../model/enabled';
import { privilegeLabel } from '../../model/labels';
import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { compact } from '../../model/values';
import { listParams, mapPage, pageNumber, paged, searched } from '../paging';
import { KINDS, named, type Ref, refByName } from '../refs';
import { type Context, view, type View } from '../view';
import { rowsOf } from './policies';

/** A thing as its form edits it. `seen` goes back with the change, so that two editors cannot overwrite each other. */
export interface Editable<Definition> {
  readonly definition: Definition;
  /** Absent where the viewer is shown only part of the thing, as it would tell of the rest. */
  readonly seen?: string;
}

/** No form shows origins, and a patch that does not name them keeps them. */
export const editable = <Definition extends object>(definition: Definition): Editable<Definition> => ({
  definition: compact({ ...definition, origins: undefined }),
  seen: describe.fingerprint(definition),
});

const byItsName = z.object({ name: z.string() });

const definitionOf = <Definition extends object>(
  find: (state: State, name: string) => Definition,
): View<typeof byItsName, Editable<Definition>> =>
  view('members', byItsName, ({ state }, { name }) => editable(find(state, name)));

export const tag = definitionOf((state, name) => describe.describeTag(state, named(state.tags, 'tag', name)));
export const policy = view('members', byItsName, ({ state }, { name }) => {
  const found = named(state.policies, 'policy', name);
  return { ...editable(describe.describePolicy(state, found)), rows: rowsOf(found) };
});
export const collection = definitionOf((state, name) =>
  describe.describeCollection(state, named(state.collections, 'collection', name)),
);
export const objectDefinition = definitionOf((state, name) =>
  describe.describeObject(state, requireObject(engineOf(state), name).object),
);
export const metalake = view('members', z.object({}), ({ state }) => editable(describe.describeMetalake(state)));

/** `whole`, or the part of it that the viewer may see. */
export const editablePart = <Definition extends object>(
  { rights }: Context,
  whole: Definition,
  part: Definition,
): Editable<Definition> =>
  seesGrant(rights, { type: 'METALAKE' }) ? editable(whole) : { definition: editable(part).definition };

export const user = view('members', byItsName, async (context, { name }) => {
  const { rights, viewer, state } = context;
  if (!viewer.knows.user && !isSelf(rights, name, state)) requireKnowing(rights, 'user');
  const found = named(state.users, 'user', name);
  const whole: UserDef = describe.describeUser(state, found);
  return {
    ...editablePart(context, whole, visibleUser(rights, state, whole)),
    hasEnded: hasEnded(found, context.now),
    hasPassword: await context.hasPassword(found.id),
    invitation: await context.invitation(found.id),
    // A user who is only in a draft has none yet.
    managesCredentials:
      context.live.users.byName.get(found.name)?.id === found.id && managesCredentials(rights, viewer, found),
  };
});

export const group = view('members', byItsName, (context, { name }) => {
  const { rights, state } = context;
  requireKnowing(rights, 'group');
  const found = named(state.groups, 'group', name);
  const whole: GroupDef = describe.describeGroup(state, found);
  const isHeldBack = found.synced === true && !syncedGroups(state).includes(found);
  return { ...editablePart(context, whole, visibleGroup(rights, whole)), isHeldBack };
});

export const role = view('members', byItsName, (context, { name }) => {
  const { rights, state } = context;
  requireKnowing(rights, 'role');
  const whole: RoleDef = describe.describeRole(state, named(state.roles, 'role', name));
  return editablePart(context, whole, visibleRole(rights, whole));
});

export const grants = view('managers', byItsName.extend(listParams), ({ rights, state }, asked) => {
  const all = named(state.roles, 'role', asked.name).grants.map((grant) => describe.describeGrant(state, grant));
  const visible = all.filter((grant) => seesGrant(rights, grant)).sort((a, b) => byText(a.fullName, b.fullName));
  const textOf = ({ type, fullName, comment, allow = [], deny = [] }: GrantDef): string =>
    [
      type === 'METALAKE' ? `the whole metalake ${fullName}` : fullName,
      comment,
      ...allow.map((privilege) => `${privilegeLabel(privilege)} ${privilege}`),
      ...deny.map((privilege) => `may not ${privilegeLabel(privilege)} ${privilege}`),
    ].join(' ');
  return searched(visible, ({ fullName }) => fullName, asked, 10, textOf);
});

/** A user, group or role depends on a thing by a membership, a role that is held, or a grant. */
function seesDependent(rights: Rights, deleted: Ref, { kind }: Dependent): boolean {
  if (kind === 'guardrail') return rights.overseesAny;
  if (!isPerson(kind)) return true;
  if (isPerson(deleted.kind)) return knows(rights, deleted.kind === 'role' ? 'holders' : 'members');
  return deleted.kind === 'object' ? overseesAll(rights, deleted.name) : seesGrant(rights, { type: 'METALAKE' });
}

/** What deleting something would change, with whatever blocks it first. */
export const dependents = view(
  'members',
  byItsName.extend({ kind: z.enum(KINDS), page: pageNumber }),
  ({ rights, state }, asked) => {
    if (isPerson(asked.kind)) requireKnowing(rights, asked.kind);
    const all = dependentsOf(state, asked.kind, asked.name).sort((a, b) => Number(b.blocking) - Number(a.blocking));
    const visible = all.filter((each) => seesDependent(rights, asked, each));
    const rows = mapPage(paged(visible, asked.page, 8), ({ kind, name, phrase, blocking }) => {
      if (kind === 'metalake' || kind === 'guardrail') return { name, phrase, blocking };
      const ref: Ref = kind === 'object' ? refByName(name, state) : { kind, name };
      return { ref, name, phrase, blocking };
    });
    return { rows, blocked: all.some(({ blocking }) => blocking) };
  },
);
