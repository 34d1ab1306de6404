import { z } from 'zod';
import { seesDecision, visibleUsers } from '../../changes/visibility';
import { missingScope, runTest, type Violation, violations } from '../../engine';
import { describeGuardrail, describeTest } from '../../model/describe';
import { Refusal } from '../../model/faults';
import { ACTION_WORDS } from '../../model/labels';
import { notFound } from '../../model/nearest';
import { outcomeText, termsText } from '../../model/outcomes';
import type { Guardrail, State } from '../../model/state';
import { sharedByVisibility } from '../cache';
import { editable } from '../catalog/definitions';
import { byName, filtered, itsName, listParams, mapPage, type Page, pageNumber } from '../paging';
import { pagedPairs } from '../plans/pairs';
import { type Ref, refByName } from '../refs';
import { namesIn } from '../policies/listing';
import { view } from '../view';

/** Those that fail come first. */
export const tests = view('managers', z.object(listParams), ({ rights, state, now }, asked) => {
  const visible = state.tests.filter((test) => seesDecision(rights, test, state));
  const results = visible.sort(byName).map((test) => {
    const { passed, problems, actual } = runTest(state, test, now);
    const [outcome, terms] = [outcomeText(test.expect), termsText(test.expect)];
    const isExplainable =
      actual !== undefined && actual.reason !== 'UNKNOWN_USER' && actual.reason !== 'UNKNOWN_OBJECT';
    return { test, passed, problems, outcome, terms, isExplainable };
  });
  results.sort((a, b) => Number(a.passed) - Number(b.passed));
  const textOf = ({ test, passed, outcome, terms }: (typeof results)[number]): string => {
    const { name, user, action, object, activeRoles = [] } = test;
    return [
      passed ? 'holds' : 'fails',
      name,
      user,
      ACTION_WORDS[action].verb,
      action,
      object,
      ...activeRoles,
      outcome,
      terms,
    ].join(' ');
  };
  const rows = mapPage(filtered(results, textOf, asked, 20), ({ test, ...result }) => ({
    ...editable(describeTest(test)),
    ...result,
  }));
  return { ...rows, failing: results.filter(({ passed }) => !passed).length };
});

/** The visible counterexamples of each guardrail, by its name. The Overview and Tests share them. */
export const violationsOf = sharedByVisibility(function* (rights, state, now) {
  const found = new Map<string, readonly Violation[]>();
  for (const guardrail of state.guardrails)
    found.set(guardrail.name, yield* violations(state, guardrail, now, visibleUsers(rights, state)));
  return found;
});

export const guardrails = view('managers', z.object(listParams), async ({ rights, state, now }, asked) => {
  const textOf = (guardrail: Guardrail): string => {
    const { name, tag, value, except } = describeGuardrail(state, guardrail);
    return [name, value === undefined ? tag : `${tag}=${value}`, guardrail.scope, ...namesIn(except)].join(' ');
  };
  const rows = filtered(state.guardrails.toSorted(byName), textOf, asked, 10);
  const found = await violationsOf(rights, state, now);
  return mapPage(rows, (guardrail) => {
    const problem = missingScope(state, guardrail);
    return {
      ...editable(describeGuardrail(state, guardrail)),
      holds: !problem && found.get(guardrail.name)?.length === 0,
      /** Why it fails, where that is not for a counterexample. */
      problem,
    };
  });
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
  async ({ rights, state, now }, { name, page }) => {
    const found = (await violationsOf(rights, state, now)).get(name);
    if (!found) throw new Refusal('missing', notFound('guardrail', name, state.guardrails.map(itsName)));
    return counterexamplesIn(found, state, page);
  },
);
