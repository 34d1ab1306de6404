import { columnVersions } from '../model/renames';
import type { Column, DataObject } from '../model/state';
import type { Action } from '../model/vocabulary';
import { readsRows } from './evaluator';
import type { ObjectEvaluator } from './object-evaluator';
import type { ResourceContext } from './resource-context';
import { changedOnColumn, changedRows, NOT_RENAMED, type Renamed } from './rewrite-difference';
import { both, differing, either, NOBODY, type UserSet } from './user-set';
import { CLEAR, type ColumnVerdict, type Verdict } from './verdict';

/** The verdict on one object and one action, in one of two compared states. */
export interface ObjectVerdict {
  readonly evaluator: ObjectEvaluator;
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
      ? both(kept, either(changedRows(before, after, renamed), changedOnColumns(before, after, renamed)))
      : NOBODY,
  };
}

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
    const versions = [evaluateColumn(before, was), evaluateColumn(after, is)] as const;
    users = either(users, changedOnColumn(before, after, renamed, ...versions));
  };

  if (before.columns === after.columns) for (const column of before.columns) compare(column, column);
  else for (const { old, now } of columnVersions(before.columns, after.columns, renamed)) compare(old, now);
  return users;
}
