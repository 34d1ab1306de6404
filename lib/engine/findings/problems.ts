import type { State, SystemPolicy } from '../../model/state';
import type { Cohort } from '../cohort';
import { engineOf } from '../engine';
import { ObjectJudge } from '../object-judge';
import type { Task } from '../task';
import { deadPolicies } from './dead';
import type { Finding } from './finding';
import { Ledger } from './ledger';
import { traceOverrides } from './overrides';
import { RefusalTracer } from './refusals';

/** The objects to judge, and the policies to test for life. By default, all. */
export interface ProblemFocus {
  readonly cohorts?: Iterable<Cohort>;
  readonly policies?: (policy: SystemPolicy) => boolean;
}

/** Every error and warning, by cause. */
export function* problems(state: State, at: number, { cohorts, policies }: ProblemFocus = {}): Task<Finding[]> {
  const engine = engineOf(state);
  const ledger = new Ledger(state);
  const tracer = new RefusalTracer(ledger, new ObjectJudge(engine, engine.people, at));
  for (const cohort of cohorts ?? engine.cohorts()) {
    tracer.trace(cohort);
    traceOverrides(ledger, state, cohort);
    yield;
  }
  yield* tracer.finish();
  for (const [policy, why] of yield* deadPolicies(state, at, policies))
    ledger.add('DEAD_POLICY', [policy], { details: [why] });
  return yield* ledger.findings();
}

/** The errors, and the allows out of reach, on these objects alone. */
export function* refusalsOn(state: State, at: number, fullNames: readonly string[]): Task<Finding[]> {
  const engine = engineOf(state);
  const ledger = new Ledger(state);
  const tracer = new RefusalTracer(ledger, new ObjectJudge(engine, engine.people, at));
  for (const name of fullNames) {
    const located = engine.locate(name);
    if (located) tracer.trace({ site: located.site, objects: [located.object] });
    yield;
  }
  yield* tracer.finish();
  return yield* ledger.findings();
}
