import type { CheckKind } from '../../model/change';
import { editedIn, type Versions } from '../../model/edited';
import { disabledFrom } from '../../model/enabled';
import { verbOf } from '../../model/labels';
import { remember } from '../../model/maps';
import { followInScope, followInTest, followPeople } from '../../model/renames';
import {
  type Entity,
  type Guardrail,
  type Id,
  nameOf,
  type PolicyTest,
  type Registry,
  type State,
  type User,
} from '../../model/state';
import { formatTime } from '../../model/time';
import { isEqual, quote } from '../../model/values';
import { formerSelf, renamesBetween, withUserNames } from '../counterparts';
import { ChangeImpact } from '../change-impact';
import { engineOf } from '../engine';
import { ObjectEvaluator } from '../object-evaluator';
import { People } from '../people';
import { datesAfter } from '../policy-result';
import { runTest } from '../policy-test';
import { isEvaluated } from '../policy-index';
import { subjectsEverywhere, varyByObject } from '../subjects';
import type { Task } from '../task';
import { type UserFilter, minus, NOBODY, UserIndex, UserList, type UserSet } from '../user-set';
import { guardedBy, guardedOnEitherSide } from './guarded';
import { isSameStateAt, type StateAt } from './state-at';
import { GuardrailChecker, missingScope, toViolations, type Violation, violationSentence } from './violations';

export interface Broken {
  readonly kind: CheckKind;
  readonly name: string;
  readonly sentence: string;
  /** Only the new violations. Empty for a test, and for a guardrail that lost its scope. */
  readonly violations: Violation[];
}

/**
 * The tests that pass before and fail after, and the guardrails that gain counterexamples or lose their scope. So a
 * check that already fails is not broken by being added. One state must be made from the other, as things are matched
 * by identity. With `keep`, only the decisions that it keeps count.
 */
export function* brokenChecks(
  before: StateAt,
  after: StateAt,
  keep: UserFilter = (_object, users) => users,
): Task<Broken[]> {
  if (isSameStateAt(before, after)) return [];
  const broken = [...(yield* brokenTests(before, after, keep)), ...(yield* brokenGuardrails(before, after, keep))];
  for (const guardrail of after.state.guardrails) {
    const { name } = guardrail;
    const sentence = missingScope(after.state, guardrail);
    if (!sentence || missingScope(before.state, carriedTo(before.state, { guardrail, home: after.state }))) continue;
    if (!broken.some((other) => other.kind === 'guardrail' && other.name === name))
      broken.push({ kind: 'guardrail', name, sentence, violations: [] });
  }
  // Without this, a mask that is set to end in an hour would pass every guardrail.
  for (const at of laterMoments(before.state, after.state, after.at, postponedEnd)) {
    for (const later of yield* brokenGuardrails({ ...before, at }, { ...after, at }, keep)) {
      if (broken.some(({ kind, name }) => kind === later.kind && name === later.name)) continue;
      broken.push({ ...later, sentence: `From ${formatTime(at)}: ${later.sentence}` });
    }
  }
  return broken;
}

/** The versions of an edited user whose end date counts. */
type Ends = (versions: Versions<User>) => User[];

const eitherEnd: Ends = ({ old, now }) =>
  disabledFrom(old) === disabledFrom(now) ? [] : [old, now].flatMap((user) => (user?.enabled ? user : []));

/** A user who ends gains nothing, so only the date that they now outlast can break a guardrail. */
const postponedEnd: Ends = ({ old, now }) => (old?.enabled && disabledFrom(old) < disabledFrom(now) ? [old] : []);

/** The coming moments, in order, at which a policy that differs between two states starts or ends in either, or a user ends in only one. */
export function laterMoments(before: State, after: State, now: number, ends: Ends = eitherEnd): number[] {
  const policies = editedIn(before.policies, after.policies).flatMap(({ old, now: counterpart }) =>
    isEqual(old, counterpart) ? [] : [old, counterpart].filter(isEvaluated),
  );
  const users = editedIn(before.users, after.users).flatMap(ends);
  return datesAfter([...policies, ...users], now);
}

export const brokenSentence = ({ kind, name, sentence }: Broken): string =>
  `The ${kind} ${quote(name)} breaks. ${sentence}`;

function* brokenTests(before: StateAt, after: StateAt, keep: UserFilter): Task<Broken[]> {
  const broken: Broken[] = [];
  const passedBefore = (test: PolicyTest): boolean => {
    const former = followPeople(
      followInTest(test, renamesBetween(after.state, before.state)),
      after.state,
      before.state,
    );
    return [test, former].some((version) => runTest(before.state, version, before.at).passed);
  };
  for (const test of after.state.tests) {
    if (keep(test.object, new UserList(1n, new UserIndex([test.user]))).set === NOBODY) continue;
    const { passed, problems } = runTest(after.state, test, after.at);
    if (!passed && passedBefore(test)) {
      const sentence = `${test.user} asks to ${verbOf(test.action)} ${test.object}. ${problems.join(' ')}`;
      broken.push({ kind: 'test', name: test.name, sentence, violations: [] });
    }
    yield;
  }
  return broken;
}

