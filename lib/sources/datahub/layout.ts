import type { Task } from '../../engine';
import { append, remember } from '../../model/maps';
import { quote } from '../../model/values';
import type { NodeType } from '../../model/vocabulary';
import type { ObjectPath } from '../inventory';
import { foldCase } from '../../model/spellings';
import { containersOf, platformOf, type Container } from './containers';
import type { DataHubEntity } from './entities';
import { present, type DataHubContext } from './context';
import { catalogName, fieldOf, instanceKey, instanceOf, leafName, leafOf, leafType, urnKey, type LeafUrn } from './urn';

/** Where an entity stands in the tree. */
export interface Placement {
  readonly entity: DataHubEntity;
  readonly path: ObjectPath;
  /** The type of a leaf, unless it is only assumed to be a table. */
  readonly type?: NodeType;
  readonly platform?: string;
  /** The keys of what holds it in DataHub, itself included: its containers and its platform instance. */
  readonly within: readonly string[];
}

/** The context once every entity has its place. */
export interface PlacedContext extends DataHubContext {
  /** A container or an instance has one in each environment that it serves. */
  readonly placements: readonly Placement[];
  /** The paths of the placements, by their entity's key. */
  readonly paths: ReadonlyMap<string, readonly ObjectPath[]>;
  /** The `schemaField` entities, by their dataset's key. */
  readonly fields: ReadonlyMap<string, readonly DataHubEntity[]>;
}

/** An urn that is only named, as in lineage, makes no object. */
const DEFINING_ASPECTS = [
  'datasetProperties',
  'editableDatasetProperties',
  'mlModelProperties',
  'editableMlModelProperties',
  'schemaMetadata',
  'editableSchemaMetadata',
  'subTypes',
  'globalTags',
  'ownership',
] as const;

/** Fewer aspects can still add to an object that exists. */
const addsToKnown = ({ options }: DataHubContext, { key, aspects, removals }: DataHubEntity): boolean =>
  Boolean(
    (aspects.domains ||
      aspects.glossaryTerms ||
      aspects.upstreamLineage ||
      aspects.viewProperties ||
      removals.length > 0) &&
    options.known?.locate(key),
  );

function within(entity: DataHubEntity, container?: Container): string[] {
  const { home } = container ?? {};
  const inherited = home?.instance === undefined ? undefined : instanceKey(home.platform, home.instance);
  const own = entity.aspects.dataPlatformInstance?.instance;
  const keys = [entity.key, ...(container?.keys ?? []), own ? urnKey(own) : inherited];
  return [...new Set(keys)].filter((key) => key !== undefined);
}

/** An urn cannot tell a dot in a name from one between names. The containers and the dataset's own name together can. */
function dottedName({ aspects }: DataHubEntity, urn: LeafUrn, { schemas }: Container): string | undefined {
  const name = aspects.datasetProperties?.name;
  if (!name?.includes('.') || !foldCase(`.${urn.name}`).endsWith(foldCase(`.${schemas.at(-1)}.${name}`))) return;
  return urn.name.slice(-name.length);
}

function leafPath(context: DataHubContext, entity: DataHubEntity, urn: LeafUrn, container?: Container): ObjectPath {
  const { options } = context;
  const type = leafType(urn, entity.aspects.subTypes?.typeNames);
  const instance =
    container?.home.catalog === undefined && container ? container.home.instance : platformOf(entity).instance;
  const named = leafName(urn, type, instance);
  const catalog = options.catalog ?? container?.home.catalog ?? named.catalog;
  if (container) {
    const dotted = type === 'TABLE' || type === 'VIEW' ? dottedName(entity, urn, container) : undefined;
    return { catalog, schemas: container.schemas, leaf: dotted ?? named.leaf };
  }
  const known = instance === undefined ? options.known?.locate(entity.key) : undefined;
  return known?.leaf !== undefined && (options.catalog ?? known.catalog) === known.catalog
    ? known
    : { ...named, catalog };
}

