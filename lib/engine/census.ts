import { append, IdentityCache, remember } from '../model/maps';
import type { Id, Registry, User } from '../model/state';
import { type Roster, setOfNumbers, type UserSet } from './user-set';

const censuses = new IdentityCache<Census>();

/** The users of a state as a roster numbers them. It holds all that outlives a change to the groups. */
export class Census {
  readonly all: UserSet;
  readonly enabled: UserSet;
  private readonly numbers = new Map<Id, number>();
  private readonly given = new Map<Id, Id[]>();
  private readonly sets = new WeakMap<readonly Id[], UserSet>();

  private constructor(users: Registry<User>, roster: Roster) {
    const enabled: number[] = [];
    roster.names.forEach((name, number) => {
      const user = users.byName.get(name);
      if (!user) return;
      this.numbers.set(user.id, number);
      if (user.enabled) enabled.push(number);
      for (const role of user.roles) append(this.given, role, user.id);
    });
    this.all = setOfNumbers([...this.numbers.values()]);
    this.enabled = enabled.length === this.numbers.size ? this.all : setOfNumbers(enabled);
  }

  static of(users: Registry<User>, roster: Roster): Census {
    return censuses.get([users, roster], () => new Census(users, roster));
  }

  setOf(users: readonly Id[]): UserSet {
    return remember(this.sets, users, () => {
      const numbers = users.map((id) => this.numbers.get(id));
      return setOfNumbers(numbers.filter((number) => number !== undefined));
    });
  }

  /** Those who have a role of their own, and not through a group. */
  givenRole(role: Id): UserSet {
    return this.setOf(remember(this.given, role, () => []));
  }
}
