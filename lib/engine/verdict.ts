import { NONE } from '../model/maps';
import type { AccessPolicy, FilterPolicy, MaskPolicy } from '../model/state';
import type { Action, Reason } from '../model/vocabulary';
import { both, differing, either, minus, NOBODY, type UserSet } from './user-set';
import type { PolicyResult } from './policy-result';

/** One step that refused some users. Most callers never ask which, so that set is computed on demand. */
export interface Rejection {
  readonly reason: Reason;
  readonly before: UserSet;
  readonly after: UserSet;
  readonly earlier: Rejection | undefined;
}

/** Starts with some users allowed, and refuses each of them at most once. */
export class DecisionBuilder {
  constructor(
    public allowed: UserSet,
    public rejection: Rejection | undefined = undefined,
  ) {}

  refuse(reason: Reason, users: UserSet): void {
    if (users) this.keep(minus(this.allowed, users), reason);
  }

  require(users: UserSet, otherwise: Reason): void {
    this.keep(both(this.allowed, users), otherwise);
  }

  private keep(after: UserSet, reason: Reason): void {
    if (after === this.allowed) return;
    this.rejection = { reason, before: this.allowed, after, earlier: this.rejection };
    this.allowed = after;
  }
}

/** The decisions of all the principals on one action and one object. */
export interface Verdict {
  readonly action: Action;
  readonly allowed: UserSet;
  /** The last step that refused anyone. For one person it is the only such step. */
  readonly rejection: Rejection | undefined;
  readonly results: readonly PolicyResult<AccessPolicy>[];
  readonly filters: readonly PolicyResult<FilterPolicy>[];
}

/** The users who are not allowed, and whose first reason for that passes the test. */
export function refusedFor(
  { rejection: last }: Pick<Verdict, 'rejection'>,
  test: Reason | ((reason: Reason) => boolean),
): UserSet {
  let users = NOBODY;
  for (let at = last; at; at = at.earlier) {
    if (typeof test === 'string' ? at.reason === test : test(at.reason))
      users = either(users, differing(at.before, at.after));
  }
  return users;
}

/** Whether a column is hidden or masked, for the users who may read its leaf. */
export interface ColumnVerdict {
  readonly denied: UserSet;
  readonly ambiguous: UserSet;
  /** Denied or ambiguous. */
  readonly hidden: UserSet;
  readonly masked: UserSet;
  /** Hidden or masked. */
  readonly obscured: UserSet;
  readonly denies: readonly PolicyResult<AccessPolicy>[];
  readonly masks: readonly PolicyResult<MaskPolicy>[];
}

export const CLEAR: ColumnVerdict = {
  denied: NOBODY,
  ambiguous: NOBODY,
  hidden: NOBODY,
  masked: NOBODY,
  obscured: NOBODY,
  denies: NONE,
  masks: NONE,
};