/** The `schemaField` entities that carry something, by dataset. A dataset that only they name gets an entity. */
function fieldsOf(context: DataHubContext): { fields: Map<string, DataHubEntity[]>; implied: DataHubEntity[] } {
  const [fields, implied] = [new Map<string, DataHubEntity[]>(), new Array<DataHubEntity>()];
  for (const field of present(context, 'schemaField')) {
    if (!field.aspects.globalTags && !field.aspects.glossaryTerms) continue;
    const urn = fieldOf(field.urn)?.dataset ?? '';
    const key = urnKey(urn);
    if (!leafOf(urn)) context.inventory.skip(field.place, `${quote(field.urn)} is not a field of a dataset.`);
    else if (!fields.get(key)?.push(field)) {
      fields.set(key, [field]);
      if (!context.entities.has(key)) implied.push({ ...field, urn, key, type: 'dataset', aspects: {}, removals: [] });
    }
  }
  return { fields, implied };
}

export function* layOut(context: DataHubContext): Task<PlacedContext> {
  const { inventory, noteCounter, options } = context;
  const containerAt = containersOf(context);
  const { fields, implied } = fieldsOf(context);
  const placements: Placement[] = [];
  /** The catalogs in which each container and instance has something. */
  const served = new Map<string, Set<string>>();
  const serve = (catalog: string, keys: readonly string[] = []): void => {
    for (const key of keys) remember(served, key, () => new Set()).add(catalog);
  };

  for (const entity of [...present(context, 'dataset', 'mlModel'), ...implied]) {
    yield;
    const { aspects, place, key } = entity;
    const [urn, subTypes] = [leafOf(entity.urn), aspects.subTypes?.typeNames];
    if (!urn) inventory.skip(place, `${quote(entity.urn)} does not name a platform, a name and an environment.`);
    else if (subTypes?.includes('Schema'))
      inventory.skip(place, `${quote(entity.urn)} is a schema's definition, not data.`);
    else if (!DEFINING_ASPECTS.some((name) => aspects[name]) && !fields.has(key) && !addsToKnown(context, entity))
      inventory.skip(place, `${quote(entity.urn)} has no properties, schema, subtype, tags or owners.`);
    else {
      const container = aspects.container && containerAt(urnKey(aspects.container.container));
      if (aspects.container && !container)
        noteCounter.warn(place, "This dataset's container is not imported, so its name gives its schemas.");
      const type = leafType(urn, subTypes);
      const path = leafPath(context, entity, urn, container);
      const known = type === 'TABLE' && !subTypes ? undefined : type;
      placements.push({ entity, path, type: known, platform: urn.platform, within: within(entity, container) });
      serve(path.catalog, container?.keys);
      const instance = container ? container.home.instance : platformOf(entity).instance;
      if (instance !== undefined) serve(path.catalog, [instanceKey(urn.platform, instance)]);
    }
  }

  const containers = present(context, 'container').flatMap((entity) => {
    const container = containerAt(entity.key);
    return container ? [{ entity, container }] : [];
  });
  // An empty container stands beside its siblings, unless it names its environment.
  for (const { container } of containers.toSorted((a, b) => b.container.schemas.length - a.container.schemas.length)) {
    const { keys, home, env } = container;
    if (served.has(keys[0])) continue;
    const beside = env ? undefined : keys.find((key) => served.has(key));
    const own = home.catalog === undefined ? catalogName(home.platform, home.instance, env) : home.catalog;
    for (const catalog of [...(served.get(beside ?? '') ?? [options.catalog ?? own])]) {
      serve(catalog, keys);
      if (home.instance !== undefined) serve(catalog, [instanceKey(home.platform, home.instance)]);
    }
  }
  for (const { entity, container } of containers) {
    const { platform } = platformOf(entity);
    const placed = { entity, platform, within: within(entity, container) };
    for (const catalog of served.get(entity.key) ?? [])
      placements.push({ ...placed, path: { catalog, schemas: container.schemas } });
  }

  for (const entity of present(context, 'dataPlatformInstance')) {
    const named = instanceOf(entity.urn);
    if (!named) inventory.skip(entity.place, `${quote(entity.urn)} does not name a platform and an instance.`);
    else
      for (const catalog of served.get(entity.key) ?? [options.catalog ?? catalogName(named.platform, named.instance)])
        placements.push({ entity, path: { catalog, schemas: [] }, platform: named.platform, within: [entity.key] });
  }
  const paths = new Map<string, ObjectPath[]>();
  for (const { entity, path } of placements) append(paths, entity.key, path);
  return { ...context, placements, paths, fields };
}
