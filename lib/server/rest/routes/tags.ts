import { z } from 'zod';
import type { TagDef } from '../../../model/definitions';
import { name, text } from '../../../model/definitions/fields';
import { LIMITS } from '../../../model/limits';
import type { Tag } from '../../../model/state';
import { type Frozen, compact, quote } from '../../../model/values';
import { assignmentsOf } from '../../../services/catalog/assignments';
import { strings } from '../common-replies';
import { METALAKE, named, read, type Route } from '../route';
import { EntityRoutes } from '../wire/entity-routes';
import { keep, Properties, propertiesOf } from '../wire/kept';
import { requireEntity } from '../wire/lookup';
import { ENTITY, metadataObjects, MetadataObjects } from '../wire/replies';
import { COMMENT, PROPERTIES, RENAME, update, Updates } from '../wire/updates';

export const TagValue = name.max(LIMITS.apiValueLength, {
  error: ({ input }) => `The value ${quote(input)} is longer than ${LIMITS.apiValueLength} characters.`,
});

const allowedValues = z
  .array(TagValue)
  .optional()
  .describe('Absent: any value or none. Empty: no value. Otherwise one or more of these.');

export const WireTag = named(
  'Tag',
  z.strictObject({
    ...ENTITY,
    properties: Properties,
    allowedValues: strings.optional(),
    locked: z.boolean(),
    delegated: z.boolean(),
  }),
);

export function tagToWire(tag: Tag): Frozen<Omit<z.output<typeof WireTag>, 'audit'>> {
  const { name, comment, allowedValues, locked, delegated } = tag;
  return { name, comment, properties: propertiesOf(tag), allowedValues, locked, delegated };
}

const tags = new EntityRoutes({
  kind: 'tag',
  schema: WireTag,
  toWire: tagToWire,
  body: z.strictObject({
    name,
    comment: text.optional(),
    properties: Properties.optional(),
    allowedValues,
    locked: z.boolean().optional().describe('It may stand only once on any chain.'),
    delegated: z.boolean().optional().describe('Whoever may apply it may do so even where that widens access.'),
  }),
  toDefinition: ({ properties, ...tag }) => compact({ ...tag, gravitino: keep({ properties }) }),
  updates: new Updates<TagDef>([
    RENAME,
    COMMENT,
    ...PROPERTIES,
    update('updateAllowedValues', { newAllowedValues: allowedValues }, (_: TagDef, asked) => ({
      allowedValues: asked.newAllowedValues,
    })),
    update('updateLocked', { locked: z.boolean() }, (_: TagDef, { locked }) => ({ locked })),
    update('updateDelegated', { delegated: z.boolean() }, (_: TagDef, { delegated }) => ({ delegated })),
  ]),
  gone: ['dropped'],
});

const objects = read(
  {
    method: 'GET',
    path: `${METALAKE}/tags/{tag}/objects`,
    summary: 'List the objects and columns that a tag is assigned to',
    description: "Not those that only inherit it, and only what the caller's listings hold.",
    query: { value: name.optional().describe('Only where it has this value.') },
    reply: MetadataObjects,
  },
  ({ params, query: { value } }, requester) => {
    const { id } = requireEntity(requester.state, 'tag', params.tag);
    const found = [...assignmentsOf(requester.state, id)].filter(
      ({ values }) => value === undefined || values.includes(value),
    );
    return metadataObjects(requester, found);
  },
);

export const TAG_ROUTES: readonly Route[] = [...tags.routes(), objects];
