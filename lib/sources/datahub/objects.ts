import type { Task } from '../../engine';
import { formatName } from '../../model/names';
import { quote } from '../../model/values';
import { hasColumns } from '../../model/vocabulary';
import type { SourceObject } from '../inventory';
import type { Collections } from './collections';
import { addColumns, fieldsOf, skipFields } from './columns';
import type { DataHubEntity } from './entities';
import { ownersOf, tagsOf } from './labels';
import type { PlacedContext } from './layout';
import { viewOf } from './lineage';
import { present } from './context';
import { urnKey } from './urn';

/** The context once every collection has its name too. */
export interface ObjectContext extends PlacedContext {
  readonly collections: Collections;
}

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

function describe(context: ObjectContext, object: SourceObject, entity: DataHubEntity): void {
  const { aspects } = entity;
  object.comment = DESCRIBING.map((name) => aspects[name]?.description).find(Boolean) || object.comment;
  for (const tag of tagsOf(context, aspects.globalTags, aspects.globalTags?.place ?? '')) object.tags.push(tag);
  for (const owner of ownersOf(context, aspects)) object.owners.push(owner);
  for (const collection of context.collections.around(entity)) object.in.push(collection);
  if (aspects.datasetProperties?.tags?.length)
    context.noteCounter.skip(
      aspects.datasetProperties.place,
      '"datasetProperties.tags" is outdated in DataHub. Only "globalTags" is read.',
    );
}

function* addAssets(context: ObjectContext): Task<void> {
  const { inventory, entities, options, paths, collections } = context;
  for (const product of present(context, 'dataProduct')) {
    const { assets, place = '' } = product.aspects.dataProductProperties ?? {};
    const mention = collections.mention(product.urn, place);
    for (const { destinationUrn: urn } of assets ?? []) {
      yield;
      const key = urnKey(urn);
      const known = paths.has(key) || entities.get(key)?.isRemoved ? undefined : options.known?.locate(key);
      const objects = (known ? [known] : paths.get(key))?.map((path) => inventory.object(path, place));
      if (!objects)
        inventory.skip(place, `The asset ${quote(urn)} is no object of these files or of an earlier import.`);
      else if (mention) for (const object of objects) object.in.push(mention);
    }
  }
}

export function* addObjects(context: ObjectContext): Task<void> {
  const { inventory, placements, fields } = context;
  const firstAt = new Map<SourceObject, DataHubEntity>();
  for (const placement of placements) {
    yield;
    const { entity, path, type, platform } = placement;
    const object = inventory.object(path, entity.place);
    const first = firstAt.get(object);
    if (!first) firstAt.set(object, entity);
    else {
      const reason = `${quote(entity.urn)} and ${quote(first.urn)} are both ${quote(formatName(path))}, which gets what either has.`;
      inventory.warn(entity.place, reason);
    }
    if (!inventory.located.has(entity.key)) inventory.located.set(entity.key, path);
    if (platform) inventory.object({ catalog: path.catalog, schemas: [] }, entity.place).platform ??= platform;
    object.type ??= type;
    describe(context, object, entity);
    if (path.leaf === undefined) continue;
    if ((object.type ?? 'VIEW') === 'VIEW') object.view ??= viewOf(context, placement);
    const add = hasColumns(object.type ?? 'TABLE') ? addColumns : skipFields;
    add(context, object, fieldsOf(entity, fields.get(entity.key) ?? []));
  }
  yield* addAssets(context);
}
