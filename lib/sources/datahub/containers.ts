import { LIMITS } from '../../model/limits';
import { quote } from '../../model/values';
import type { DataHubEntity } from './entities';
import { present, type DataHubContext } from './context';
import { idOf, instanceOf, urnKey } from './urn';

/** A container that is a schema here. */
export interface Container {
  /** Its own key, and then those of the containers around it. */
  readonly keys: readonly [string, ...string[]];
  /** Outermost first, its own name last. */
  readonly schemas: readonly string[];
  /** The home of the top container. */
  readonly home: Home;
  readonly env?: string;
}

/** What names the catalog: a platform and its instance, or else the catalog where an earlier import put the container. */
export type Home = { platform: string; instance?: string; catalog?: never } | { catalog: string; instance?: never };

export function platformOf({ aspects }: DataHubEntity): { platform?: string; instance?: string } {
  const { platform, instance } = aspects.dataPlatformInstance ?? {};
  return instanceOf(instance ?? '') ?? { platform: idOf('dataPlatform', platform ?? '') };
}

function property({ aspects }: DataHubEntity, key: string): string | undefined {
  const value = aspects.containerProperties?.customProperties?.[key];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The name of a parent that the files lack. A database has its own name under `database`. */
function absentParent(entity: DataHubEntity, name: string): string | undefined {
  const database = property(entity, 'database') ?? property(entity, 'project_id');
  return database === name && !property(entity, 'schema') && !property(entity, 'dataset_id') ? undefined : database;
}

const parentKey = ({ aspects }: DataHubEntity): string | undefined =>
  aspects.container && urnKey(aspects.container.container);

/** Gives the container of a key, from the files or else from an earlier import. */
export function containersOf(context: DataHubContext): (key: string) => Container | undefined {
  const { inventory, options } = context;
  const usable = new Map<string, { entity: DataHubEntity; name: string; home: Home }>();
  const placed = new Map<string, Container | undefined>();

  function containerAt(key: string): Container | undefined {
    if (placed.has(key) || context.entities.get(key)?.isRemoved) return placed.get(key);
    const path = options.known?.locate(key);
    if (!path || path.leaf !== undefined) return undefined;
    return placed.set(key, { keys: [key], schemas: path.schemas, home: { catalog: path.catalog } }).get(key);
  }

  for (const entity of present(context, 'container')) {
    const [name, { platform, instance }] = [entity.aspects.containerProperties?.name, platformOf(entity)];
    if (name && platform) usable.set(entity.key, { entity, name, home: { platform, instance } });
    else if (!containerAt(entity.key)) {
      const lacks = name ? 'has no platform' : 'has no name in these files, and no earlier import made it';
      inventory.skip(entity.place, `The container ${quote(entity.urn)} ${lacks}.`);
    }
  }

  for (const start of usable.values()) {
    // Up to a container that is placed already, so that each is visited once.
    const chain = new Set<typeof start>();
    let next: typeof start | undefined = start;
    for (; next && !placed.has(next.entity.key) && !chain.has(next); next = usable.get(parentKey(next.entity) ?? ''))
      chain.add(next);
    for (const { entity, name, home } of [...chain].reverse()) {
      const above = parentKey(entity);
      const parent = above === undefined || (usable.has(above) && !placed.has(above)) ? undefined : containerAt(above);
      if ((above !== undefined && usable.has(above) && !parent) || parent?.schemas.length === LIMITS.schemaDepth) {
        const cause = `lies in a loop of containers, or more than ${LIMITS.schemaDepth} deep`;
        inventory.skip(entity.place, `The container ${quote(entity.urn)} ${cause}.`);
        placed.set(entity.key, undefined);
        continue;
      }
      const standIn = above !== undefined && !parent ? absentParent(entity, name) : undefined;
      if (above !== undefined && !parent && standIn === undefined)
        inventory.warn(entity.place, `The parent of the container ${quote(name)} is not in these files, nor its name.`);
      placed.set(entity.key, {
        keys: [entity.key, ...(parent?.keys ?? [])],
        schemas: [...(parent?.schemas ?? (standIn === undefined ? [] : [standIn])), name],
        home: parent?.home ?? home,
        env: entity.aspects.containerProperties?.env || property(entity, 'env') || parent?.env,
      });
    }
  }
  return containerAt;
}
