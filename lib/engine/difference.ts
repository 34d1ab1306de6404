import type { Column, DataObject } from '../model/state';
import type { Action } from '../model/vocabulary';
import { columnsBefore } from './counterparts';
import { type Judge, readsRows } from './judge';
import type { Rewrite } from './match';
import type { ObjectJudge } from './object-judge';
import type { Site } from './site';
import { both, differing, either, minus, NOBODY, type UserSet } from './user-set';
import { CLEAR, type ColumnVerdict, type Verdict } from './verdict';
import { byRewrite, type Vote } from './votes';

/** One object and one action on one side of a comparison. */
export interface Side {
  readonly judge: Judge;
  readonly site: Site;
  readonly columns: readonly Column[];
  readonly verdict: Verdict;
}

export function sideOf(judge: ObjectJudge, site: Site, object: DataObject, action: Action, access?: Verdict): Side {
  return { judge, site, columns: object.columns, verdict: judge.verdictOn(site, object, action, access) };
}

export const CHANGE_KINDS = ['GAINED', 'LOST', 'CHANGED'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface Difference {
  readonly GAINED: UserSet;
  readonly LOST: UserSet;
  readonly CHANGED: UserSet;
}

/** The new names of renamed columns, by their old ones. */
type Renamed = ReadonlyMap<string, string>;

const NOT_RENAMED: Renamed = new Map();

/** Whose outcome differs. A missing side allows nobody. Both judges must number users alike. */
export function differenceOf(before: Side | undefined, after: Side | undefined, renamed = NOT_RENAMED): Difference {
  const was = before?.verdict.allowed ?? NOBODY;
  const is = after?.verdict.allowed ?? NOBODY;
  const kept = both(was, is);
  const comparable = before && after && kept && readsRows(after.site.type, after.verdict.action);
  return {
    GAINED: differing(is, kept),
    LOST: differing(was, kept),
    CHANGED: comparable
      ? both(kept, either(rewritten(before.verdict.filters, after.verdict.filters), recast(before, after, renamed)))
      : NOBODY,
  };
}

const sameVotes = (before: readonly Vote<Rewrite>[], after: readonly Vote<Rewrite>[]): boolean =>
  before.length === after.length &&
  before.every(({ match, stands }, at) => match.text === after[at]?.match.text && stands === after[at].stands);

/** The users for whom some filter or mask stands on one side only. */
function rewritten(before: readonly Vote<Rewrite>[], after: readonly Vote<Rewrite>[]): UserSet {
  if (sameVotes(before, after)) return NOBODY;
  const [was, is] = [byRewrite(before), byRewrite(after)];
  let users = NOBODY;
  for (const text of new Set([...was.keys(), ...is.keys()]))
    users = either(users, differing(was.get(text) ?? NOBODY, is.get(text) ?? NOBODY));
  return users;
}

/** Judges share one verdict among many columns, so the same two meet again and again. */
const lastCompared = new WeakMap<ColumnVerdict, { now: ColumnVerdict; users: UserSet }>();

/** The users for whom one column is hidden or masked differently. */
function resettled(old: ColumnVerdict, now: ColumnVerdict): UserSet {
  if (old === now) return NOBODY;
  const last = lastCompared.get(old);
  if (last?.now === now) return last.users;
  const users = either(differing(old.hidden, now.hidden), minus(rewritten(old.masks, now.masks), old.hidden));
  lastCompared.set(old, { now, users });
  return users;
}

/** The same for any column of a leaf. A column that does not exist is neither. */
function recast(before: Side, after: Side, renamed: Renamed): UserSet {
  const settle = ({ judge, site, verdict }: Side, column?: Column): ColumnVerdict =>
    column ? judge.column(site.kindOf(column.tags), verdict) : CLEAR;
  let users = NOBODY;
  let sawUntagged = false;
  const compare = (was?: Column, is?: Column): void => {
    // All that are untagged on both sides fare alike.
    if (was?.tags.length === 0 && is?.tags.length === 0) {
      if (sawUntagged) return;
      sawUntagged = true;
    }
    users = either(users, resettled(settle(before, was), settle(after, is)));
  };

  if (before.columns === after.columns) {
    for (const column of before.columns) compare(column, column);
    return users;
  }
  const columnBefore = columnsBefore(before.columns, renamed);
  const left = new Set(before.columns);
  for (const column of after.columns) {
    const old = columnBefore(column);
    compare(old, column);
    if (old) left.delete(old);
  }
  for (const column of left) compare(column, undefined);
  return users;
}
