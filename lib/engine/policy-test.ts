import { withSortedKeys } from '../model/export';
import { isRefusal } from '../model/faults';
import { byText } from '../model/names';
import type { Decision, PolicyTest, State } from '../model/state';
import { check } from './check';

export interface TestResult {
  readonly passed: boolean;
  /** Absent when the request is an error. */
  readonly actual?: Decision;
  /** One sentence for each expected field that differs, or the error. */
  readonly problems: readonly string[];
}

/** As JSON, with masks and hidden columns in name order so that equal decisions have equal text. */
const shown = (decision: Partial<Decision>, field: keyof Decision): string =>
  JSON.stringify(field === 'hidden' ? decision.hidden?.toSorted(byText) : withSortedKeys(decision[field]));

const FIELDS = ['allowed', 'reason', 'filter', 'masks', 'hidden'] as const;

/** Runs a test at its own time, or else at `now`. */
export function runTest(state: State, test: PolicyTest, now: number): TestResult {
  try {
    const actual = check(state, { ...test, at: test.at ?? now });
    const problems = FIELDS.filter((field) => test.expect[field] !== undefined)
      .filter((field) => shown(test.expect, field) !== shown(actual, field))
      .map((field) => `${field} is ${shown(actual, field)}, not ${shown(test.expect, field)}`);
    return { passed: problems.length === 0, actual, problems };
  } catch (error) {
    if (isRefusal(error)) return { passed: false, problems: [error.message] };
    throw error;
  }
}
