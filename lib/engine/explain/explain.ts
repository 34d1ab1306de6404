import type { ColumnOutcome, ExplainedDecision, PolicyStep, Step, TraversalCheck } from '../../model/answers';
import { objectNotFound } from '../../model/lookup';
import { notFound } from '../../model/nearest';
import type { Column, State } from '../../model/state';
import { type Action, isDataAction, isLeafType } from '../../model/vocabulary';
import { check, hiddenBecause, maskOn, type TimedRequest } from '../check';
import { engineOf, type Located } from '../engine';
import { impliedBy, readsRows } from '../evaluator';
import { ObjectEvaluator } from '../object-evaluator';
import type { ResourceContext } from '../resource-context';
import { NOBODY } from '../user-set';
import type { Verdict } from '../verdict';
import { filterParts } from './filters';
import { nearMisses } from './near-misses';
import { thingOf } from './routes';
import { explainSources } from './sources';
import { summarize } from './summary';
import { Tracer } from './tracer';

/** Decides one request, as `check` does, and explains it from the same policy results. */
export function explain(state: State, request: TimedRequest): ExplainedDecision {
  const decision = check(state, request);
  const engine = engineOf(state);
  const located = engine.locate(request.object);
  const person = engine.person(request.user, request.activeRoles);
  if (!person || !located) {
    const summary = person
      ? objectNotFound(state, request.object)
      : notFound('user', request.user, state.users.byName.keys());
    return {
      ...decision,
      explanation: { summary, traversal: [], steps: [], columns: [], sources: [], nearMisses: [] },
    };
  }

  const { action, at } = request;
  const { context, object, column } = located;
  const evaluator = new ObjectEvaluator(engine, person, at);
  const tracer = new Tracer(state, person, evaluator, located.path);
  const verdict = evaluator.verdictOn(context, object, action);
  const reads = readsRows(object.type, action);

  const steps = accessSteps(tracer, located, action, verdict);
  if (reads) steps.push(...filterSteps(tracer, context, verdict));
  if (decision.reason === 'UNKNOWN_COLUMNS') steps.push(...columnSteps(tracer, context, verdict));

  const shown = reads && verdict.allowed !== NOBODY ? (column ? [column] : object.columns) : [];
  const evidence = {
    traversal: isDataAction(action) ? traversalChecks(tracer, located) : [],
    steps,
    columns: shown.map((each) => columnOutcome(tracer, context, verdict, each, object.columns)),
    ...(reads && object.reads ? explainSources(evaluator, person, located) : { sources: [] }),
    // A view that is refused for its sources lacks no allow.
    nearMisses:
      verdict.allowed === NOBODY && decision.reason !== 'RESTRICTED_SOURCE' ? nearMisses(tracer, located, action) : [],
  };
  const summary = summarize(request, decision, evidence, person.user.enabled ? person.user.validUntil : undefined);
  return { ...decision, explanation: { summary, ...evidence } };
}

function accessSteps(tracer: Tracer, { context, path }: Located, action: Action, verdict: Verdict): Step[] {
  const rulesFor = ({ action, results }: Verdict): Step[] => [
    ...tracer.policies({ context, action, matches: context.matches.access, results }),
    ...tracer.grants(context, action),
  ];
  const write = impliedBy(context.type, action);
  const implying = write && tracer.evaluator.access(context, write);
  const ownedDepth = action === 'MANAGE_GRANTS' && isLeafType(context.type) ? path.length - 1 : path.length;
  return [...rulesFor(verdict), ...(implying?.allowed ? rulesFor(implying) : []), ...tracer.ownerships(ownedDepth)];
}

function filterSteps(tracer: Tracer, context: ResourceContext, { filters: results }: Verdict): PolicyStep[] {
  const parts = filterParts(tracer.evaluator.perPolicy(results), tracer.person);
  return tracer
    .policies({ context, matches: context.matches.filters, results })
    .map((step) => ({ ...step, ...parts.get(step.policy) }));
}

function traversalChecks(tracer: Tracer, { context, path }: Located): TraversalCheck[] {
  const gates = [
    { privilege: 'USE_CATALOG', place: context.catalog, depth: 1 },
    { privilege: 'USE_SCHEMA', place: context.parent, depth: path.length - 1 },
  ] as const;
  return gates.flatMap(({ privilege, place, depth }) =>
    path.slice(depth - 1, depth).map((object) => ({
      privilege,
      on: thingOf(object),
      passed: tracer.evaluator.traversers(place, privilege) !== NOBODY,
      steps: [...tracer.grants(place, privilege), ...tracer.ownerships(depth)],
    })),
  );
}

function columnSteps(tracer: Tracer, leaf: ResourceContext, read: Verdict, column?: Column): PolicyStep[] {
  const context = leaf.column(column?.tags);
  const { denies, masks } = tracer.evaluator.column(leaf.columnClass(column?.tags), read);
  const { action, results: competing } = read;
  return [
    ...tracer.policies({ context, column, action, matches: context.matches.access, results: denies, competing }),
    ...tracer.policies({ context, column, matches: context.matches.masks, results: masks }),
  ];
}

function columnOutcome(
  tracer: Tracer,
  leaf: ResourceContext,
  read: Verdict,
  column: Column,
  columns: readonly Column[],
): ColumnOutcome {
  const onColumn = tracer.evaluator.column(leaf.columnClass(column.tags), read);
  const [reason, mask] = [hiddenBecause(onColumn), maskOn(onColumn, columns, tracer.person)];
  return {
    name: column.name,
    dataType: column.dataType,
    outcome: reason ? 'HIDDEN' : mask ? 'MASKED' : 'CLEAR',
    mask,
    reason,
    steps: columnSteps(tracer, leaf, read, column),
  };
}
