import type { State, SystemPolicy } from '../../model/state';
import { sqlOf } from '../../model/subjects';
import { quote } from '../../model/values';
import type { ResourceClass } from '../resource-context';
import { engineOf } from '../engine';
import { ObjectEvaluator } from '../object-evaluator';
import type { Task } from '../task';
import { deadPolicies } from './dead';
import type { Finding } from './finding';
import { FindingCollector } from './collector';
import { traceOverrides } from './overrides';
import { RefusalTracer } from './refusals';
import { suspectIn } from './suspect-sql';
import { TypeMismatches } from './type-mismatches';
import { unknownAttributes } from './unknown-attributes';

/** The objects to evaluate, and the policies to test for being dead. By default, all. */
export interface ProblemFocus {
  readonly classes?: Iterable<ResourceClass>;
  readonly policies?: (policy: SystemPolicy) => boolean;
}

/** This is quick, so it is done for every policy, whatever the focus. */
function traceText(collector: FindingCollector, state: State, policy: SystemPolicy): void {
  for (const { name, nearest } of unknownAttributes(state, policy)) {
    const notes = nearest === undefined ? [] : [`Did you mean ${quote(nearest)} for ${quote(name)}?`];
    collector.add('UNKNOWN_ATTRIBUTE', [policy], { details: [name], notes });
  }
  const sql = sqlOf(policy);
  for (const { message } of sql ? suspectIn(sql) : []) collector.add('SUSPECT_SQL', [policy], { details: [message] });
}

/** Every error and warning, by cause. */
export function* problems(state: State, at: number, { classes, policies }: ProblemFocus = {}): Task<Finding[]> {
  const engine = engineOf(state);
  const collector = new FindingCollector(state);
  const tracer = new RefusalTracer(collector, new ObjectEvaluator(engine, engine.people, at));
  const mismatches = new TypeMismatches();
  for (const resourceClass of classes ?? engine.classes()) {
    tracer.trace(resourceClass);
    mismatches.trace(resourceClass);
    traceOverrides(collector, state, resourceClass, at);
    yield;
  }
  yield* tracer.finish();
  yield* mismatches.reportTo(collector, engine.people, at);
  for (const [policy, why] of yield* deadPolicies(state, at, policies))
    collector.add('DEAD_POLICY', [policy], { details: [why] });
  for (const policy of engine.root.policyIndex.policies) traceText(collector, state, policy);
  return yield* collector.findings();
}

/** The errors, and the allows for people who cannot enter, on these objects alone. */
export function* refusalsOn(state: State, at: number, fullNames: readonly string[]): Task<Finding[]> {
  const engine = engineOf(state);
  const collector = new FindingCollector(state);
  const tracer = new RefusalTracer(collector, new ObjectEvaluator(engine, engine.people, at));
  for (const name of fullNames) {
    const located = engine.locate(name);
    if (located) tracer.trace({ context: located.context, objects: [located.object] });
    yield;
  }
  yield* tracer.finish();
  return yield* collector.findings();
}
