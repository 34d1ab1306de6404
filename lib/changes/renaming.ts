import type { Change } from '../model/change';
import { formatName, freeName, parseName, type NameParts } from '../model/names';
import type { State } from '../model/state';
import { findObject } from '../model/tree';

/** The full name that a leaf or a column has, and the one that it is to have. Of a column's, only the last part counts. */
export type RenamePair = readonly [from: string, to: string];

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

function ordered(state: State, all: readonly RenamePair[]): Change[] {
  const pairs = all.filter(([from, to]) => from !== to);
  const wanted = new Set(pairs.map(([, to]) => to));
  const rename = (name: string, to: string): Change => ({ op: 'object.rename', name, to });
  // Names can be swapped, so one that another is waiting for is given up first.
  const spares = new Map(
    pairs.filter(([from]) => wanted.has(from)).map(([from], i) => [from, spareName(state, from, `renaming ${i}`)]),
  );
  return [
    ...Array.from(spares, ([from, spare]) => rename(from, spare)),
    ...pairs.map(([from, to]) => rename(spares.get(from) ?? from, to)),
  ];
}

/** The changes that make these renames all at once. Every `from` is a name in `state`. Keep the changes together. */
export function renameChanges(state: State, pairs: Iterable<RenamePair>): Change[] {
  const [columns, leaves]: [RenamePair[], RenamePair[]] = [[], []];
  for (const [from, to] of pairs) {
    const parts = partsOf(from);
    if (parts.column === undefined) leaves.push([from, to]);
    else columns.push([from, formatName({ ...parts, column: partsOf(to).column })]);
  }
  return [...ordered(state, columns), ...ordered(state, leaves)];
}
