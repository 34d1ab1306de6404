import { z } from 'zod';
import { seesDecision, visibleUsers } from '../../changes/visibility';
import { runTest, type Violation, violations } from '../../engine';
import { describeGuardrail, describeTest } from '../../model/describe';
import { Refusal } from '../../model/faults';
import { notFound } from '../../model/nearest';
import type { Guardrail, State } from '../../model/state';
import { editable } from '../catalog/definitions';
import { byName, itsName, listParams, mapPage, type Page, pageNumber, paged, searched } from '../paging';
import { pagedPairs } from '../plans/pairs';
import { type Ref, refByName } from '../refs';
import { type Context, view } from '../view';

/** Those that fail come first. */
export const tests = view('managers', z.object(listParams), ({ rights, state, now }, asked) => {
  const visible = state.tests.filter((test) => seesDecision(rights, test, state));
  const results = visible.sort(byName).map((test) => ({ name: test.name, test, ...runTest(state, test, now) }));
  results.sort((a, b) => Number(a.passed) - Number(b.passed));
  const rows = mapPage(searched(results, itsName, asked, 20), ({ test, passed, problems, actual }) => ({
    ...editable(describeTest(test)),
    passed,
    problems,
    actual,
  }));
  return { ...rows, failing: results.filter(({ passed }) => !passed).length };
});

const visibleViolations = (
  { rights, state, now, run }: Context,
  guardrail: Guardrail,
  enough?: number,
): Promise<Violation[]> => run(violations(state, guardrail, now, visibleUsers(rights, state), enough));

export const guardrails = view('managers', z.object({ page: pageNumber }), async (context, { page }) => {
  const { state } = context;
  const rows = paged(state.guardrails.toSorted(byName), page, 10);
  const items = [];
  for (const guardrail of rows.items) {
    items.push({
      ...editable(describeGuardrail(state, guardrail)),
      holds: (await visibleViolations(context, guardrail, 1)).length === 0,
    });
  }
  return { ...rows, items };
});

export interface Counterexample {
  readonly user: string;
  readonly object: Ref;
}

export function counterexamplesIn(found: readonly Violation[], state: State, page: number): Page<Counterexample> {
  const entries = found.map(({ object, users }) => ({ users, objects: [object] }));
  return mapPage(pagedPairs(entries, page, 5), ({ user, object }) => ({ user, object: refByName(object, state) }));
}

export const counterexamples = view(
  'managers',
  z.object({ name: z.string(), page: pageNumber }),
  async (context, { name, page }) => {
    const { state } = context;
    const guardrail = state.guardrails.find((each) => each.name === name);
    if (!guardrail) throw new Refusal('missing', notFound('guardrail', name, state.guardrails.map(itsName)));
    return counterexamplesIn(await visibleViolations(context, guardrail), state, page);
  },
);
