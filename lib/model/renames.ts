/**
 * Leaves and columns across renames. A renamed one keeps its `originalName`, so that any two revisions can be compared.
 * Ids alone would not do: a column has none, and two states that were loaded apart use the same ids for other things.
 */
import { editedObjects, type Versions } from './edited';
import { columnName, formatName, freeName, lineageOf, parseName } from './names';
import type { Column, PolicyTest, State } from './state';
import { compact, isEqual } from './values';

const NO_NAMES: ReadonlyMap<string, string> = new Map();

/** The renames from one state to another. All full names are canonical. */
export class Renames {
  private readonly newNames = new Map<string, string>();
  private readonly oldNames = new Map<string, string>();
  /** By the leaf's old full name. */
  private readonly columnNames = new Map<string, ReadonlyMap<string, string>>();

  get isEmpty(): boolean {
    return this.newNames.size === 0 && this.columnNames.size === 0;
  }

  /** New full names, by old ones. */
  get leaves(): ReadonlyMap<string, string> {
    return this.newNames;
  }

  /** The old full names of the leaves that have a renamed column. */
  get leavesWithRenamedColumns(): Iterable<string> {
    return this.columnNames.keys();
  }

  /** The new names of a leaf's renamed columns, by their old ones. */
  columnsOf(oldLeaf: string): ReadonlyMap<string, string> {
    return this.columnNames.get(oldLeaf) ?? NO_NAMES;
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
    return this.oldNames.get(newLeaf);
  }

  /** Works in either direction of time. What the two states share is skipped. */
  static between(before: Pick<State, 'catalogs'>, after: Pick<State, 'catalogs'>): Renames {
    const renames = new Renames();
    const edited = editedObjects(before.catalogs, after.catalogs);
    const olds = new Map(edited.map(({ old }) => [old?.id, old]));
    for (const { now } of edited) {
      const old = now && olds.get(now.id);
      if (!old || (old.originalName ?? old.fullName) !== (now.originalName ?? now.fullName)) continue;
      const columns = renamedColumns(old.columns, now.columns);
      if (columns.size > 0) renames.columnNames.set(old.fullName, columns);
      if (old.fullName === now.fullName) continue;
      renames.newNames.set(old.fullName, now.fullName);
      renames.oldNames.set(now.fullName, old.fullName);
    }
    return renames;
  }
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

/** Each column in both versions of a leaf, with the dropped ones last. A renamed column wins a name over a dropped one. */
export function columnVersions(
  before: readonly Column[],
  after: readonly Column[],
  renamed = renamedColumns(before, after),
): Versions<Column>[] {
  const byNewName = new Map<string | undefined, Column>();
  for (const column of before) if (!renamed.has(column.name)) byNewName.set(column.name, column);
  for (const column of before) if (renamed.has(column.name)) byNewName.set(renamed.get(column.name), column);
  const present = after.map((now) => ({ old: byNewName.get(now.name), now }));
  const kept = new Set(present.map(({ old }) => old));
  return [...present, ...before.filter((old) => !kept.has(old)).map((old) => ({ old }))];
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

/** The name that a thing has, and the one that it is to have. */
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

/** The same policy or guardrail. A scope that names a leaf follows its rename. */
export const followInScope = <T extends { readonly scope?: string }>(rule: T, renames: Renames): T =>
  rule.scope === undefined ? rule : { ...rule, scope: renames.follow(rule.scope) };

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

/** The same test, with its user and its active roles under other names. */
export function withPeopleNamed(test: PolicyTest, nameOf: (kind: 'user' | 'role', name: string) => string): PolicyTest {
  const activeRoles = test.activeRoles?.map((role) => nameOf('role', role));
  const named = compact({ ...test, user: nameOf('user', test.user), activeRoles });
  return isEqual(named, test) ? test : named;
}

type People = Pick<State, 'users' | 'roles'>;

/** A test of one state, with its people under the names that they have in another. One must be made from the other. */
export const followPeople = (test: PolicyTest, from: People, to: People): PolicyTest =>
  withPeopleNamed(test, (kind, name) => {
    const entity = from[`${kind}s`].byName.get(name);
    return (entity && to[`${kind}s`].byId.get(entity.id)?.name) ?? name;
  });
