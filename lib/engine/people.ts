import { type Group, type Id, nameOf, type Registry, type User } from '../model/state';
import { type Crowd, NO_PARTY, type Party } from './party';
import { Person } from './person';
import type { Match } from './match';
import { append, reachable, remember } from './support';
import { either, NOBODY, Roster, UserList, type UserSet } from './user-set';
import { reachOf } from './votes';

/** The crowd of all users, with every held role active. */
export class People implements Crowd {
  readonly all: UserSet;
  readonly enabled: UserSet;
  private readonly groupsOfUser = new Map<Id, Id[]>();
  private readonly groupsOfGroup = new Map<Id, Id[]>();
  private readonly usersGiven = new Map<Id, Id[]>();
  private readonly groupsGiven = new Map<Id, Id[]>();
  private readonly directSets = new Map<Id, UserSet>();
  private readonly groupSets = new Map<Id, UserSet>();
  private readonly roleSets = new Map<Id, UserSet>();
  private readonly partySets = new WeakMap<Party, UserSet>();
  private readonly reaches = new WeakMap<Match, UserSet>();
  private readonly persons = new Map<string, Person>();

  constructor(
    private readonly users: Registry<User>,
    private readonly groups: Registry<Group>,
    readonly roster = Roster.of(users),
  ) {
    const everyone = [...users.byId.values()];
    this.all = roster.setOf(everyone.map(({ name }) => name));
    this.enabled = roster.setOf(everyone.filter(({ enabled }) => enabled).map(({ name }) => name));
    for (const user of everyone) for (const role of user.roles) append(this.usersGiven, role, user.id);
    for (const group of groups.byId.values()) {
      for (const user of group.users) append(this.groupsOfUser, user, group.id);
      for (const member of group.groups) append(this.groupsOfGroup, member, group.id);
      for (const role of group.roles) append(this.groupsGiven, role, group.id);
    }
  }

  members(party: Party): UserSet {
    if (party === NO_PARTY) return NOBODY;
    if (party.everyone) return this.all;
    return remember(this.partySets, party, () => {
      let set = this.setOf(party.users);
      for (const group of party.groups) set = either(set, this.inGroup(group));
      for (const role of party.roles) set = either(set, this.holding(role));
      return set;
    });
  }

  reach(match: Match): UserSet {
    return match.except === NO_PARTY
      ? this.members(match.subjects)
      : remember(this.reaches, match, () => reachOf(match, this));
  }

  /** The same users with only these roles active, for those who hold them. */
  activating(roles: readonly Id[]): Crowd {
    const narrowed = new WeakMap<Party, Party>();
    const narrow = (party: Party): Party =>
      remember(narrowed, party, () => ({ ...party, roles: party.roles.filter((role) => roles.includes(role)) }));
    const crowd: Crowd = {
      all: this.all,
      enabled: this.enabled,
      members: (party, use) => this.members(use === 'held' ? party : narrow(party)),
      reach: (match) => reachOf(match, crowd),
    };
    return crowd;
  }

  /** Members at any depth. */
  inGroup(group: Id): UserSet {
    return remember(this.groupSets, group, () => {
      let set = NOBODY;
      for (const id of reachable([group], (inner) => this.groups.byId.get(inner)?.groups ?? []).keys()) {
        set |= remember(this.directSets, id, () => this.setOf(this.groups.byId.get(id)?.users ?? []));
      }
      return set;
    });
  }

  holding(role: Id): UserSet {
    return remember(this.roleSets, role, () => {
      const given = this.setOf(this.usersGiven.get(role) ?? []);
      return (this.groupsGiven.get(role) ?? []).reduce((set, group) => set | this.inGroup(group), given);
    });
  }

  named(name: string): Person | undefined {
    const known = this.persons.get(name);
    const user = known ? undefined : this.users.byName.get(name);
    return user ? this.person(user) : known;
  }

  person(user: User): Person {
    return remember(this.persons, user.name, () => {
      const groups = reachable(this.groupsOfUser.get(user.id) ?? [], (id) => this.groupsOfGroup.get(id) ?? []);
      const roles = new Map<Id, Id | undefined>(user.roles.map((role) => [role, undefined]));
      for (const group of groups.keys()) {
        for (const role of this.groups.byId.get(group)?.roles ?? []) if (!roles.has(role)) roles.set(role, group);
      }
      return new Person(user, groups, roles);
    });
  }

  list(set: UserSet): UserList {
    return new UserList(set, this.roster);
  }

  private setOf(users: readonly Id[]): UserSet {
    return this.roster.setOf(users.map((id) => nameOf(this.users, id)));
  }
}
