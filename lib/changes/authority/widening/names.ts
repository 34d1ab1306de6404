/**
 * Engines go by names, and a rename in the catalog renames nothing there. So whatever takes a name that something else
 * had before a rename is compared with that thing, and so is the bare thing that could be made once it is dropped.
 */
import { append, NONE } from '../../../model/maps';
import { columnVersions } from '../../../model/renames';
import { refersTo } from '../../../model/sql/expression';
import type { Expression } from '../../../model/sql/tree';
import type { Column, DataObject, Renamable, State } from '../../../model/state';
import { cachedSearch, findObject } from '../../../model/tree';
import type { ObjectDiff } from '../object-diff';
import { bare, bareColumn, type ColumnPair, UNTAGGED } from './pairs';

/** `now` has a name that `old` has or had. */
export interface NameReuse {
  readonly old: DataObject;
  readonly now: DataObject;
  /** `now` was renamed to it, and so brings along whatever access it had. */
  readonly isRenamed: boolean;
}

const renamedIn = cachedSearch(({ formerNames }) => formerNames !== undefined);

const formerNamesOf = ({ formerNames = NONE }: Renamable): readonly string[] => formerNames;

export function reusedLeafNames({ before, after, differing, moves }: ObjectDiff): NameReuse[] {
  const arrivals = differing.filter(({ old, now }) => now && old?.fullName !== now.fullName);
  const holders = new Map<string, DataObject[]>();
  for (const { old } of moves) append(holders, old.fullName, old);
  for (const leaf of arrivals.length > 0 ? renamedIn(before.catalogs) : [])
    for (const name of formerNamesOf(leaf)) append(holders, name, leaf);

  const taken = arrivals.flatMap(({ old: self, now }) => {
    if (!now) return [];
    // What is dropped counts as made bare, which leaves only its name to guard against a leaf that brings access along.
    const dropped = self && findObject(before, now.fullName)?.object;
    const others = new Set([...(holders.get(now.fullName) ?? []), ...(dropped ? [dropped] : [])]);
    return [...others].flatMap((old) => (old === self ? [] : { old, now, isRenamed: self !== undefined }));
  });
  const freed = differing.flatMap(({ old, now }) =>
    old && !now
      ? formerNamesOf(old)
          .filter((fullName) => !findObject(after, fullName))
          .map((fullName) => ({ old, now: { ...bare(old, before), fullName, reads: undefined }, isRenamed: false }))
      : [],
  );
  return [...taken, ...freed];
}

const namesOf = (column: Column): string[] => [column.name, ...formerNamesOf(column)];

/** The columns of a leaf, each under every name that it has had, with those of the leaf that takes its name. */
export function columnsByName({ old, now }: NameReuse, before: State): ColumnPair[] {
  const byName = new Map(now.columns.map((column) => [column.name, column]));
  const pairs = old.columns.flatMap((column): ColumnPair[] => {
    const counterparts = namesOf(column).flatMap((name) => byName.get(name) ?? []);
    return (counterparts.length > 0 ? counterparts : [bareColumn(column, before)]).map((counterpart) => [
      column,
      counterpart,
    ]);
  });
  return old.columns.length > 0 ? pairs : [[UNTAGGED, UNTAGGED]];
}

/** Pairs each column that takes a name with every other column of its leaf that has had the name. */
export function reusedColumnNames(before: readonly Column[], after: readonly Column[]): ColumnPair[] {
  if (before === after || ![...before, ...after].some(({ formerNames }) => formerNames)) return [];
  const holders = new Map<string, Column[]>();
  for (const column of before) for (const name of namesOf(column)) append(holders, name, column);
  return columnVersions(before, after).flatMap(({ old: self, now }) => {
    if (!now || self?.name === now.name) return [];
    return (holders.get(now.name) ?? []).flatMap((old): ColumnPair[] => (old === self ? [] : [[old, now]]));
  });
}

/** Whether a name in an expression comes to stand for a column that it did not stand for, which makes it another one. */
export function readsOtherColumns(sql: Expression, before: readonly Column[], after: readonly Column[]): boolean {
  if (before === after) return false;
  const versions = columnVersions(before, after);
  return sql.columns.some((ref) => {
    const isNamed = (name: string): boolean => refersTo(ref, { name });
    // A new column of that name only mends a broken filter, unless the column that had the name is still there.
    const isHeld = versions.some(({ old, now }) => old && now && namesOf(old).some(isNamed));
    return versions.some(({ old, now }) => now && isNamed(now.name) && (old ? !isNamed(old.name) : isHeld));
  });
}
