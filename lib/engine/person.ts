import type { Id, User } from '../model/state';
import type { Match } from './match';
import type { Principals, RoleUse } from './principals';
import { NO_SUBJECTS, type ResolvedSubjects } from './subjects';
import { NOBODY, type UserSet } from './user-set';
import { reachOf } from './policy-result';

const SELF: UserSet = 1n;

/** One user as the principals. */
export class Person implements Principals {
  readonly all = SELF;
  readonly enabled: UserSet;
  private readonly id: Id;

  constructor(
    readonly user: User,
    /** Every group they are in, each with the inner group that brings them into it, if any. */
    readonly groups: ReadonlyMap<Id, Id | undefined>,
    /** Every role they hold, each with the group that gives it, if it is not their own. */
    readonly held: ReadonlyMap<Id, Id | undefined>,
    readonly active = held,
  ) {
    this.enabled = user.enabled ? SELF : NOBODY;
    this.id = user.id;
  }

  /** The same person with only these of their roles active. */
  activating(roles: readonly Id[]): Person {
    const active = new Map([...this.held].filter(([role]) => roles.includes(role)));
    return new Person(this.user, this.groups, this.held, active);
  }

  members(subjects: ResolvedSubjects, use: RoleUse): UserSet {
    if (subjects === NO_SUBJECTS) return NOBODY;
    if (subjects.everyone) return SELF;
    const roles = use === 'held' ? this.held : this.active;
    for (const role of subjects.roles) if (roles.has(role)) return SELF;
    for (const group of subjects.groups) if (this.groups.has(group)) return SELF;
    for (const user of subjects.users) if (user === this.id) return SELF;
    return NOBODY;
  }

  reach(match: Match): UserSet {
    return reachOf(match, this);
  }
}
