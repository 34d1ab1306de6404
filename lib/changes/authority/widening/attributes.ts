/** An attribute that a rule reads is access, so changing someone's values can widen. */
import {
  either,
  engineOf,
  minus,
  movedUsers,
  NO_SUBJECTS,
  NOBODY,
  type People,
  readingOf,
  subjectsEverywhere,
  type UserSet,
  valueChange,
} from '../../../engine';
import { remember } from '../../../model/maps';
import type { MatchingEntry, State, Subjects, SystemPolicy } from '../../../model/state';
import { sqlOf } from '../../../model/subjects';
import { isEqual, quote } from '../../../model/values';
import type { Demands } from '../demand';
import { demandLifting } from './lifting';
import type { PrincipalDiff } from './principal-diff';

interface ValueChanges {
  /** The users who have a value that they lacked, and those who lack one that they had. */
  readonly gaining: UserSet;
  readonly losing: UserSet;
  /** Engines go by the name, so the values of a new or renamed user count as changed. */
  readonly isAny: boolean;
}

const NO_CHANGES: ValueChanges = { gaining: NOBODY, losing: NOBODY, isAny: false };

const comparesTag = ({ attributes }: MatchingEntry): boolean => attributes.some((condition) => 'tag' in condition);

const tagEntries = ({ matching = [] }: Subjects): MatchingEntry[] => matching.filter(comparesTag);

/** The users who meet all of an entry but its conditions on tags. */
function meetingTheRest({ roles, groups, attributes }: MatchingEntry, people: People): UserSet {
  const listed = attributes.flatMap((condition) => ('values' in condition ? condition : []));
  return people.members({ ...NO_SUBJECTS, matching: [{ roles, groups, attributes: listed }] });
}

/** How a write changes the users' values. Its sets are those of the `PrincipalDiff`. */
export class AttributeDiff {
  private readonly known = new Map<string, ValueChanges>();
  private moved: readonly string[] | undefined;

  constructor(
    private readonly before: State,
    private readonly after: State,
    private readonly principalDiff: PrincipalDiff,
  ) {}

  of(attribute: string): ValueChanges {
    const { before, after, principalDiff } = this;
    if (principalDiff.old === principalDiff.now) return NO_CHANGES;
    return remember(this.known, attribute, () => {
      const [old, now] = [engineOf(before).people, engineOf(after).people];
      const [gaining, losing]: [number[], number[]] = [[], []];
      let isAny = false;
      for (const name of this.movedUsers) {
        const user = after.users.byName.get(name);
        if (!user) continue;
        const former = before.users.byId.get(user.id);
        const [was, is] = [former ? old.person(former).valuesOf(attribute) : [], now.person(user).valuesOf(attribute)];
        isAny ||= !isEqual(former?.name === name ? was : [], is) || !isEqual(was, is);
        const { gained, lost } = valueChange(was, is);
        if (gained.length > 0) gaining.push(user.id);
        if (lost.length > 0) losing.push(user.id);
      }
      const setOf = (users: number[]): UserSet => principalDiff.now.members({ ...NO_SUBJECTS, users });
      return { gaining: setOf(gaining), losing: setOf(losing), isAny };
    });
  }

  /** The users who may come to meet, or stop meeting, an entry that compares a tag, on an object with any tags. */
  crossing(subjects: Subjects, direction: 'gaining' | 'losing'): UserSet {
    const { old, now } = this.principalDiff;
    const [from, to] = direction === 'gaining' ? [old, now] : [now, old];
    return tagEntries(subjects).reduce((users, entry) => {
      const meeting = meetingTheRest(entry, to);
      const changed = entry.attributes.map(({ name }) => this.of(name)[direction]).reduce(either);
      return users | (meeting & changed) | minus(meeting, meetingTheRest(entry, from));
    }, NOBODY);
  }

  /** Every value of these attributes that a user whom the write affects has, before or after it. */
  valuesAffected(attributes: readonly string[]): Set<string> {
    const persons = [this.before, this.after].flatMap((state) =>
      attributes.length > 0 ? this.movedUsers.flatMap((name) => engineOf(state).people.named(name) ?? []) : [],
    );
    return new Set(persons.flatMap((person) => attributes.flatMap((attribute) => person.valuesOf(attribute))));
  }

  /** Demands the scope of each rule through which the changed values can show more, whatever it matches today. */
  demandScopes(demands: Demands): void {
    const { before, after, principalDiff } = this;
    if (principalDiff.old === principalDiff.now) return;
    for (const policy of engineOf(after).root.policyIndex.policies) {
      const attribute = sqlOf(policy)?.attributes.find((name) => this.of(name).isAny);
      const how = `change someone's ${quote(attribute)}, which decides what they see under the policy`;
      if (attribute !== undefined) demandLifting(demands, before, policy, how);
    }
    for (const old of engineOf(before).root.policyIndex.policies) {
      const now = after.policies.byId.get(old.id);
      if (readingOf(old) === 'restriction' && now && now.type !== 'custom' && this.mayLeave(old, now))
        demandLifting(demands, before, old);
    }
  }

  private get movedUsers(): readonly string[] {
    return (this.moved ??= [...movedUsers(this.before, this.after)]);
  }

  /** Whether someone would escape a restriction on an object that is given the right tag value later. */
  private mayLeave(old: SystemPolicy, now: SystemPolicy): boolean {
    const [subjects, except] = [tagEntries(old.subjects), tagEntries(now.except)];
    if (subjects.length + except.length === 0) return false;
    const { old: was, now: is } = this.principalDiff;
    const possible = subjects.reduce(
      (users, entry) => users | meetingTheRest(entry, was),
      was.members(subjectsEverywhere(old.subjects)),
    );
    const bound = minus(possible, was.members(subjectsEverywhere(old.except))) & is.all;
    const leaving = minus(this.crossing(old.subjects, 'losing'), is.members(subjectsEverywhere(now.subjects)));
    return ((leaving | this.crossing(now.except, 'gaining')) & bound) !== NOBODY;
  }
}
