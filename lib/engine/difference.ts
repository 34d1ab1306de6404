import { columnVersions } from '../model/renames';
import type { Column, DataObject } from '../model/state';
import type { Action } from '../model/vocabulary';
import { type Evaluator, readsRows } from './evaluator';
import type { Rewrite } from './policy-types';
import type { ObjectEvaluator } from './object-evaluator';
import type { ResourceContext } from './resource-context';
import { both, differing, either, minus, NOBODY, type UserSet } from './user-set';
import { CLEAR, type ColumnVerdict, type Verdict } from './verdict';
import { byRewrite, type PolicyResult } from './policy-result';

/** The verdict on one object and one action, in one of two compared states. */
export interface ObjectVerdict {
  readonly evaluator: Evaluator;
  readonly context: ResourceContext;
  readonly columns: readonly Column[];
  readonly verdict: Verdict;
}

export function objectVerdict(
  evaluator: ObjectEvaluator,
  context: ResourceContext,
  object: DataObject,
  action: Action,
  access?: Verdict,
): ObjectVerdict {
  return { evaluator, context, columns: object.columns, verdict: evaluator.verdictOn(context, object, action, access) };
}

export const CHANGE_KINDS = ['GAINED', 'LOST', 'CHANGED'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface OutcomeDiff {
  readonly GAINED: UserSet;
  readonly LOST: UserSet;
  readonly CHANGED: UserSet;
}

/** The new names of renamed columns, by their old ones. */
type Renamed = ReadonlyMap<string, string>;

const NOT_RENAMED: Renamed = new Map();

/** The users whose outcome differs. A missing verdict allows nobody. Both evaluators must use the same user index. */
export function differenceOf(
  before: ObjectVerdict | undefined,
  after: ObjectVerdict | undefined,
  renamed = NOT_RENAMED,
): OutcomeDiff {
  const was = before?.verdict.allowed ?? NOBODY;
  const is = after?.verdict.allowed ?? NOBODY;
  const kept = both(was, is);
  const comparable = before && after && kept && readsRows(after.context.type, after.verdict.action);
  return {
    GAINED: differing(is, kept),
    LOST: differing(was, kept),
    CHANGED: comparable
      ? both(
          kept,
          either(rewritten(before.verdict.filters, after.verdict.filters), changedOnColumns(before, after, renamed)),
        )
      : NOBODY,
  };
}

const sameResults = (before: readonly PolicyResult<Rewrite>[], after: readonly PolicyResult<Rewrite>[]): boolean =>
  before.length === after.length &&
  before.every(
    ({ match, effectiveUsers }, at) =>
      match.text === after[at]?.match.text && effectiveUsers === after[at].effectiveUsers,
  );

/** An evaluator shares one result among many leaves and columns, so the same pair is compared repeatedly. */
function remembering<T extends object>(compare: (old: T, now: T) => UserSet): (old: T, now: T) => UserSet {
  const lastCompared = new WeakMap<T, { now: T; users: UserSet }>();
  return (old, now) => {
    if (old === now) return NOBODY;
    let last = lastCompared.get(old);
    if (last?.now !== now) lastCompared.set(old, (last = { now, users: compare(old, now) }));
    return last.users;
  };
}

/** The users for whom some filter or mask is effective in one state only. */
export const rewritten = remembering<readonly PolicyResult<Rewrite>[]>((before, after) => {
  if (sameResults(before, after)) return NOBODY;
  const [was, is] = [byRewrite(before), byRewrite(after)];
  let users = NOBODY;
  for (const text of new Set([...was.keys(), ...is.keys()]))
    users = either(users, differing(was.get(text) ?? NOBODY, is.get(text) ?? NOBODY));
  return users;
});

/** The users for whom one column is hidden or masked differently. */
const changedOnColumn = remembering<ColumnVerdict>((old, now) =>
  either(differing(old.hidden, now.hidden), minus(rewritten(old.masks, now.masks), old.hidden)),
);

/** The users for whom any column of a leaf is hidden or masked differently. A missing column counts as clear. */
function changedOnColumns(before: ObjectVerdict, after: ObjectVerdict, renamed: Renamed): UserSet {
  const evaluateColumn = ({ evaluator, context, verdict }: ObjectVerdict, column?: Column): ColumnVerdict =>
    column ? evaluator.column(context.columnClass(column.tags), verdict) : CLEAR;
  let users = NOBODY;
  let sawUntagged = false;
  const compare = (was?: Column, is?: Column): void => {
    // All columns that are untagged in both states have the same outcome.
    if (was?.tags.length === 0 && is?.tags.length === 0) {
      if (sawUntagged) return;
      sawUntagged = true;
    }
    users = either(users, changedOnColumn(evaluateColumn(before, was), evaluateColumn(after, is)));
  };

  if (before.columns === after.columns) for (const column of before.columns) compare(column, column);
  else for (const { old, now } of columnVersions(before.columns, after.columns, renamed)) compare(old, now);
  return users;
}
