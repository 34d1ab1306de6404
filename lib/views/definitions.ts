import { z } from 'zod';
import { dependents as dependentsOf } from '../changes';
import { engineOf } from '../engine';
import { requireObject } from '../engine/request';
import * as describe from '../model/describe';
import { byText } from '../model/names';
import type { State } from '../model/state';
import { listParams, mapPage, pageNumber, paged, searched } from './paging';
import { KINDS, named, type Ref, refByName } from './refs';
import { type Audience, requireSelfOrOverseer, view, type View } from './view';

/** A thing as its form edits it. `seen` goes back with the change, so that two editors cannot overwrite each other. */
export interface Editable<Definition> {
  readonly definition: Definition;
  readonly seen: string;
}

export const editable = <Definition extends object>(definition: Definition): Editable<Definition> => ({
  definition,
  seen: describe.fingerprint(definition),
});

const byItsName = z.object({ name: z.string() });

const definitionOf = <Definition extends object>(
  audience: Audience,
  find: (state: State, name: string) => Definition,
): View<typeof byItsName, Editable<Definition>> =>
  view(audience, byItsName, ({ state }, { name }) => editable(find(state, name)));

export const group = definitionOf('overseers', (state, name) =>
  describe.describeGroup(state, named(state.groups, 'group', name)),
);
export const role = definitionOf('overseers', (state, name) =>
  describe.describeRole(state, named(state.roles, 'role', name)),
);
export const tag = definitionOf('members', (state, name) =>
  describe.describeTag(state, named(state.tags, 'tag', name)),
);
export const policy = definitionOf('members', (state, name) =>
  describe.describePolicy(state, named(state.policies, 'policy', name)),
);
export const collection = definitionOf('members', (state, name) =>
  describe.describeCollection(state, named(state.collections, 'collection', name)),
);
export const objectDefinition = definitionOf('members', (state, name) =>
  describe.describeObject(state, requireObject(engineOf(state), name).object),
);
export const metalake = view('members', z.object({}), ({ state }) => editable(describe.describeMetalake(state)));

export const user = view('members', byItsName, async ({ state, viewer, hasPassword }, { name }) => {
  requireSelfOrOverseer(viewer, name);
  const found = named(state.users, 'user', name);
  return { ...editable(describe.describeUser(state, found)), hasPassword: await hasPassword(found.id) };
});

export const grants = view('overseers', byItsName.extend(listParams), ({ state }, asked) => {
  const all = named(state.roles, 'role', asked.name).grants.map((grant) => describe.describeGrant(state, grant));
  return searched(
    all.sort((a, b) => byText(a.fullName, b.fullName)),
    ({ fullName }) => fullName,
    asked,
    10,
  );
});

/** What deleting something would change, with whatever blocks it first. */
export const dependents = view(
  'overseers',
  byItsName.extend({ kind: z.enum(KINDS), page: pageNumber }),
  ({ state }, asked) => {
    const all = dependentsOf(state, asked.kind, asked.name).sort((a, b) => Number(b.blocking) - Number(a.blocking));
    const rows = mapPage(paged(all, asked.page, 8), ({ kind, name, phrase, blocking }) => {
      const ref: Ref | undefined =
        kind === 'metalake' || kind === 'guardrail'
          ? undefined
          : kind === 'object'
            ? refByName(name, state)
            : { kind, name };
      return { ref, name, phrase, blocking };
    });
    return { rows, blocked: all.some(({ blocking }) => blocking) };
  },
);
