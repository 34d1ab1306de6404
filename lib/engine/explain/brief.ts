import type { SubjectRoute, Step } from '../../model/answers';
import { byText } from '../../model/names';
import type { Decision, State } from '../../model/state';
import { LEAVES, type LeafType } from '../../model/vocabulary';
import { check } from '../check';
import { ruledColumns } from '../resource-class';
import { engineOf } from '../engine';
import { impliedBy, Evaluator, readsRows } from '../evaluator';
import { requireObject, requirePerson } from '../request';
import type { Verdict } from '../verdict';
import type { PolicyResult } from '../policy-result';
import { filterParts } from './filters';
import { summarize } from './summary';
import { countedStep, Tracer } from './tracer';

/** An allowed read, with as much of its explanation as a list of millions needs. */
export interface BriefExplanation extends Decision {
  readonly summary: string;
  /** How each rule that gives the read takes the person in. */
  readonly routes: readonly SubjectRoute[];
  /** The policies behind the filter, the masks and the hidden columns. */
  readonly limitedBy: readonly string[];
  /** The filter lets no row through, as the person lacks an attribute. */
  readonly noRows: boolean;
}

/** Explains from the same results as `explain`, but only what counted: it traces no tags, exceptions or traversal. */
export function explainBriefly(state: State, at: number, user: string, fullName: string): BriefExplanation {
  const engine = engineOf(state);
  const [person, { context, object, column, path }] = [requirePerson(engine, user), requireObject(engine, fullName)];
  const { read: action } = LEAVES[object.type as LeafType];
  const request = { user, action, object: fullName, at };
  const decision = check(state, request);
  const evaluator = new Evaluator(person, at);
  const tracer = new Tracer(state, person, evaluator, path);

  const effective = (results: readonly PolicyResult[]): PolicyResult['policy'][] =>
    evaluator
      .perPolicy(results.filter(({ effectiveUsers }) => effectiveUsers))
      .map(({ policy }) => policy)
      .sort((a, b) => byText(a.name, b.name));

  const steps: Step[] = [];
  const verdict = evaluator.verdict(context, object.columns, action);
  const write = impliedBy(context.type, action);
  // No deny is effective in an allowed verdict.
  for (const { action, results } of [verdict, write && evaluator.access(context, write)].filter(
    (each): each is Verdict => !!each?.allowed,
  )) {
    for (const policy of effective(results)) {
      const route = tracer.routes.into(policy, 'subjects', { context });
      if (route) steps.push(countedStep(policy, action, route, []));
    }
    steps.push(...tracer.grants(context, action));
  }
  steps.push(...tracer.ownerships(path.length));
  const routes = steps.map(({ route }) => route);

  const parts = filterParts(evaluator.perPolicy(verdict.filters), person);
  const limits = effective(verdict.filters).filter(({ name }) => parts.get(name)?.part !== 'UNUSED');
  for (const policy of limits) {
    const part = parts.get(policy.name);
    if (part?.noRowsWithout) steps.push({ ...tracer.effectiveStep(policy, { context }, action), ...part });
  }
  if (readsRows(context.type, action) && decision.hidden.length + Object.keys(decision.masks).length > 0) {
    for (const columnClass of new Set(
      ruledColumns(context, column ? [column] : object.columns).map(({ columnClass }) => columnClass),
    )) {
      const { denies, masks } = evaluator.column(columnClass, verdict);
      limits.push(...effective(denies), ...effective(masks));
    }
  }
  return {
    ...decision,
    summary: summarize(request, decision, { traversal: [], steps, columns: [], sources: [], nearMisses: [] }),
    routes,
    noRows: steps.some(({ noRowsWithout }) => noRowsWithout),
    limitedBy: [...new Set(limits.map(({ name }) => name))],
  };
}
