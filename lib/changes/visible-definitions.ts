/** Objects, tags, policies and collections are for every member to read. The rest is shown as far as a job needs it. */
import { engineOf } from '../engine';
import type { GrantDef, GroupDef, RoleDef, TestDef, UserDef } from '../model/definitions';
import type { Need } from '../model/faults';
import type { State } from '../model/state';
import { compact, type Mapping } from '../model/values';
import type { Privilege } from '../model/vocabulary';
import type { Rights } from './authority';
import { definitionOf, type EditKind, nameIn, type Pairing, pairingsBetween } from './edits';
import { isSame } from './undo/merge';
import { hasOnMetalake, isSelf, lacking, needOn, seesDecision } from './visibility';

/** Who there is of each kind, who is in which group (`members`), who holds which role (`holders`), and users' attributes. */
export type PeopleFact = 'user' | 'group' | 'role' | 'members' | 'holders' | 'attributes';

/**
 * Each fact in words, and the privileges that reveal it. Whoever oversees anything knows all of them, as a preview of
 * one grant would tell them anyway.
 */
const FACTS: Readonly<Record<PeopleFact, { words: string; knownThrough: readonly Privilege[] }>> = {
  user: { words: 'other users', knownThrough: ['MANAGE_USERS', 'MANAGE_GROUPS'] },
  group: { words: 'groups', knownThrough: ['MANAGE_GROUPS'] },
  role: { words: 'roles', knownThrough: ['CREATE_ROLE'] },
  members: { words: 'who is in which group', knownThrough: ['MANAGE_GROUPS'] },
  attributes: { words: "people's attributes", knownThrough: ['MANAGE_USERS'] },
  holders: { words: 'who holds which role', knownThrough: [] },
};

export const knows = (rights: Rights, fact: PeopleFact): boolean =>
  rights.overseesAny || FACTS[fact].knownThrough.some((privilege) => hasOnMetalake(rights, privilege));

export function requireKnowing(rights: Rights, fact: PeopleFact): void {
  if (knows(rights, fact)) return;
  const need = (privilege: Privilege): Need => needOn(rights.state, privilege);
  throw lacking(`see ${FACTS[fact].words}`, need('VIEW_ACCESS'), ...FACTS[fact].knownThrough.map(need));
}

export function seesGrant(rights: Rights, { type, fullName = '' }: Pick<GrantDef, 'type' | 'fullName'>): boolean {
  if (type !== 'METALAKE' && type !== 'TAG' && type !== 'POLICY') return rights.oversees(fullName);
  return rights.seesEveryone || hasOnMetalake(rights, 'MANAGE_GRANTS');
}

export function holdsRole({ state, user }: Rights, name: string): boolean {
  const role = state.roles.byName.get(name);
  return !!user && !!role && engineOf(state).people.person(user).held.has(role.id);
}

export function visibleUser(rights: Rights, state: State, user: UserDef): UserDef {
  if (isSelf(rights, user.name, state) || knows(rights, 'holders')) return user;
  const attributes = knows(rights, 'attributes') ? user.attributes : undefined;
  return compact({ ...user, roles: undefined, attributes, origins: undefined });
}

export const visibleGroup = (rights: Rights, group: GroupDef): GroupDef =>
  knows(rights, 'holders') ? group : compact({ ...group, roles: undefined, origins: undefined });

export const visibleRole = (rights: Rights, { grants = [], ...role }: RoleDef): RoleDef => ({
  ...role,
  grants: grants.filter((grant) => seesGrant(rights, grant)),
});

/** As much of the definition of a thing of any kind as the caller may see. */
export function visiblePart(rights: Rights, state: State, kind: EditKind, whole: Mapping): Mapping | undefined {
  switch (kind) {
    case 'user':
      return knows(rights, kind) || isSelf(rights, nameIn(whole), state)
        ? visibleUser(rights, state, whole as UserDef)
        : undefined;
    case 'group':
      return knows(rights, kind) ? visibleGroup(rights, whole as GroupDef) : undefined;
    case 'role':
      return knows(rights, kind) ? visibleRole(rights, whole as RoleDef) : undefined;
    case 'test':
      return seesDecision(rights, whole as TestDef, state) ? whole : undefined;
    case 'guardrail':
      return rights.overseesAny ? whole : undefined;
    default:
      return whole;
  }
}

export function visibleDefinition(rights: Rights, state: State, kind: EditKind, thing: unknown): Mapping | undefined {
  const whole = definitionOf(state, kind, thing);
  return whole && visiblePart(rights, state, kind, whole);
}

/** What differs between two states in what the caller may see. Dropping a table, say, edits roles that they may not. */
export function visiblePairings(rights: Rights, before: State, after: State): Pairing[] {
  const all = [...pairingsBetween(before, after)];
  if (rights.seesEveryone) return all;
  return all.filter(
    ({ kind, old, now }) =>
      !isSame(visibleDefinition(rights, before, kind, old), visibleDefinition(rights, after, kind, now)),
  );
}
