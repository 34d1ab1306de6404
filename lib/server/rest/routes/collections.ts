import { z } from 'zod';
import type { CollectionDef } from '../../../model/definitions';
import { name, names, text } from '../../../model/definitions/fields';
import { describeCollection } from '../../../model/describe';
import { Refusal } from '../../../model/faults';
import { nameOf, type Collection, type DataObject, type State } from '../../../model/state';
import { walk } from '../../../model/tree';
import { COLLECTION_TYPES, NODE_TYPES } from '../../../model/vocabulary';
import { strings } from '../common-replies';
import { METALAKE, named, read, type Route } from '../route';
import { EntityRoutes } from '../wire/entity-routes';
import { OBJECT, requireEntity, requireObject, type Reference } from '../wire/lookup';
import { ENTITY, lower, lowerEnum, metadataObjects, MetadataObjects, Names, namesOf } from '../wire/replies';
import { COMMENT, RENAME, update, Updates } from '../wire/updates';
import { write } from '../write';

const type = z.enum(COLLECTION_TYPES);

const collections = new EntityRoutes({
  kind: 'collection',
  schema: named('Collection', z.strictObject({ ...ENTITY, type: lowerEnum(COLLECTION_TYPES), in: strings })),
  toWire(collection, { state }) {
    const { name, comment, type, in: within } = describeCollection(state, collection);
    return { name, comment, type: lower(type), in: within };
  },
  body: z.strictObject({
    name,
    type,
    comment: text.optional(),
    in: names.optional().describe('The collections that it is in.'),
  }),
  toDefinition: (body) => body,
  updates: new Updates<CollectionDef>([
    RENAME,
    COMMENT,
    update('updateType', { newType: type }, (_: CollectionDef, { newType }) => ({ type: newType })),
  ]),
  gone: ['dropped'],
});

const memberAt = (state: State, at: Reference): Collection | DataObject =>
  at.type === 'COLLECTION' ? requireEntity(state, 'collection', at.fullName) : requireObject(state, at).object;

const collectionsAt = (state: State, at: Reference): { names: string[] } =>
  namesOf(memberAt(state, at).in.map((id) => ({ name: nameOf(state.collections, id) })));

const path = `${OBJECT}/collections`;
const params = { type: z.enum([...NODE_TYPES, 'COLLECTION']) };

export const COLLECTION_ROUTES: readonly Route[] = [
  ...collections.routes({ type: type.optional() }, (all, { type }) =>
    all.filter((each) => !type || each.type === type),
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/collections/{collection}/objects`,
      summary: 'List the objects that are directly in a collection',
      description: "Only what the caller's listings hold.",
      reply: MetadataObjects,
    },
    ({ params }, requester) => {
      const { id } = requireEntity(requester.state, 'collection', params.collection);
      const members = [...walk(requester.state.catalogs)].filter((object) => object.in.includes(id));
      const found = members.map((object) => ({ object }));
      return metadataObjects(requester, found);
    },
  ),
  read(
    {
      method: 'GET',
      path,
      summary: 'List the collections that an object or a collection is directly in',
      params,
      reply: Names,
    },
    ({ params }, { state }) => collectionsAt(state, params),
  ),
  write(
    {
      method: 'POST',
      path,
      summary: 'Move an object or a collection into and out of collections',
      description: 'Removals run first.',
      params,
      body: z.strictObject({ collectionsToAdd: names.optional(), collectionsToRemove: names.optional() }),
      reply: Names,
    },
    {
      changes({ params, body: { collectionsToAdd: add = [], collectionsToRemove: remove = [] } }, state) {
        if (add.length + remove.length === 0)
          throw new Refusal('invalid', 'Name at least one collection to add or remove.');
        const within = new Set(collectionsAt(state, params).names);
        for (const name of remove) within.delete(requireEntity(state, 'collection', name).name);
        for (const name of add) within.add(requireEntity(state, 'collection', name).name);
        const op = params.type === 'COLLECTION' ? 'collection.update' : 'object.update';
        return [{ op, name: params.fullName, value: { in: [...within] }, given: { in: add } }];
      },
      reply: ({ params }, { state }) => collectionsAt(state, params),
    },
  ),
];
