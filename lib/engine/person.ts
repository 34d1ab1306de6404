import { ownValues } from '../model/attributes';
import { disabledFrom } from '../model/enabled';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import type { Group, Id, Registry, User } from '../model/state';
import { distinct } from '../model/values';
import type { Match } from './match';
import type { Principals, RoleUse } from './principals';
import { NO_SUBJECTS, type ResolvedEntry, type ResolvedSubjects } from './subjects';
import { NOBODY, type UserSet } from './user-set';
import { reachOf } from './policy-result';

const SELF: UserSet = 1n;

/** One user as the principals. */
export class Person implements Principals {
  readonly all = SELF;
  private readonly disabledFrom: number;
  private readonly id: Id;
  private values: Map<string, readonly string[]> | undefined;

  constructor(
    readonly user: User,
    private readonly allGroups: Registry<Group>,
    /** Every group they are in, each with the inner group that brings them into it, if any. */
    readonly groups: ReadonlyMap<Id, Id | undefined>,
    /** Every role they hold, each with the group that gives it, if it is not their own. */
    readonly held: ReadonlyMap<Id, Id | undefined>,
    readonly active = held,
  ) {
    this.disabledFrom = disabledFrom(user);
    this.id = user.id;
  }

  enabledAt(at: number): UserSet {
    return at < this.disabledFrom ? SELF : NOBODY;
  }

  /** The same person with only these of their roles active. */
  activating(roles: readonly Id[]): Person {
    const active = new Map([...this.held].filter(([role]) => roles.includes(role)));
    return new Person(this.user, this.allGroups, this.groups, this.held, active);
  }

  /** Those from whom they have attributes: themselves, and every group they are in. */
  attributeHolders(): (User | Group)[] {
    return [this.user, ...[...this.groups.keys()].flatMap((id) => this.allGroups.byId.get(id) ?? [])];
  }

  /** Their values of an attribute, sorted. */
  valuesOf(attribute: string): readonly string[] {
    return remember((this.values ??= new Map<string, readonly string[]>()), attribute, () => {
      const lists = this.attributeHolders().map((holder) => ownValues(holder, attribute));
      const [first = [], ...others] = lists.filter(({ length }) => length > 0);
      return others.length === 0 ? first : distinct(lists.flat()).sort(byText);
    });
  }

  setOf(names: readonly string[]): UserSet {
    return names.includes(this.user.name) ? SELF : NOBODY;
  }

  meets({ roles, groups, attributes }: ResolvedEntry, use: RoleUse): boolean {
    const own = use === 'held' ? this.held : this.active;
    return (
      (roles.length === 0 || roles.some((role) => own.has(role))) &&
      (groups.length === 0 || groups.some((group) => this.groups.has(group))) &&
      attributes.every(({ name, values }) => this.valuesOf(name).some((value) => values.includes(value)))
    );
  }

  members(subjects: ResolvedSubjects, use: RoleUse): UserSet {
    if (subjects === NO_SUBJECTS) return NOBODY;
    if (subjects.everyone) return SELF;
    const roles = use === 'held' ? this.held : this.active;
    for (const role of subjects.roles) if (roles.has(role)) return SELF;
    for (const group of subjects.groups) if (this.groups.has(group)) return SELF;
    for (const user of subjects.users) if (user === this.id) return SELF;
    if (subjects.matching) for (const entry of subjects.matching) if (this.meets(entry, use)) return SELF;
    return NOBODY;
  }

  reach(match: Match): UserSet {
    return reachOf(match, this);
  }
}
