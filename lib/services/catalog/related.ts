import { z } from 'zod';
import { registryFor } from '../../changes/edits';
import { isSelf } from '../../changes/visibility';
import { type PeopleFact, requireKnowing } from '../../changes/visible-definitions';
import { engineOf, tagsOfPolicy } from '../../engine';
import { ownValues } from '../../model/attributes';
import { isPerson, ENTITY_KINDS, type EntityKind } from '../../model/change';
import { ownerTypeLabel } from '../../model/labels';
import { reachable } from '../../model/maps';
import { byText } from '../../model/names';
import {
  type AttributeCondition,
  type Group,
  type Id,
  type MatchingEntry,
  nameOf,
  type State,
  type Subjects,
  SYSTEM_ALL,
} from '../../model/state';
import { walk } from '../../model/tree';
import { distinct } from '../../model/values';
import { ownedThings } from './ownership';
import { listParams, searched } from '../paging';
import { named, objectRef, type Ref } from '../refs';
import { view } from '../view';

export interface RelatedRow {
  readonly ref: Ref;
  readonly note?: string;
  /** What it comes through, when it is not direct. */
  readonly via?: Ref;
}

interface Subject {
  readonly state: State;
  readonly kind: EntityKind;
  readonly id: Id;
}

const refTo = (state: State, kind: EntityKind, id: Id): Ref => ({ kind, name: nameOf(registryFor(state, kind), id) });
const viaGroup = (state: State, id: Id | undefined): Ref | undefined =>
  id === undefined ? undefined : refTo(state, 'group', id);
const allGroups = (state: State): Group[] => [...state.groups.byId.values()];

/** Every group that a user or group is in, each with the inner group that brings it in. */
export function groupsAround({ state, kind, id }: Subject): ReadonlyMap<Id, Id | undefined> {
  const user = state.users.byId.get(id);
  if (user) return engineOf(state).people.person(user).groups;
  const parentsOf = (inner: Id): Id[] =>
    allGroups(state)
      .filter(({ groups }) => groups.includes(inner))
      .map((group) => group.id);
  const around = reachable(kind === 'group' ? parentsOf(id) : [], parentsOf);
  around.delete(id);
  return around;
}

/** Every role that a user or group holds, each with the group that gives it. */
function rolesHeld(subject: Subject): Map<Id, Id | undefined> {
  const { state, id } = subject;
  const own = (state.users.byId.get(id) ?? state.groups.byId.get(id))?.roles ?? [];
  const given = [...groupsAround(subject).keys()].flatMap((group) =>
    (state.groups.byId.get(group)?.roles ?? []).map((role) => [role, group] as const),
  );
  return new Map<Id, Id | undefined>([...given.reverse(), ...own.map((role) => [role, undefined] as const)]);
}

const rowsThroughGroups = (state: State, kind: EntityKind, found: ReadonlyMap<Id, Id | undefined>): RelatedRow[] =>
  Array.from(found, ([id, via]) => ({ ref: refTo(state, kind, id), via: viaGroup(state, via) }));

/** Direct members first, then the users who come through a member group. */
function withInnerUsers(state: State, users: readonly Id[], groups: readonly Id[]): RelatedRow[] {
  const { people } = engineOf(state);
  const rows = new Map<string, RelatedRow>();
  for (const ref of users.map((id) => refTo(state, 'user', id))) rows.set(ref.name, { ref });
  for (const group of groups) {
    for (const name of people.userIndex.namesIn(people.inGroup(group))) {
      if (!rows.has(name)) rows.set(name, { ref: { kind: 'user', name }, via: viaGroup(state, group) });
    }
  }
  return [...groups.map((id) => ({ ref: refTo(state, 'group', id) })), ...rows.values()];
}