/** A guardrail as one of the two states defines it. */
interface Version {
  readonly guardrail: Guardrail;
  readonly home: State;
}

/** The guardrails of `after`, then those of `before` that differ, so that deleting or loosening one hides nothing. */
function versionsOf(before: State, after: State): Version[] {
  const ruleOf = ({
    tag,
    value,
    scope,
    except: { everyone, users, groups, roles, owners, matching },
  }: Guardrail): string => JSON.stringify([tag, value, scope, everyone, users, groups, roles, owners, matching]);
  const kept = new Set(after.guardrails.map(ruleOf));
  return [
    ...after.guardrails.map((guardrail) => ({ guardrail, home: after })),
    ...before.guardrails
      .filter((old) => !kept.has(ruleOf(followInScope(old, renamesBetween(before, after)))))
      .map((guardrail) => ({ guardrail, home: before })),
  ];
}

/** Translates a guardrail into `state`. A missing exception excepts nobody, and a missing tag is looked up by name. */
function carriedTo(state: State, { guardrail, home }: Version): Guardrail {
  if (state === home) return guardrail;
  const { tag, except } = guardrail;
  const known = (ids: readonly Id[], { byId }: Registry<Entity>): Id[] => ids.filter((id) => byId.has(id));
  return {
    ...followInScope(guardrail, renamesBetween(home, state)),
    tag: state.tags.byId.has(tag) ? tag : (state.tags.byName.get(nameOf(home.tags, tag))?.id ?? tag),
    except: {
      ...except,
      users: known(except.users, state.users),
      groups: known(except.groups, state.groups),
      roles: known(except.roles, state.roles),
    },
  };
}

/** The people of `before`, numbered as in `after` and by identity: a renamed user is no new counterexample. */
function formerPeople(before: State, after: State): People {
  if (before.users === after.users) return engineOf(before).people;
  // No user has the empty name, so those who are gone are in no set.
  const users = withUserNames(before.users, ({ id }) => after.users.byId.get(id)?.name ?? '');
  return new People(users, before.groups, engineOf(after).people.userIndex);
}

function* brokenGuardrails(before: StateAt, after: StateAt, keep: UserFilter): Task<Broken[]> {
  const versions = versionsOf(before.state, after.state);
  if (versions.length === 0) return [];
  const [oldEngine, newEngine] = [engineOf(before.state), engineOf(after.state)];
  const { people } = newEngine;
  const former = formerPeople(before.state, after.state);
  const oldEvaluator = new ObjectEvaluator(oldEngine, former, before.at);
  const newEvaluator = new ObjectEvaluator(newEngine, people, after.at);
  const checks = versions.map((version) => {
    const [old, now] = [carriedTo(before.state, version), carriedTo(after.state, version)];
    const guarded = guardedOnEitherSide(before.state, after.state, guardedBy(old), guardedBy(now));
    return {
      ...version,
      was: new GuardrailChecker(oldEvaluator, old),
      is: new GuardrailChecker(newEvaluator, now, guarded),
      exceptsOthers:
        varyByObject(now.except) ||
        varyByObject(old.except) ||
        former.members(subjectsEverywhere(old.except)) !== people.members(subjectsEverywhere(now.except)),
      found: new Map<string, UserSet>(),
    };
  });

  const impact = ChangeImpact.between(before, after);
  // Someone who is new, or who is an exception no longer, can violate a guardrail where no decision differs.
  const isEverywhere =
    impact.users.size > 0 &&
    (editedIn(before.state.users, after.state.users).some(({ old, now }) => old?.name !== now?.name) ||
      checks.some(({ exceptsOthers }) => exceptsOthers));
  for (const { context, objects } of isEverywhere ? newEngine.classes() : impact.classes('after')) {
    for (const { was, is, found } of checks) {
      for (const leaf of objects) {
        for (const violation of is.violationsOn(context, leaf)) {
          const old = formerSelf(before.state, after.state, leaf);
          const column = violation.column && old?.columnBefore(violation.column);
          const isKnown = old && (column || !violation.column);
          const fresh = minus(violation.users, isKnown ? was.violators(old, column) : NOBODY);
          const users = keep(violation.name, people.list(fresh)).set;
          if (users !== NOBODY) found.set(violation.name, users);
        }
      }
    }
    yield;
  }

  const byName = new Map<string, (typeof checks)[number]>();
  for (const check of checks.filter(({ found }) => found.size > 0)) {
    const { found } = remember(byName, check.guardrail.name, () => check);
    for (const [name, users] of check.found) found.set(name, users | (found.get(name) ?? NOBODY));
  }
  return Array.from(byName, ([name, { guardrail, home, found }]) => {
    const violations = toViolations(found, people);
    const note = home === after.state ? '' : ' This is the guardrail as it stood before the change.';
    return { kind: 'guardrail', name, sentence: violationSentence(home, guardrail, violations) + note, violations };
  });
}
