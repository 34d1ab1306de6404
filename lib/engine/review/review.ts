import { type FindingsDiff, findingsDiff } from '../findings/diff';
import { type Plan, planBetween } from '../plan';
import type { Task } from '../task';
import { type Broken, brokenChecks } from './broken';
import { headlineOf } from './headline';
import { type Move, movesOf } from './moves';
import { type NewColumn, newColumnsOf } from './new-columns';
import { type Risk, risksOf } from './risks';
import type { StateAt } from './state-at';

/** All that someone should see before a change goes live. */
export interface Review {
  readonly plan: Plan;
  /** One line, without a full stop. */
  readonly headline: string;
  /** Riskiest first. */
  readonly risks: Risk[];
  readonly moves: Move[];
  readonly newColumns: NewColumn[];
  readonly findings: FindingsDiff;
  readonly broken: Broken[];
}

/** One state must be made from the other, as checks and findings are matched by identity. */
export function* review(before: StateAt, after: StateAt): Task<Review> {
  const plan = yield* planBetween(before, after);
  const risks = yield* risksOf(before, after, plan);
  const findings = yield* findingsDiff(before, after);
  const newColumns = yield* newColumnsOf(before, after);
  const broken = yield* brokenChecks(before, after);
  const moves = yield* movesOf(before, after, plan);
  return { plan, headline: headlineOf(plan, risks, newColumns), risks, moves, newColumns, findings, broken };
}
