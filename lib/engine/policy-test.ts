import { withSortedKeys } from '../model/export';
import { isRefusal } from '../model/faults';
import { objectNotFound } from '../model/lookup';
import { byText } from '../model/names';
import { notFound } from '../model/nearest';
import { filterText, hiddenText, masksText, outcomeText } from '../model/outcomes';
import type { Decision, PolicyTest, State } from '../model/state';
import { check } from './check';

export interface TestResult {
  readonly passed: boolean;
  /** Absent when the request is an error, or fails for naming something that does not exist. */
  readonly actual?: Decision;
  /** One sentence for each expected field that differs, or else the one that says why there is no `actual`. */
  readonly problems: readonly string[];
}

/** As JSON, with masks and hidden columns in name order so that equal decisions have equal text. */
const comparable = (decision: Partial<Decision>, field: keyof Decision): string =>
  JSON.stringify(field === 'hidden' ? decision.hidden?.toSorted(byText) : withSortedKeys(decision[field]));

function differences(expected: Partial<Decision>, actual: Decision): string[] {
  const differs = (field: keyof Decision): boolean =>
    expected[field] !== undefined && comparable(expected, field) !== comparable(actual, field);
  const { allowed, filter = null, masks = {}, hidden = [] } = expected;
  const outcome = differs('reason') ? expected : { allowed };
  return [
    (differs('allowed') || differs('reason')) && `It is ${outcomeText(actual)}, but must be ${outcomeText(outcome)}.`,
    differs('filter') && `It gives ${filterText(actual.filter)}, but must give ${filterText(filter)}.`,
    differs('masks') && `It has ${masksText(actual.masks)}, but must have ${masksText(masks)}.`,
    differs('hidden') && `It has ${hiddenText(actual.hidden)}, but must have ${hiddenText(hidden)}.`,
  ].filter((problem) => problem !== false);
}

/**
 * A refusal proves nothing if the test names something that does not exist, unless the test expects that very reason.
 * No person's name is suggested, as not everyone who is told of a test may know them.
 */
function unknownName(state: State, test: PolicyTest, { allowed, reason }: Decision): string | undefined {
  if (allowed || test.expect.reason === reason) return undefined;
  if (reason === 'UNKNOWN_USER') return notFound('user', test.user, []);
  if (reason === 'UNKNOWN_OBJECT') return objectNotFound(state, test.object);
  const role = test.activeRoles?.find((name) => !state.roles.byName.has(name));
  return role && notFound('role', role, []);
}

/** Runs a test at its own time, or else at `now`. */
export function runTest(state: State, test: PolicyTest, now: number): TestResult {
  try {
    const actual = check(state, { ...test, at: test.at ?? now });
    const unknown = unknownName(state, test, actual);
    if (unknown) return { passed: false, problems: [unknown] };
    const problems = differences(test.expect, actual);
    return { passed: problems.length === 0, actual, problems };
  } catch (error) {
    if (isRefusal(error)) return { passed: false, problems: [error.message] };
    throw error;
  }
}
