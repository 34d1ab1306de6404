/** An exception names people as the rules themselves do, so that it follows them when they join, move or leave. */
import {
  both,
  engineOf,
  type Finding,
  minus,
  NO_SUBJECTS,
  NOBODY,
  readingOf,
  subjectsEverywhere,
  type UserSet,
  varyByObject,
} from '../../engine';
import type { SubjectsDef } from '../../model/definitions';
import { describeSubjects } from '../../model/describe';
import { LIMITS } from '../../model/limits';
import { subjectsPhrase, textOfPhrase } from '../../model/sentence';
import type { State, Subjects, SystemPolicy } from '../../model/state';
import { isEqual } from '../../model/values';
import { amend, fewPolicies, type Fix } from './fix';

const LISTS = ['groups', 'roles', 'matching', 'users', 'owners'] as const;

const EMPTY: Subjects = { everyone: false, users: [], groups: [], roles: [], owners: [] };

/** Each entry of the subjects by itself. `everyone` is left out, as excepting that would switch a policy off. */
const entriesOf = (policies: readonly SystemPolicy[]): Subjects[] =>
  LISTS.flatMap((list) =>
    policies.flatMap(({ subjects }) => (subjects[list] ?? []).map((item) => ({ ...EMPTY, [list]: [item] }))),
  );

const membersOf = (state: State, entry: Subjects): UserSet => engineOf(state).people.members(subjectsEverywhere(entry));

/** The entries through which the affected users come in. Those that vary by object are needed only if someone is left. */
function covering(state: State, entries: readonly Subjects[], affected: UserSet): Subjects[] {
  let left = affected;
  const needed = entries.filter((entry) => {
    const before = left;
    return (left = minus(left, membersOf(state, entry))) !== before;
  });
  return left === NOBODY ? needed : [...needed, ...entries.filter(varyByObject)];
}

function merged(all: readonly SubjectsDef[]): SubjectsDef {
  const lists = LISTS.map((list) => {
    const items = all.flatMap((subjects): unknown[] => subjects[list] ?? []);
    return [list, [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]] as const;
  });
  return Object.fromEntries(lists.filter(([, items]) => items.length > 0));
}

const hasExceptions = ({ except }: SystemPolicy): boolean =>
  varyByObject(except) || !isEqual(subjectsEverywhere(except), NO_SUBJECTS);

/** Whom to except: the role of a denying grant, the other policies' subjects, or own subjects who are all affected. */
function toExcept(
  state: State,
  { users, grants }: Finding,
  at: number,
  policies: readonly SystemPolicy[],
  others: readonly SystemPolicy[],
): SubjectsDef[] {
  if (grants.length > 0) return [{ roles: grants.map(({ role }) => role) }];
  // Those whom the other policy excepts would come out from under both.
  if (others.some(hasExceptions) && policies.some((policy) => readingOf(policy) !== 'allow')) return [];
  const unaffected = minus(engineOf(state).people.enabledAt(at), users.set);
  const isAffected = (entry: Subjects): boolean => !varyByObject(entry) && !both(membersOf(state, entry), unaffected);
  const entries = others.length > 0 ? entriesOf(others) : entriesOf(policies).filter(isAffected);
  return covering(state, entries, users.set).map((entry) => describeSubjects(state, entry));
}

/** Takes the affected people out of `policies`. `others` are the policies that those disagree with. */
export function except(
  state: State,
  finding: Finding,
  at: number,
  policies: readonly SystemPolicy[],
  others: readonly SystemPolicy[] = [],
): Fix[] {
  const entries = toExcept(state, finding, at, policies, others);
  if (entries.length === 0 || (policies.length > 1 && policies.length * entries.length > LIMITS.namesInFix)) return [];
  const added = merged(entries);
  const isAllow = policies.some((policy) => readingOf(policy) === 'allow');
  const restricts = policies.length > 1 ? 'Those no longer restrict them' : 'It no longer restricts them';
  return [
    {
      kind: 'except',
      loosens: !isAllow,
      title: `Except ${textOfPhrase(subjectsPhrase(added))} from ${fewPolicies(policies)}`,
      detail: `${isAllow ? 'It no longer gives them access' : restricts}, here or anywhere else.`,
      changes: policies.map((policy) =>
        amend(state, policy, ({ except = {} }) => ({ except: { ...except, ...merged([except, added]) } })),
      ),
    },
  ];
}
