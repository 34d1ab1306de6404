import type { Column } from '../model/state';
import type { Action } from '../model/vocabulary';
import { settleColumns } from './check';
import { type ColumnVerdict, type Judge, readsRows, type Verdict } from './judge';
import type { Site } from './site';
import { minus, NOBODY, type UserSet } from './user-set';
import { byRewrite, type Rewrite, type Vote } from './votes';

/** One object and one action on one side of a comparison. */
export interface Side {
  readonly judge: Judge;
  readonly site: Site;
  readonly columns: readonly Column[];
  readonly verdict: Verdict;
}

export function sideOf(judge: Judge, site: Site, columns: readonly Column[], action: Action, access?: Verdict): Side {
  return { judge, site, columns, verdict: judge.verdict(site, columns, action, access) };
}

export interface Difference {
  readonly GAINED: UserSet;
  readonly LOST: UserSet;
  readonly CHANGED: UserSet;
}

/** Whose outcome differs. A missing side allows nobody. Both judges must number users alike. */
export function differenceOf(before: Side | undefined, after: Side | undefined): Difference {
  const was = before?.verdict.allowed ?? NOBODY;
  const is = after?.verdict.allowed ?? NOBODY;
  const both = was & is;
  const comparable = before && after && both !== NOBODY && readsRows(after.site.type, after.verdict.action);
  return {
    GAINED: minus(is, both),
    LOST: minus(was, both),
    CHANGED: comparable
      ? both & (rewritten(before.verdict.filters, after.verdict.filters) | recast(before, after))
      : NOBODY,
  };
}

/** The users for whom some filter or mask stands on one side only. */
function rewritten(before: readonly Vote<Rewrite>[], after: readonly Vote<Rewrite>[]): UserSet {
  if (before.length + after.length === 0) return NOBODY;
  const [was, is] = [byRewrite(before), byRewrite(after)];
  let users = NOBODY;
  for (const text of [...was.keys(), ...is.keys()]) users |= (was.get(text) ?? NOBODY) ^ (is.get(text) ?? NOBODY);
  return users;
}

export const hiddenFrom = (column?: ColumnVerdict): UserSet => (column ? column.denied | column.ambiguous : NOBODY);

/** The users for whom some column is hidden or masked differently. A column that does not exist is neither. */
function recast(before: Side, after: Side): UserSet {
  const settle = ({ judge, site, columns, verdict }: Side): ColumnVerdict[] =>
    settleColumns(judge, site, columns, verdict);
  const [was, is] = [settle(before), settle(after)];
  let users = NOBODY;
  let last: [ColumnVerdict?, ColumnVerdict?] = [];
  const compare = (old?: ColumnVerdict, now?: ColumnVerdict): void => {
    if (old === now || (old === last[0] && now === last[1])) return;
    last = [old, now];
    const [hiddenBefore, hiddenAfter] = [hiddenFrom(old), hiddenFrom(now)];
    users |= (hiddenBefore ^ hiddenAfter) | minus(rewritten(old?.masks ?? [], now?.masks ?? []), hiddenBefore);
  };

  if (before.columns === after.columns) {
    was.forEach((old, at) => compare(old, is[at]));
    return users;
  }
  const left = new Map(before.columns.map(({ name }, at) => [name, was[at]]));
  after.columns.forEach(({ name }, at) => {
    compare(left.get(name), is[at]);
    left.delete(name);
  });
  for (const old of left.values()) compare(old, undefined);
  return users;
}
