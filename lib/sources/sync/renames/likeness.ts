/** Whether a table has the columns of another, and so may hold its data. */
import { append } from '../../../model/maps';
import { foldCase } from '../../../model/spellings';

type Columns = readonly { readonly name: string }[];

/** A table is often renamed together with a column or two, so it may lack a quarter of them. */
const mayLack = ({ length }: Columns): number => Math.floor(length / 4);

const hasColumnsOf = (predecessor: Columns, folded: ReadonlySet<string>): boolean =>
  predecessor.length > 0 &&
  predecessor.filter(({ name }) => !folded.has(foldCase(name))).length <= mayLack(predecessor);

export const isAlike = (predecessor: Columns, names: Iterable<string>): boolean =>
  hasColumnsOf(predecessor, new Set(Array.from(names, foldCase)));

/** Below this many, two lists of only some columns can be of one table and have nothing in common. */
const ENOUGH_COLUMNS = 3;

/** Whether two lists that may each lack columns could be of one table. */
export function mayBeAlike(predecessor: Columns, names: Iterable<string>): boolean {
  const folded = new Set(Array.from(names, foldCase));
  const fewer = Math.min(predecessor.length, folded.size);
  return fewer < ENOUGH_COLUMNS || predecessor.filter(({ name }) => folded.has(foldCase(name))).length * 2 >= fewer;
}

/** Finds the predecessors whose columns a table has, without trying each. */
export function likesAmong<T extends { readonly columns: Columns }>(
  predecessors: readonly T[],
): (names: Iterable<string>) => T[] {
  const uses = new Map<string, number>();
  for (const { columns } of predecessors)
    for (const { name } of columns) uses.set(foldCase(name), (uses.get(foldCase(name)) ?? 0) + 1);
  // A table that is alike has one of any `mayLack + 1` of the columns, so the rarest are enough to find it by.
  const byColumn = new Map<string, T[]>();
  for (const predecessor of predecessors) {
    const names = predecessor.columns.map(({ name }) => foldCase(name));
    names.sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    for (const name of names.slice(0, mayLack(predecessor.columns) + 1)) append(byColumn, name, predecessor);
  }
  return (names) => {
    const folded = new Set(Array.from(names, foldCase));
    const candidates = new Set([...folded].flatMap((name) => byColumn.get(name) ?? []));
    return [...candidates].filter(({ columns }) => hasColumnsOf(columns, folded));
  };
}
