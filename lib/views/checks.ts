import { z } from 'zod';
import { runTest, type Violation, violations } from '../engine';
import { describeGuardrail, describeTest } from '../model/describe';
import { Refusal } from '../model/faults';
import { notFound } from '../model/nearest';
import type { State } from '../model/state';
import { editable } from './definitions';
import { byName, itsName, listParams, mapPage, type Page, pageNumber, paged, searched } from './paging';
import { pagedPairs } from './plan/pairs';
import { type Ref, refByName } from './refs';
import { view } from './view';

/** Those that fail come first. */
export const tests = view('overseers', z.object(listParams), ({ state, now }, asked) => {
  const results = state.tests.toSorted(byName).map((test) => ({ name: test.name, test, ...runTest(state, test, now) }));
  results.sort((a, b) => Number(a.passed) - Number(b.passed));
  const rows = mapPage(searched(results, itsName, asked, 20), ({ test, passed, problems, actual }) => ({
    ...editable(describeTest(test)),
    passed,
    problems,
    actual,
  }));
  return { ...rows, failing: results.filter(({ passed }) => !passed).length };
});

export const guardrails = view('overseers', z.object({ page: pageNumber }), async ({ state, now, run }, { page }) => {
  const rows = paged(state.guardrails.toSorted(byName), page, 10);
  const items = [];
  for (const guardrail of rows.items) {
    items.push({
      ...editable(describeGuardrail(state, guardrail)),
      holds: (await run(violations(state, guardrail, now))).length === 0,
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
  'overseers',
  z.object({ name: z.string(), page: pageNumber }),
  async ({ state, now, run }, { name, page }) => {
    const guardrail = state.guardrails.find((each) => each.name === name);
    if (!guardrail) throw new Refusal('missing', notFound('guardrail', name, state.guardrails.map(itsName)));
    return counterexamplesIn(await run(violations(state, guardrail, now)), state, page);
  },
);
