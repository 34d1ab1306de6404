import { append, remember } from '../../../model/maps';
import { formatName, lineage, lineageOf } from '../../../model/names';
import { quote } from '../../../model/values';
import { isLeafType, type NodeType } from '../../../model/vocabulary';
import type { ObjectPath } from '../../inventory';
import { foldCase } from '../../../model/spellings';
import type { PlacedContext, Placement } from '../layout';
import { catalogName, instanceOf, leafName, leafOf, parseUrn, urnKey } from '../urn';
import { Inexact, type Criterion } from './info';

/** The criteria that name places, each with the types of urn that it can name here. */
export const PLACE_FIELDS: ReadonlyMap<string, readonly string[]> = new Map([
  ['URN', ['dataset', 'mlModel']],
  ['CONTAINER', ['container']],
  ['DATA_PLATFORM_INSTANCE', ['dataPlatformInstance']],
]);

/** By full name. */
export type Scopes = ReadonlyMap<string, ObjectPath>;

/** Turns urns into scopes that hold the same entities here as the urns do in DataHub. */
export class ScopeResolver {
  /** By the key of what holds them in DataHub. */
  private readonly members = new Map<string, Placement[]>();
  /** By each full name on their chain, in one letter case, as `sync` may join names that differ only in that. */
  private readonly byAncestor = new Map<string, Placement[]>();
  private readonly ownedInstances = new Set<string>();
  private readonly settled = new Map<string, readonly ObjectPath[] | string>();

  constructor(private readonly context: PlacedContext) {
    for (const placement of context.placements) {
      if (placement.path.schemas.length === 0 && placement.entity.aspects.ownership)
        this.ownedInstances.add(placement.entity.urn);
      for (const key of placement.within) append(this.members, key, placement);
      for (const name of lineage(placement.path)) append(this.byAncestor, foldCase(name), placement);
    }
  }

  private pathsOf(urn: string, key: string): ObjectPath[] {
    const { options, entities } = this.context;
    const members = this.members.get(key) ?? [];
    const instance = instanceOf(urn);
    if (instance && members.length > 0) {
      // Datasets may name an instance that their containers do not, and are then in the catalog of the whole platform.
      const own = options.catalog ?? catalogName(instance.platform, instance.instance);
      const catalogs = [...new Set(members.map(({ path }) => path.catalog))];
      return catalogs.every((catalog) => catalog.startsWith(own))
        ? catalogs.map((catalog) => ({ catalog, schemas: [] }))
        : [];
    }
    const own = members.filter(({ entity }) => entity.key === key).map(({ path }) => path);
    if (own.length > 0 || entities.get(key)?.isRemoved) return own;
    const known = options.known?.locate(key);
    if (known) return [known];
    // Under a catalog of the user's choosing, an urn of another platform or environment would name the wrong object.
    if (options.catalog !== undefined) return [];
    const leaf = leafOf(urn);
    if (leaf) return [leafName(leaf)];
    return instance ? [{ catalog: catalogName(instance.platform, instance.instance), schemas: [] }] : [];
  }

  /** The paths, or a clause that says why there are none. */
  private resolve(urn: string, key: string): readonly ObjectPath[] | string {
    const paths = this.pathsOf(urn, key);
    if (paths.length === 0) return `${quote(urn)} has no place of its own in these files or an earlier import`;
    for (const name of paths.map(formatName)) {
      const stranger = this.byAncestor.get(foldCase(name))?.find(({ within }) => !within.includes(key));
      if (stranger) return `${quote(urn)} is ${quote(name)} here, which also holds ${quote(stranger.entity.urn)}`;
    }
    return paths;
  }

  scopesOf({ field, values }: Criterion): Scopes {
    const scopes = new Map<string, ObjectPath>();
    for (const urn of values) {
      if (!PLACE_FIELDS.get(field)?.includes(parseUrn(urn)?.type ?? ''))
        throw new Inexact(`no scope holds just what its ${field} ${quote(urn)} matches`);
      const key = urnKey(urn);
      const paths = remember(this.settled, key, () => this.resolve(urn, key));
      if (typeof paths === 'string') throw new Inexact(paths);
      for (const path of paths) scopes.set(formatName(path), path);
    }
    return scopes;
  }

  /** Those of the types that a selector must still tell apart in this scope. Undefined stands for "no selector". */
  typesIn(path: ObjectPath, types: readonly NodeType[]): (NodeType | undefined)[] {
    if (path.leaf === undefined) return types.filter((type) => type !== 'CATALOG' || path.schemas.length === 0);
    const [placement] = this.byAncestor.get(foldCase(formatName(path))) ?? [];
    if (!placement) return types.filter(isLeafType);
    return types.includes(placement.type ?? 'TABLE') ? [undefined] : [];
  }

  /** Refuses if the owners of a catalog would be those of another instance too. */
  checkInstances(): void {
    this.scopesOf({ field: 'DATA_PLATFORM_INSTANCE', values: [...this.ownedInstances] });
  }
}

/** What lies in both: of two scopes of which one holds the other, the inner. */
export function intersect(a: Scopes, b: Scopes): Scopes {
  const inside = (inner: Scopes, outer: Scopes): [string, ObjectPath][] =>
    [...inner].filter(([name]) => lineageOf(name).some((above) => outer.has(above)));
  return new Map([...inside(a, b), ...inside(b, a)]);
}
