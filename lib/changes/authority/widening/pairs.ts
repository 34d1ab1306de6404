/** What the second check compares: each object before and after, and the objects that could be made later. */
import { engineOf, type ContextNode, type Level, type ResourceContext, type ResourceAttributes } from '../../../engine';
import type { Versions } from '../../../model/edited';
import { append, NONE } from '../../../model/maps';
import { lineageOf, parseName } from '../../../model/names';
import { columnVersions } from '../../../model/renames';
import { type Column, type DataObject, NO_CHILDREN, type Objects, type State } from '../../../model/state';
import { hasColumns, LEAF_TYPES, type NodeType } from '../../../model/vocabulary';
import type { ObjectDiff } from '../object-diff';
import { versionsIn } from '../differences';
import { delegatedAmong } from './delegation';

export interface ObjectShape extends ResourceAttributes {
  readonly type: NodeType;
  readonly columns: readonly Column[];
  readonly children: Objects;
}

export interface ObjectPair {
  readonly old: ObjectShape;
  readonly now: ObjectShape;
  /** Whether the object existed before the write. If not, its nearest existing ancestor decides who has rights on it. */
  readonly existed: boolean;
}

/** An object's context before and after. */
export type Contexts = readonly [ResourceContext, ResourceContext];

/** A column before and after. */
export type ColumnPair = readonly [Column, Column];

export const UNTAGGED: Column = { name: '', tags: NONE };
const ONE_COLUMN: readonly Column[] = [UNTAGGED];

export function hypothetical(type: NodeType, fullName?: string): ObjectShape {
  const columns = hasColumns(type) ? ONE_COLUMN : NONE;
  return { type, fullName, tags: NONE, owners: NONE, in: NONE, columns, children: NO_CHILDREN };
}

const unchanged = (shape: ObjectShape): ObjectPair => ({ old: shape, now: shape, existed: false });

const NEW_LEAVES = LEAF_TYPES.map((type) => unchanged(hypothetical(type)));

/** The context that a leaf would have under this name. Missing schemas are taken to be bare. */
export function contextAt(state: State, fullName: string, leaf: ResourceAttributes): ResourceContext {
  const engine = engineOf(state);
  const enter = (above: ContextNode, name: string, depth: number): ContextNode =>
    engine.locate(name)?.context ?? above.child(hypothetical(depth === 0 ? 'CATALOG' : 'SCHEMA', name));
  return lineageOf(fullName)
    .slice(0, -1)
    .reduce(enter, engine.root)
    .child({ ...leaf, fullName });
}

/** The object without its own tags, owners and collections. The delegated tags stay, since they are left out of the check. */
export const bare = (object: DataObject, before: State): DataObject => ({
  ...object,
  tags: delegatedAmong(before, object.tags),
  owners: NONE,
  in: NONE,
  columns: object.columns.map((column) => bareColumn(column, before)),
  children: NO_CHILDREN,
});

export const bareColumn = (column: Column, before: State): Column =>
  column.tags.length === 0 ? column : { ...column, tags: delegatedAmong(before, column.tags) };

/**
 * Each column before and after, a new or dropped one with itself bare. A leaf that lists none has an untagged one.
 * Where the columns stay as they are, one stands for all the untagged.
 */
export function columnsOf({ old, now }: ObjectPair, before: State): ColumnPair[] {
  if (!hasColumns(now.type)) return [];
  if (old.columns === now.columns && old.columns.length > 0) {
    const untagged = old.columns.find(({ tags }) => tags.length === 0);
    const telling = old.columns.filter((column) => column.tags.length > 0 || column === untagged);
    return telling.map((column) => [column, column]);
  }
  const pairs = columnVersions(old.columns, now.columns).map(
    ({ old: was = UNTAGGED, now: is = bareColumn(was, before) }): ColumnPair => [was, is],
  );
  return old.columns.length > 0 ? pairs : [...pairs, [UNTAGGED, UNTAGGED]];
}

export class ObjectPairs {
  /** The scopes and their ancestors, by the name of their parent. */
  private readonly scopesIn = new Map<string | undefined, string[]>();

  constructor(private readonly diff: ObjectDiff) {
    const { before, after } = diff;
    const seen = new Set<string>();
    for (const policy of new Set([...before.policies.byId.values(), ...after.policies.byId.values()])) {
      const names = policy.type === 'custom' || policy.scope === undefined ? [] : lineageOf(policy.scope);
      names.forEach((name, depth) => {
        if (!seen.has(name)) append(this.scopesIn, names[depth - 1], name);
        seen.add(name);
      });
    }
  }

  /** What is directly below a catalog or a schema, or below the metalake, which has no name. Renamed leaves are left out. */
  *below(name: string | undefined, level: Level): Generator<ObjectPair> {
    const [before, after] = [level.before.children, level.after.children];
    for (const versions of versionsIn(before, after)) if (!this.diff.isMoved(versions)) yield* this.pairOf(versions);
    if (name !== undefined) yield* NEW_LEAVES;
    for (const scope of this.scopesIn.get(name) ?? []) {
      if (before.has(scope) || after.has(scope)) continue;
      const parts = parseName(scope);
      const isLeaf = typeof parts !== 'string' && parts.leaf !== undefined;
      const types: readonly NodeType[] = isLeaf ? LEAF_TYPES : [name === undefined ? 'CATALOG' : 'SCHEMA'];
      yield* types.map((type) => unchanged(hypothetical(type, scope)));
    }
  }

  /** A new object is compared with itself bare, and a dropped one counts as made bare. */
  private pairOf(versions: Versions<DataObject>): ObjectPair[] {
    const { before } = this.diff;
    const old = versions.old ?? (versions.now && bare(versions.now, before));
    const now = versions.now ?? (versions.old && bare(versions.old, before));
    return old && now ? [{ old, now, existed: versions.old !== undefined }] : [];
  }
}
