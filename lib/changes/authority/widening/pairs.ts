/** What the second check compares: each object before and after, and the objects that could be made later. */
import { engineOf, type Place, type Site, type Traits } from '../../../engine';
import { append } from '../../../model/maps';
import { lineageOf, parseName } from '../../../model/names';
import type { Column, DataObject, State } from '../../../model/state';
import { hasColumns, LEAF_TYPES, type NodeType } from '../../../model/vocabulary';
import { NONE } from '../../resolve/objects';
import { columnVersions, type Counterparts } from '../counterparts';
import { NO_OBJECTS, type Objects, type Versions, versionsIn } from '../differences';
import { delegatedAmong } from './delegation';

export interface Shape extends Traits {
  readonly type: NodeType;
  readonly columns: readonly Column[];
  readonly children: Objects;
}

export interface Pair {
  readonly old: Shape;
  readonly now: Shape;
  /** Whether it was there before the write. If not, rights on it are those on its nearest ancestor that was. */
  readonly existed: boolean;
}

/** A column before and after. */
export type ColumnPair = readonly [Column, Column];

export const UNTAGGED: Column = { name: '', tags: NONE };
const ONE_COLUMN: readonly Column[] = [UNTAGGED];

export function imagined(type: NodeType, fullName?: string): Shape {
  const columns = hasColumns(type) ? ONE_COLUMN : NONE;
  return { type, fullName, tags: NONE, owners: NONE, in: NONE, columns, children: NO_OBJECTS };
}

const unchanged = (shape: Shape): Pair => ({ old: shape, now: shape, existed: false });

const NEW_LEAVES = LEAF_TYPES.map((type) => unchanged(imagined(type)));

/** The site that a leaf would have under this name. The schemas that it lacks are taken to be bare. */
export function siteAt(state: State, fullName: string, leaf: Traits): Site {
  const engine = engineOf(state);
  const enter = (above: Place, name: string, depth: number): Place =>
    engine.locate(name)?.site ?? above.child(imagined(depth === 0 ? 'CATALOG' : 'SCHEMA', name));
  return lineageOf(fullName)
    .slice(0, -1)
    .reduce(enter, engine.root)
    .child({ ...leaf, fullName });
}

/** Without tags, owners and collections of its own. The delegated tags stay, since they are left out of the check. */
export const bare = (object: DataObject, before: State): DataObject => ({
  ...object,
  tags: delegatedAmong(before, object.tags),
  owners: NONE,
  in: NONE,
  columns: object.columns.map((column) => bareColumn(column, before)),
  children: NO_OBJECTS,
});

export const bareColumn = (column: Column, before: State): Column =>
  column.tags.length === 0 ? column : { ...column, tags: delegatedAmong(before, column.tags) };

/** Each column before and after, a new or dropped one with itself bare. A leaf that lists none has an untagged one. */
export function columnsOf({ old, now }: Pair, before: State): ColumnPair[] {
  if (!hasColumns(now.type)) return [];
  if (old.columns === now.columns && old.columns.length > 0) return old.columns.map((column) => [column, column]);
  const pairs = columnVersions(old.columns, now.columns).map(
    ({ old: was = UNTAGGED, now: is = bareColumn(was, before) }): ColumnPair => [was, is],
  );
  return old.columns.length > 0 ? pairs : [...pairs, [UNTAGGED, UNTAGGED]];
}

export class Pairs {
  /** The scopes and their ancestors, by the name of their parent. */
  private readonly scopesIn = new Map<string | undefined, string[]>();

  constructor(private readonly counterparts: Counterparts) {
    const { before, after } = counterparts;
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
  *below(name: string | undefined, before: Objects, after: Objects): Generator<Pair> {
    for (const versions of versionsIn(before, after))
      if (!this.counterparts.isMoved(versions)) yield* this.pairOf(versions);
    if (name !== undefined) yield* NEW_LEAVES;
    for (const scope of this.scopesIn.get(name) ?? []) {
      if (before.has(scope) || after.has(scope)) continue;
      const parts = parseName(scope);
      const isLeaf = typeof parts !== 'string' && parts.leaf !== undefined;
      const types: readonly NodeType[] = isLeaf ? LEAF_TYPES : [name === undefined ? 'CATALOG' : 'SCHEMA'];
      yield* types.map((type) => unchanged(imagined(type, scope)));
    }
  }

  /** A new object is compared with itself bare, and a dropped one counts as made bare. */
  private pairOf(versions: Versions): Pair[] {
    const { before } = this.counterparts;
    const old = versions.old ?? (versions.now && bare(versions.now, before));
    const now = versions.now ?? (versions.old && bare(versions.old, before));
    return old && now ? [{ old, now, existed: versions.old !== undefined }] : [];
  }
}
