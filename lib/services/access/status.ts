import { z } from 'zod';
import {
  type ColumnOutcome,
  type ExplainedDecision,
  minus,
  type Outcome,
  refusedFor,
  SEVERITY_OF,
  type UserSet,
} from '../../engine';
import { lackedIn } from '../../model/explained';
import type { Decision } from '../../model/state';
import { ACTIONS, type Reason } from '../../model/vocabulary';

/** A decision as the console colours it, in the order in which lists show them. */
export const STATUSES = ['conflict', 'allowed', 'limited', 'denied', 'none'] as const;
export type Status = (typeof STATUSES)[number];

export const perStatus = <T>(make: (status: Status) => T): Record<Status, T> =>
  Object.fromEntries(STATUSES.map((status) => [status, make(status)])) as Record<Status, T>;

const statusOfRefusal = (reason: Reason): Status =>
  reason === 'DENIED' ? 'denied' : reason in SEVERITY_OF && reason !== 'NO_TRAVERSAL' ? 'conflict' : 'none';

export function statusOf({ allowed, reason, filter, masks, hidden }: Decision): Status {
  if (!allowed) return statusOfRefusal(reason);
  return filter !== null || hidden.length + Object.keys(masks).length > 0 ? 'limited' : 'allowed';
}

/** The users of an outcome who have this status. */
export function withStatus(outcome: Outcome, status: Status): UserSet {
  if (status === 'limited') return outcome.limited;
  if (status === 'allowed') return minus(outcome.allowed, outcome.limited);
  return refusedFor(outcome, (reason) => statusOfRefusal(reason) === status);
}

/** The outcome must be for one person. */
export function statusOfOne({ allowed, limited, rejection }: Outcome): Status {
  if (allowed) return limited ? 'limited' : 'allowed';
  return rejection ? statusOfRefusal(rejection.reason) : 'none';
}

/** A decision cut down to what a row or a cell shows. */
export interface Brief {
  readonly status: Status;
  readonly reason: Reason;
  readonly filtered: boolean;
  /** The filter lets no row through, as the person lacks an attribute. */
  readonly noRows?: true;
  readonly masked: number;
  readonly hidden: number;
  /** Only for a column of a leaf that may be read. */
  readonly column?: ColumnOutcome['outcome'];
}

export const briefOf = (decision: Decision & Partial<ExplainedDecision>): Brief => ({
  status: statusOf(decision),
  reason: decision.reason,
  filtered: decision.filter !== null,
  ...(decision.allowed && lackedIn(decision.explanation?.steps ?? []).length > 0 && { noRows: true }),
  masked: Object.keys(decision.masks).length,
  hidden: decision.hidden.length,
});

/** A column whose values are shown as they are is allowed in full, even if a filter keeps some rows back. */
export function briefOfColumn(decision: ExplainedDecision): Brief {
  const [brief, column] = [briefOf(decision), decision.explanation.columns[0]?.outcome];
  return { ...brief, column, status: column === 'CLEAR' ? 'allowed' : brief.status };
}

/** What every simulator view is asked with. No action means each leaf's read; no time means now. */
export const circumstances = {
  action: z.enum(ACTIONS).optional(),
  at: z.number().optional(),
  activeRoles: z.array(z.string()).optional(),
};