function policiesNaming(subject: Subject): RelatedRow[] {
  const { state, kind, id } = subject;
  const [groups, roles] = [groupsAround(subject), rolesHeld(subject)];
  const holders = [state.users.byId.get(id), ...[id, ...groups.keys()].map((each) => state.groups.byId.get(each))];
  const hasValue = (condition: AttributeCondition): boolean =>
    holders.some((holder) =>
      (holder ? ownValues(holder, condition.name) : []).some(
        (value) => !('values' in condition) || condition.values.includes(value),
      ),
    );
  /** Nothing unless a user meets all of the entry, or a group or role some of it, as its people may meet the rest. */
  const noteOn = (entry: MatchingEntry, verb: string): string[] => {
    const parts = [
      ...(entry.roles.length > 0 ? [entry.roles.some((role) => role === id || roles.has(role))] : []),
      ...(entry.groups.length > 0 ? [entry.groups.some((group) => group === id || groups.has(group))] : []),
      ...entry.attributes.map(hasValue),
    ];
    if (!parts.every(Boolean))
      return kind !== 'user' && parts.some(Boolean) ? [`${verb} those who meet its conditions`] : [];
    const conditions = entry.attributes.map((each) =>
      'tag' in each ? `where the tag ${nameOf(state.tags, each.tag)} is their ${each.name}` : `by their ${each.name}`,
    );
    return [[`${verb} them`, ...conditions].join(', ')];
  };
  const rowsFor = (ref: Ref, subjects: Subjects, verb: string): RelatedRow[] => {
    const note = `${verb} them`;
    if ([...subjects.users, ...subjects.groups, ...subjects.roles].includes(id)) return [{ ref, note }];
    const role = subjects.roles.find((each) => roles.has(each));
    const group = subjects.groups.find((each) => groups.has(each));
    const via = role === undefined ? viaGroup(state, group) : refTo(state, 'role', role);
    if (via) return [{ ref, note, via }];
    const notes = distinct((subjects.matching ?? []).flatMap((entry) => noteOn(entry, verb)));
    return notes.length > 0 ? [{ ref, note: notes.join('; ') }] : [];
  };
  return [...state.policies.byId.values()].flatMap((policy): RelatedRow[] => {
    const ref: Ref = { kind: 'policy', name: policy.name, type: policy.type };
    if (kind !== 'tag') {
      return policy.type === 'custom'
        ? []
        : [...rowsFor(ref, policy.subjects, 'applies to'), ...rowsFor(ref, policy.except, 'excepts')];
    }
    if (policy.bindings.some(({ tag }) => tag === id)) return [{ ref }];
    return tagsOfPolicy(policy).includes(id) ? [{ ref, note: 'only in a condition' }] : [];
  });
}

function* owned({ state, id }: Subject): Generator<RelatedRow> {
  for (const { ref, owners } of ownedThings(state))
    for (const owner of owners) if (owner.id === id) yield { ref, note: ownerTypeLabel(owner.type) };
}

function* contents({ state, id }: Subject): Generator<RelatedRow> {
  for (const { name, type, in: within } of state.collections.byId.values()) {
    if (within.includes(id)) yield { ref: { kind: 'collection', name, type } };
  }
  for (const object of walk(state.catalogs)) if (object.in.includes(id)) yield { ref: objectRef(object) };
}

/** Ids are unique across kinds, so a relation that does not suit a kind finds nothing. */
const RELATIONS = {
  groups: (subject: Subject) => rowsThroughGroups(subject.state, 'group', groupsAround(subject)),
  roles: (subject: Subject) => rowsThroughGroups(subject.state, 'role', rolesHeld(subject)),
  members: ({ state, id }: Subject) => {
    const { users = [], groups = [] } = state.groups.byId.get(id) ?? {};
    return withInnerUsers(state, users, groups);
  },
  holders: ({ state, id }: Subject) => {
    const given = (all: Iterable<{ id: Id; roles: readonly Id[] }>): Id[] =>
      [...all].filter(({ roles }) => roles.includes(id)).map((each) => each.id);
    return withInnerUsers(state, given(state.users.byId.values()), given(state.groups.byId.values()));
  },
  policies: policiesNaming,
  owned,
  contents,
} satisfies Record<string, (subject: Subject) => Iterable<RelatedRow>>;

export type Relation = keyof typeof RELATIONS;

/** What a relation gives away about a user, group or role, besides that they exist. */
const TELLS: Partial<Record<Relation, PeopleFact>> = {
  groups: 'members',
  members: 'members',
  roles: 'holders',
  holders: 'holders',
  policies: 'holders',
};

/** One page of what is tied to a user, group, role, tag or collection. */
export const related = view(
  'members',
  z.object({
    kind: z.enum(ENTITY_KINDS),
    name: z.string(),
    relation: z.enum(Object.keys(RELATIONS) as Relation[]),
    ...listParams,
  }),
  ({ rights, viewer, state }, asked) => {
    const { kind, name } = asked;
    if (isPerson(kind) && !(kind === 'user' && isSelf(rights, name, state))) {
      for (const fact of [kind, TELLS[asked.relation] ?? kind]) if (!viewer.knows[fact]) requireKnowing(rights, fact);
    }
    const { id } =
      kind === 'tag' && name === SYSTEM_ALL.name ? SYSTEM_ALL : named(registryFor(state, kind), kind, name);
    const rows: RelatedRow[] = [...RELATIONS[asked.relation]({ state, kind, id })];
    rows.sort(
      (a, b) => Number(!!a.via) - Number(!!b.via) || byText(a.ref.kind, b.ref.kind) || byText(a.ref.name, b.ref.name),
    );
    return searched(rows, ({ ref, note, via }) => [ref.name, note, via?.name].filter(Boolean).join(' '), asked, 10);
  },
);
