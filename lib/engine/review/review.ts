import { type FindingShift, findingShift } from '../findings/shift';
import { type Plan, planBetween } from '../plan';
import type { Task } from '../task';
import { type Broken, brokenChecks } from './broken';
import { headlineOf } from './headline';
import { type NewColumn, newColumnsOf } from './new-columns';
import { type Risk, risksOf } from './risks';
import type { Side } from './side';

/** All that someone should see before a change goes live. */
export interface Review {
  readonly plan: Plan;
  /** One line, without a full stop. */
  readonly headline: string;
  /** Riskiest first. */
  readonly risks: Risk[];
  readonly newColumns: NewColumn[];
  readonly findings: FindingShift;
  readonly broken: Broken[];
}

/** One state must be made from the other, as checks and findings are matched by identity. */
export function* review(before: Side, after: Side): Task<Review> {
  const plan = yield* planBetween(before, after);
  const risks = yield* risksOf(before, after, plan);
  const findings = yield* findingShift(before, after);
  const newColumns = yield* newColumnsOf(before, after);
  const broken = yield* brokenChecks(before, after);
  return { plan, headline: headlineOf(plan, risks, newColumns), risks, newColumns, findings, broken };
}
