import type { Change } from '../model/change';
import { formatName, freeName, parseName, type NameParts } from '../model/names';
import { inSafeOrder, type RenamePair } from '../model/renames';
import type { State } from '../model/state';
import { findObject } from '../model/tree';

export type { RenamePair };

function partsOf(fullName: string): NameParts {
  const parts = parseName(fullName);
  if (typeof parts === 'string') throw new Error(`${fullName} is not a full name.`);
  return parts;
}

/** A name beside this leaf's or column's own that nothing in the state has. */
export function spareName(state: State, fullName: string, suffix: string): string {
  const parts = partsOf(fullName);
  const last = parts.column === undefined ? 'leaf' : 'column';
  const named = (name: string): string => formatName({ ...parts, [last]: name });
  return named(freeName(`${parts[last]?.slice(0, 100)} (${suffix})`, (name) => !!findObject(state, named(name))));
}

/**
 * The changes that make these renames all at once, to be kept together. Every `from` is a full name in `state`. Of a
 * column's new name, only the last part counts.
 */
export function renameChanges(state: State, pairs: Iterable<RenamePair>): Change[] {
  const [columns, leaves]: [RenamePair[], RenamePair[]] = [[], []];
  for (const [from, to] of pairs) {
    const parts = partsOf(from);
    if (parts.column === undefined) leaves.push([from, to]);
    else columns.push([from, formatName({ ...parts, column: partsOf(to).column })]);
  }
  return [columns, leaves]
    .flatMap((each) => inSafeOrder(each, (from, index) => spareName(state, from, `renaming ${index}`)))
    .map(([name, to]) => ({ op: 'object.rename', name, to }));
}
