import { holdersByValue } from '../model/attributes';
import { countEnded, endingUsers } from '../model/enabled';
import { append, IdentityCache, NONE, remember } from '../model/maps';
import type { Id, Registry, User } from '../model/state';
import { minus, type UserIndex, setOfNumbers, type UserSet } from './user-set';

const cache = new IdentityCache<IndexedUsers>();

/** The users of a state as sets over a `UserIndex`. A change to the groups leaves these sets valid. */
export class IndexedUsers {
  readonly all: UserSet;
  /** Whatever their end dates. */
  private readonly enabled: UserSet;
  /** Keyed by how many users have ended. */
  private readonly enabledAfter = new Map<number, UserSet>();
  private readonly numbers = new Map<Id, number>();
  private readonly given = new Map<Id, Id[]>();
  private readonly holders = new Map<string, Map<string, Id[]>>();
  private readonly sets = new WeakMap<readonly Id[], UserSet>();

  private constructor(
    private readonly users: Registry<User>,
    userIndex: UserIndex,
  ) {
    const enabled: number[] = [];
    userIndex.names.forEach((name, number) => {
      const user = users.byName.get(name);
      if (!user) return;
      this.numbers.set(user.id, number);
      if (user.enabled) enabled.push(number);
      for (const role of user.roles) append(this.given, role, user.id);
    });
    this.all = setOfNumbers([...this.numbers.values()]);
    this.enabled = enabled.length === this.numbers.size ? this.all : setOfNumbers(enabled);
  }

  static of(users: Registry<User>, userIndex: UserIndex): IndexedUsers {
    return cache.get([users, userIndex], () => new IndexedUsers(users, userIndex));
  }

  enabledAt(at: number): UserSet {
    const count = countEnded(this.users, at);
    if (count === 0) return this.enabled;
    return remember(this.enabledAfter, count, () => {
      const ended = endingUsers(this.users).slice(0, count);
      return minus(this.enabled, this.setOf(ended.map(({ id }) => id)));
    });
  }

  setOf(users: readonly Id[]): UserSet {
    return remember(this.sets, users, () => {
      const numbers = users.map((id) => this.numbers.get(id));
      return setOfNumbers(numbers.filter((number) => number !== undefined));
    });
  }

  /** The users who have the value as their own, and not through a group. */
  givenValue(attribute: string, value: string): UserSet {
    const indexed = (): User[] => [...this.numbers.keys()].flatMap((id) => this.users.byId.get(id) ?? []);
    return this.setOf(remember(this.holders, attribute, () => holdersByValue(indexed(), attribute)).get(value) ?? NONE);
  }

  /** The users who have the role directly, and not through a group. */
  givenRole(role: Id): UserSet {
    return this.setOf(remember(this.given, role, () => []));
  }
}
