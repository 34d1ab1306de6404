import { engineOf, minus, NO_SUBJECTS, NOBODY, People, UserIndex, type UserSet, withUserNames } from '../../../engine';
import { editedIn } from '../../../model/edited';
import { disabledFrom } from '../../../model/enabled';
import type { State, User } from '../../../model/state';

/** The users before and after a write. They are numbered by id on both sides, since sessions and tokens follow the id. */
export class PrincipalDiff {
  readonly old: People;
  readonly now: People;
  /** Engines and row filters go by the name, so what a renamed user has counts as gained. */
  private readonly unrenamed: UserSet;
  private enabled: UserSet | undefined;

  constructor(
    private readonly before: State,
    private readonly after: State,
    /** End dates up to this time have passed. */
    private readonly at = -Infinity,
  ) {
    const keepsName = ({ id, name }: User): boolean => before.users.byId.get(id)?.name === name;
    const users = before.users === after.users ? [] : [...after.users.byId.values()];
    if (before.users.byId.size === after.users.byId.size && users.every(keepsName)) {
      [this.old, this.now] = [engineOf(before).people, engineOf(after).people];
      this.unrenamed = this.now.all;
      return;
    }
    const userIndex = new UserIndex([...before.users.byId.keys(), ...after.users.byId.keys()].map(String));
    const byId = ({ users, groups }: State): People =>
      new People(
        withUserNames(users, ({ id }) => String(id)),
        groups,
        userIndex,
      );
    [this.old, this.now] = [byId(before), byId(after)];
    this.unrenamed = userIndex.setOf(users.filter(keepsName).map(({ id }) => String(id)));
  }

  /** The users whom the write enables, or whose end date it removes or postpones. */
  get newlyEnabled(): UserSet {
    const { before, after, at } = this;
    return (this.enabled ??= this.now.members({
      ...NO_SUBJECTS,
      users: editedIn(before.users, after.users).flatMap(({ old, now }) =>
        old && disabledFrom(now) > Math.max(disabledFrom(old), at) ? old.id : [],
      ),
    }));
  }

  /** Whether anyone is in a set after the write who was not before. */
  anyEnter(was: UserSet, is: UserSet): boolean {
    return minus(is, was & this.unrenamed) !== NOBODY;
  }

  anyLeave(was: UserSet, is: UserSet): boolean {
    return this.leaving(was, is) !== NOBODY;
  }

  /** The users who were in a set, and are not now. A deleted user has not come out from under anything. */
  leaving(was: UserSet, is: UserSet): UserSet {
    return minus(was & this.now.all, is);
  }
}
