/**
 * Leaves and columns across renames. A renamed one keeps its `originalName`, so that any two revisions can be compared.
 * Ids alone would not do: a column has none, and two states that were loaded apart use the same ids for other things.
 */
import { remember } from './maps';
import { columnName, formatName, freeName, lineageOf, parseName } from './names';
import { NO_CHILDREN, type Column, type DataObject, type Id, type PolicyTest, type State } from './state';
import { compact } from './values';

/** Old names and new ones, of things that may be renamed more than once. */
class NameMap {
  readonly newByOld = new Map<string, string>();
  readonly oldByNew = new Map<string, string>();

  set(old: string, now: string): void {
    this.newByOld.set(old, now);
    this.oldByNew.set(now, old);
  }

  /** `from` is the name that the thing has after the renames so far. */
  add(from: string, to: string): void {
    const old = this.oldByNew.get(from) ?? from;
    this.oldByNew.delete(from);
    if (old === to) this.newByOld.delete(old);
    else this.set(old, to);
  }
}

const NO_NAMES: ReadonlyMap<string, string> = new Map();

/** The renames from one state to another. All full names are canonical. */
export class Renames {
  private readonly leafNames = new NameMap();
  /** By the leaf's old full name. */
  private readonly columnNames = new Map<string, NameMap>();

  get isEmpty(): boolean {
    return this.leafNames.newByOld.size === 0 && this.columnNames.size === 0;
  }

  /** New full names, by old ones. */
  get leaves(): ReadonlyMap<string, string> {
    return this.leafNames.newByOld;
  }

  /** The old full names of the leaves that have a renamed column. */
  get leavesWithRenamedColumns(): Iterable<string> {
    return this.columnNames.keys();
  }

  /** The new names of a leaf's renamed columns, by their old ones. */
  columnsOf(oldLeaf: string): ReadonlyMap<string, string> {
    return this.columnNames.get(oldLeaf)?.newByOld ?? NO_NAMES;
  }

  /** The new full name for an old one, of an object or a column. It is the same unless that or its leaf was renamed. */
  follow(fullName: string): string {
    const parts = this.isEmpty ? undefined : parseName(fullName);
    if (typeof parts !== 'object' || parts.leaf === undefined) return fullName;
    const old = formatName({ ...parts, column: undefined });
    const [leaf, column] = [this.leaves.get(old), this.columnsOf(old).get(parts.column ?? '')];
    if (parts.column === undefined || (leaf ?? column) === undefined) return leaf ?? fullName;
    return columnName(leaf ?? old, column ?? parts.column);
  }

  /** The old full name of a leaf, if it was renamed to this one. */
  formerName(newLeaf: string): string | undefined {
    return this.leafNames.oldByNew.get(newLeaf);
  }

  /** `addLeaf` and `addColumn` take the names as the earlier renames have left them. */
  addLeaf(from: string, to: string): void {
    this.leafNames.add(from, to);
  }

  addColumn(leaf: string, from: string, to: string): void {
    this.namesIn(this.formerName(leaf) ?? leaf).add(from, to);
  }

  private namesIn(oldLeaf: string): NameMap {
    return remember(this.columnNames, oldLeaf, () => new NameMap());
  }

  /** Works in either direction of time. What the two states share is skipped. */
  static between(before: State, after: State): Renames {
    const renames = new Renames();
    const [olds, nows] = [unshared(before.catalogs, after.catalogs), unshared(after.catalogs, before.catalogs)];
    for (const [id, now] of nows) {
      const old = olds.get(id);
      if (!old || (old.originalName ?? old.fullName) !== (now.originalName ?? now.fullName)) continue;
      if (old.fullName !== now.fullName) renames.leafNames.set(old.fullName, now.fullName);
      for (const [from, to] of renamedColumns(old.columns, now.columns)) renames.namesIn(old.fullName).set(from, to);
    }
    return renames;
  }
}

function unshared(ours: State['catalogs'], theirs = NO_CHILDREN, found = new Map<Id, DataObject>()): typeof found {
  if (ours === theirs) return found;
  for (const [name, object] of ours) {
    const counterpart = theirs.get(name);
    if (counterpart === object) continue;
    found.set(object.id, object);
    unshared(object.children, counterpart?.children, found);
  }
  return found;
}

const identityOf = ({ name, originalName }: Column): string => originalName ?? name;
const isRenamed = ({ originalName, formerNames }: Column): boolean => (originalName ?? formerNames) !== undefined;

/** New names by old ones, between two versions of one leaf's columns. */
export function renamedColumns(old: readonly Column[], now: readonly Column[]): ReadonlyMap<string, string> {
  if (old === now || !(old.some(isRenamed) || now.some(isRenamed))) return NO_NAMES;
  const names = new Map(now.map((column) => [identityOf(column), column.name]));
  return new Map(
    old.flatMap((column) => {
      const name = names.get(identityOf(column));
      return name === undefined || name === column.name ? [] : [[column.name, name] as const];
    }),
  );
}

/** `columns` replace `former`. Each is the former column of its name, and a new one is never taken for a renamed one. */
export function withOriginalNames(former: readonly Column[], columns: readonly Column[]): readonly Column[] {
  if (!former.some(isRenamed)) return columns;
  const known = new Map(former.map((column) => [column.name, column]));
  const taken = new Set(former.map(identityOf));
  return columns.map((column) => {
    const same = known.get(column.name);
    if (same && !isRenamed(same)) return column;
    if (same) return compact({ ...column, originalName: same.originalName, formerNames: same.formerNames });
    const originalName = freeName(column.name, (name) => taken.has(name));
    taken.add(originalName);
    return originalName === column.name ? column : { ...column, originalName };
  });
}

/** The name that a leaf or a column has, and the one that it is to have. */
export type RenamePair = readonly [from: string, to: string];

/** Simultaneous renames, one after another. Names can be swapped, so one that another is waiting for is given up first. */
export function inSafeOrder(
  all: readonly RenamePair[],
  spareFor: (from: string, index: number) => string,
): RenamePair[] {
  const pairs = all.filter(([from, to]) => from !== to);
  const wanted = new Set(pairs.map(([, to]) => to));
  const spares = new Map(pairs.filter(([from]) => wanted.has(from)).map(([from], i) => [from, spareFor(from, i)]));
  return [...spares, ...pairs.map(([from, to]): RenamePair => [spares.get(from) ?? from, to])];
}

/** The same test, in the names that its object and its columns have after the renames. */
export function followInTest(test: PolicyTest, renames: Renames): PolicyTest {
  const columns = renames.columnsOf(lineageOf(test.object).at(-1) ?? '');
  const column = (name: string): string => columns.get(name) ?? name;
  const { masks, hidden } = test.expect;
  const expect = compact({
    ...test.expect,
    masks: masks && Object.fromEntries(Object.entries(masks).map(([name, mask]) => [column(name), mask])),
    hidden: hidden?.map(column),
  });
  return { ...test, object: renames.follow(test.object), expect };
}
