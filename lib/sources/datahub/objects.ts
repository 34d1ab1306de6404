import type { Task } from '../../engine';
import { append } from '../../model/maps';
import { formatName } from '../../model/names';
import { quote } from '../../model/values';
import { hasColumns } from '../../model/vocabulary';
import type { SourceObject } from '../inventory';
import type { Collections } from './collections';
import { addColumns, skipFields } from './columns';
import type { DataHubEntity } from './entities';
import { ownersOf, tagsOf } from './labels';
import type { DataHubLayout } from './layout';
import { Lineage } from './lineage';
import { present, type DataHubContext } from './context';
import { urnKey } from './urn';

/** What a person wrote in DataHub wins over what was ingested. */
const DESCRIBING = [
  'editableDatasetProperties',
  'editableMlModelProperties',
  'editableContainerProperties',
  'datasetProperties',
  'mlModelProperties',
  'containerProperties',
  'dataPlatformInstanceProperties',
] as const;

function describe(
  context: DataHubContext,
  object: SourceObject,
  entity: DataHubEntity,
  collections: Collections,
): void {
  const { aspects } = entity;
  object.comment = DESCRIBING.map((name) => aspects[name]?.description).find(Boolean) || object.comment;
  for (const tag of tagsOf(context, aspects.globalTags, aspects.globalTags?.place ?? '')) object.tags.push(tag);
  for (const owner of ownersOf(context, aspects)) object.owners.push(owner);
  for (const collection of collections.around(entity)) object.in.push(collection);
  if (aspects.datasetProperties?.tags?.length)
    context.noteCounter.skip(
      aspects.datasetProperties.place,
      '"datasetProperties.tags" is outdated in DataHub. Only "globalTags" is read.',
    );
}

function* addAssets(
  context: DataHubContext,
  byKey: ReadonlyMap<string, SourceObject[]>,
  collections: Collections,
): Task<void> {
  const { inventory, entities, options } = context;
  for (const product of present(context, 'dataProduct')) {
    const { assets, place = '' } = product.aspects.dataProductProperties ?? {};
    const mention = collections.mention(product.urn, place);
    for (const { destinationUrn: urn } of assets ?? []) {
      yield;
      const key = urnKey(urn);
      const known = byKey.has(key) || entities.get(key)?.isRemoved ? undefined : options.known?.locate(key);
      const objects = known ? [inventory.object(known, place)] : byKey.get(key);
      if (!objects)
        inventory.skip(place, `The asset ${quote(urn)} is no object of these files or of an earlier import.`);
      else if (mention) for (const object of objects) object.in.push(mention);
    }
  }
}

export function* addObjects(context: DataHubContext, layout: DataHubLayout, collections: Collections): Task<void> {
  const { inventory } = context;
  const { placements, fields } = layout;
  const lineage = new Lineage(context, layout);
  const byKey = new Map<string, SourceObject[]>();
  const firstAt = new Map<SourceObject, DataHubEntity>();
  for (const { entity, path, type, platform } of placements) {
    yield;
    const object = inventory.object(path, entity.place);
    const first = firstAt.get(object);
    if (!first) firstAt.set(object, entity);
    else {
      const reason = `${quote(entity.urn)} and ${quote(first.urn)} are both ${quote(formatName(path))}, which gets what either has.`;
      inventory.warn(entity.place, reason);
    }
    append(byKey, entity.key, object);
    if (!inventory.located.has(entity.key)) inventory.located.set(entity.key, path);
    if (platform) inventory.object({ catalog: path.catalog, schemas: [] }, entity.place).platform ??= platform;
    object.type ??= type;
    describe(context, object, entity, collections);
    if (path.leaf === undefined) continue;
    if ((object.type ?? 'VIEW') === 'VIEW') object.view ??= lineage.viewOf(entity, path);
    const add = hasColumns(object.type ?? 'TABLE') ? addColumns : skipFields;
    add(context, object, entity, fields.get(entity.key) ?? []);
  }
  yield* addAssets(context, byKey, collections);
}
