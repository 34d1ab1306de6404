import { append, reachable, remember } from '../model/maps';
import type { Group, Id, Registry, User } from '../model/state';
import { Census } from './census';
import type { Match } from './match';
import { type Crowd, NO_PARTY, type Party } from './party';
import { Person } from './person';
import { either, NOBODY, Roster, UserList, type UserSet } from './user-set';
import { reachOf } from './votes';

/** For each user, group or role, the groups that list it in this field. */
function listing(groups: Registry<Group>, field: 'users' | 'groups' | 'roles'): Map<Id, Id[]> {
  const listers = new Map<Id, Id[]>();
  for (const group of groups.byId.values()) for (const id of group[field]) append(listers, id, group.id);
  return listers;
}

/** The crowd of all users, with every held role active. Nothing is worked out until it is asked for. */
export class People implements Crowd {
  private counted: Census | undefined;
  private readonly listers = new Map<'users' | 'groups' | 'roles', Map<Id, Id[]>>();
  private readonly groupSets = new Map<Id, UserSet>();
  private readonly roleSets = new Map<Id, UserSet>();
  private readonly partySets = new WeakMap<Party, UserSet>();
  private readonly reaches = new WeakMap<Match, UserSet>();
  private readonly persons = new Map<string, Person>();

  constructor(
    private readonly users: Registry<User>,
    private readonly groups: Registry<Group>,
    /** By default, that of all these users. */
    private readonly numbering?: Roster,
  ) {}

  get roster(): Roster {
    return this.numbering ?? Roster.of(this.users);
  }

  get all(): UserSet {
    return this.census.all;
  }

  get enabled(): UserSet {
    return this.census.enabled;
  }

  members(party: Party): UserSet {
    if (party === NO_PARTY) return NOBODY;
    if (party.everyone) return this.all;
    return remember(this.partySets, party, () => {
      let set = this.census.setOf(party.users);
      for (const group of party.groups) set = either(set, this.inGroup(group));
      for (const role of party.roles) set = either(set, this.holding(role));
      return set;
    });
  }

  reach(match: Match): UserSet {
    return remember(this.reaches, match, () => reachOf(match, this));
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
        set = either(set, this.census.setOf(this.groups.byId.get(id)?.users ?? []));
      }
      return set;
    });
  }

  holding(role: Id): UserSet {
    return remember(this.roleSets, role, () =>
      this.groupsListing('roles', role).reduce(
        (set, group) => either(set, this.inGroup(group)),
        this.census.givenRole(role),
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
      return new Person(user, groups, roles);
    });
  }

  list(set: UserSet): UserList {
    return new UserList(set, this.roster);
  }

  private get census(): Census {
    return (this.counted ??= Census.of(this.users, this.roster));
  }

  private groupsListing(field: 'users' | 'groups' | 'roles', id: Id): readonly Id[] {
    return remember(this.listers, field, () => listing(this.groups, field)).get(id) ?? [];
  }
}
