import { holdersByValue } from '../model/attributes';
import { append, reachable, remember } from '../model/maps';
import type { Group, Id, Registry, User } from '../model/state';
import { IndexedUsers } from './indexed-users';
import type { Match } from './match';
import type { Principals } from './principals';
import { NO_SUBJECTS, type ResolvedEntry, type ResolvedSubjects } from './subjects';
import { Person } from './person';
import { both, either, NOBODY, UserIndex, UserList, type UserSet } from './user-set';
import { reachOf } from './policy-result';

/** For each user, group or role, the groups that list it in this field. */
function listing(groups: Registry<Group>, field: 'users' | 'groups' | 'roles'): Map<Id, Id[]> {
  const listers = new Map<Id, Id[]>();
  for (const group of groups.byId.values()) for (const id of group[field]) append(listers, id, group.id);
  return listers;
}

/** All users as principals, with every held role active. Each set is computed on first use. */
export class People implements Principals {
  private counted: IndexedUsers | undefined;
  private readonly listers = new Map<'users' | 'groups' | 'roles', Map<Id, Id[]>>();
  private readonly groupSets = new Map<Id, UserSet>();
  private readonly roleSets = new Map<Id, UserSet>();
  private readonly valueSets = new Map<string, { groups: Map<string, Id[]>; sets: Map<string, UserSet> }>();
  private readonly subjectSets = new WeakMap<ResolvedSubjects, UserSet>();
  private readonly reaches = new WeakMap<Match, UserSet>();
  private readonly persons = new Map<string, Person>();

  constructor(
    private readonly users: Registry<User>,
    private readonly groups: Registry<Group>,
    /** By default, the index of all these users. */
    private readonly numbering?: UserIndex,
  ) {}

  get userIndex(): UserIndex {
    return this.numbering ?? UserIndex.of(this.users);
  }

  get all(): UserSet {
    return this.indexed.all;
  }

  enabledAt(at: number): UserSet {
    return this.indexed.enabledAt(at);
  }

  setOf(names: readonly string[]): UserSet {
    return both(this.all, this.userIndex.setOf(names));
  }

  members(subjects: ResolvedSubjects): UserSet {
    if (subjects === NO_SUBJECTS) return NOBODY;
    if (subjects.everyone) return this.all;
    return remember(this.subjectSets, subjects, () => {
      let set = this.indexed.setOf(subjects.users);
      for (const group of subjects.groups) set = either(set, this.inGroup(group));
      for (const role of subjects.roles) set = either(set, this.holding(role));
      for (const entry of subjects.matching ?? []) set = either(set, this.meeting(entry));
      return set;
    });
  }

  reach(match: Match): UserSet {
    return remember(this.reaches, match, () => reachOf(match, this));
  }

  /** The same users with only these roles active, for those who hold them. */
  activating(roles: readonly Id[]): Principals {
    const narrowed = new WeakMap<ResolvedSubjects, ResolvedSubjects>();
    const active = (ids: readonly Id[]): Id[] => ids.filter((role) => roles.includes(role));
    const narrow = (subjects: ResolvedSubjects): ResolvedSubjects =>
      remember(narrowed, subjects, () => ({
        ...subjects,
        roles: active(subjects.roles),
        matching: subjects.matching
          ?.filter((entry) => entry.roles.length === 0 || active(entry.roles).length > 0)
          .map((entry) => ({ ...entry, roles: active(entry.roles) })),
      }));
    const principals: Principals = {
      all: this.all,
      enabledAt: (at) => this.enabledAt(at),
      setOf: (names) => this.setOf(names),
      members: (subjects, use) => this.members(use === 'held' ? subjects : narrow(subjects)),
      reach: (match) => reachOf(match, principals),
    };
    return principals;
  }

  /** The members of a group, at any depth. */
  inGroup(group: Id): UserSet {
    return remember(this.groupSets, group, () => {
      let set = NOBODY;
      for (const id of reachable([group], (inner) => this.groups.byId.get(inner)?.groups ?? []).keys()) {
        set = either(set, this.indexed.setOf(this.groups.byId.get(id)?.users ?? []));
      }
      return set;
    });
  }

  holding(role: Id): UserSet {
    return remember(this.roleSets, role, () =>
      this.groupsListing('roles', role).reduce(
        (set, group) => either(set, this.inGroup(group)),
        this.indexed.givenRole(role),
      ),
    );
  }

  /** The users who have a value of an attribute, as their own or through a group. */
  having(attribute: string, value: string): UserSet {
    const { groups, sets } = remember(this.valueSets, attribute, () => ({
      groups: holdersByValue(this.groups.byId.values(), attribute),
      sets: new Map<string, UserSet>(),
    }));
    return remember(sets, value, () =>
      (groups.get(value) ?? []).reduce(
        (set, group) => either(set, this.inGroup(group)),
        this.indexed.givenValue(attribute, value),
      ),
    );
  }

  named(name: string): Person | undefined {
    const known = this.persons.get(name);
    const user = known ? undefined : this.users.byName.get(name);
    return user ? this.person(user) : known;
  }

  person(user: User): Person {
    return remember(this.persons, user.name, () => {
      const groups = reachable(this.groupsListing('users', user.id), (id) => this.groupsListing('groups', id));
      const roles = new Map<Id, Id | undefined>(user.roles.map((role) => [role, undefined]));
      for (const group of groups.keys()) {
        for (const role of this.groups.byId.get(group)?.roles ?? []) if (!roles.has(role)) roles.set(role, group);
      }
      return new Person(user, this.groups, groups, roles);
    });
  }

  list(set: UserSet): UserList {
    return new UserList(set, this.userIndex);
  }

  private meeting({ roles, groups, attributes }: ResolvedEntry): UserSet {
    const parts = [
      roles.map((role) => this.holding(role)),
      groups.map((group) => this.inGroup(group)),
      ...attributes.map(({ name, values }) => values.map((value) => this.having(name, value))),
    ];
    return parts.reduce((set, anyOf) => (anyOf.length > 0 ? both(set, anyOf.reduce(either)) : set), this.all);
  }

  private get indexed(): IndexedUsers {
    return (this.counted ??= IndexedUsers.of(this.users, this.userIndex));
  }

  private groupsListing(field: 'users' | 'groups' | 'roles', id: Id): readonly Id[] {
    return remember(this.listers, field, () => listing(this.groups, field)).get(id) ?? [];
  }
}
