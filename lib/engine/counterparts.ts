import { Renames } from '../model/renames';
import type { Column, DataObject, State } from '../model/state';
import { engineOf, type Located } from './engine';
import { IdentityCache } from './support';

const known = new IdentityCache<Renames>();

/** Each part of a review asks, so the answer is kept. */
export const renamesBetween = (before: State, after: State): Renames =>
  known.get([before.catalogs, after.catalogs], () => Renames.between(before, after));

/** A leaf as it was before a change. */
export interface Former extends Located {
  /** The column that became this one of the leaf after the change. */
  columnBefore(column: Column): Column | undefined;
}

/** Finds, for each column after a change, the column before that it was. `renamed` holds new names by old ones. */
export function columnsBefore(
  old: readonly Column[],
  renamed: ReadonlyMap<string, string>,
): (column: Column) => Column | undefined {
  let byNewName: Map<string, Column> | undefined;
  const index = (): Map<string, Column> => {
    const found = new Map(old.filter(({ name }) => !renamed.has(name)).map((column) => [column.name, column]));
    // A renamed column wins over a dropped one whose name it takes.
    for (const column of old) if (renamed.has(column.name)) found.set(renamed.get(column.name) ?? '', column);
    return found;
  };
  return ({ name }) => (byNewName ??= index()).get(name);
}

/** What a leaf of the state after was in the state before: the one that was renamed to it, or else that of its name. */
export function formerSelf(
  before: State,
  after: State,
  { fullName }: Pick<DataObject, 'fullName'>,
): Former | undefined {
  const renames = renamesBetween(before, after);
  const name = renames.formerName(fullName) ?? (renames.leaves.has(fullName) ? undefined : fullName);
  const old = name === undefined ? undefined : engineOf(before).locate(name);
  return old && { ...old, columnBefore: columnsBefore(old.object.columns, renames.columnsOf(old.object.fullName)) };
}
