/** What the second check compares: each object before and after, and the objects that could be made later. */
import type { Traits } from '../../../engine/site';
import { append } from '../../../engine/support';
import { lineageOf, parseName } from '../../../model/names';
import type { Assignment, Column, DataObject, State } from '../../../model/state';
import { hasColumns, LEAF_TYPES, type NodeType } from '../../../model/vocabulary';
import { NONE } from '../../resolve/objects';
import { NO_OBJECTS, type Objects, type Versions, versionsIn } from '../differences';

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

const ONE_COLUMN: readonly Column[] = [{ name: '', tags: NONE }];

const imagined = (type: NodeType, fullName?: string): Pair => {
  const columns = hasColumns(type) ? ONE_COLUMN : NONE;
  const shape = { type, fullName, tags: NONE, owners: NONE, in: NONE, columns, children: NO_OBJECTS };
  return { old: shape, now: shape, existed: false };
};

const NEW_LEAVES = LEAF_TYPES.map((type) => imagined(type));

const bare = (object: DataObject): Shape => ({
  ...object,
  tags: NONE,
  owners: NONE,
  in: NONE,
  columns: object.columns.map((column) => ({ ...column, tags: NONE })),
  children: NO_OBJECTS,
});

export class Pairs {
  /** The scopes and their ancestors, by the name of their parent. */
  private readonly scopesIn = new Map<string | undefined, string[]>();
  private readonly delegated: ReadonlySet<number>;

  constructor(before: State, after: State) {
    const seen = new Set<string>();
    for (const policy of new Set([...before.policies.byId.values(), ...after.policies.byId.values()])) {
      const names = policy.type === 'custom' || policy.scope === undefined ? [] : lineageOf(policy.scope);
      names.forEach((name, depth) => {
        if (!seen.has(name)) append(this.scopesIn, names[depth - 1], name);
        seen.add(name);
      });
    }
    this.delegated = new Set([...before.tags.byId.values()].filter((tag) => tag.delegated).map(({ id }) => id));
  }

  /** What is directly below a catalog or a schema, or below the metalake, which has no name. */
  *below(name: string | undefined, before: Objects, after: Objects): Generator<Pair> {
    for (const versions of versionsIn(before, after)) yield* this.pairOf(versions);
    if (name !== undefined) yield* NEW_LEAVES;
    for (const scope of this.scopesIn.get(name) ?? []) {
      if (before.has(scope) || after.has(scope)) continue;
      const parts = parseName(scope);
      const isLeaf = typeof parts !== 'string' && parts.leaf !== undefined;
      const types: readonly NodeType[] = isLeaf ? LEAF_TYPES : [name === undefined ? 'CATALOG' : 'SCHEMA'];
      yield* types.map((type) => imagined(type, scope));
    }
  }

  /** The own tags of each column, before and after. A leaf that lists none is decided by an untagged one. */
  columnsOf({ old, now }: Pair): [readonly Assignment[], readonly Assignment[]][] {
    if (!hasColumns(now.type)) return [];
    if (old.columns === now.columns && old.columns.length > 0) return old.columns.map(({ tags }) => [tags, tags]);
    const [was, is] = [old, now].map(({ columns }) => new Map(columns.map(({ name, tags }) => [name, tags])));
    const names = new Set([...(was?.keys() ?? []), ...(is?.keys() ?? []), ...(old.columns.length > 0 ? [] : [''])]);
    return Array.from(names, (name) => {
      const tags = was?.get(name) ?? NONE;
      return [tags, this.keepingDelegated(tags, is?.get(name) ?? NONE)];
    });
  }

  /** A new object is compared with itself bare, and a dropped one counts as made bare. */
  private pairOf(versions: Versions): Pair[] {
    const old = versions.old ?? (versions.now && bare(versions.now));
    const now = versions.now ?? (versions.old && bare(versions.old));
    if (!old || !now) return [];
    const tags = this.keepingDelegated(old.tags, now.tags);
    return [{ old, now: tags === now.tags ? now : { ...now, tags }, existed: versions.old !== undefined }];
  }

  /** `now`, as it would be without the changes to delegated tags. */
  private keepingDelegated(old: readonly Assignment[], now: readonly Assignment[]): readonly Assignment[] {
    if (old === now || this.delegated.size === 0) return now;
    const isDelegated = ({ tag }: Assignment): boolean => this.delegated.has(tag);
    return [...now.filter((assignment) => !isDelegated(assignment)), ...old.filter(isDelegated)];
  }
}
