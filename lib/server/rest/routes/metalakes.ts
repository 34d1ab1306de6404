import { z } from 'zod';
import { metalakesOf } from '../../../auth';
import type { Change } from '../../../model/change';
import type { MetalakeDef } from '../../../model/definitions';
import { name, text } from '../../../model/definitions/fields';
import { describeMetalake } from '../../../model/describe';
import { compact } from '../../../model/values';
import { getStore, type Snapshot } from '../../../store';
import type { OwnFields } from '../../../store/from-rows';
import { THE_METALAKE } from '../../../store/tables';
import { flag } from '../../request';
import { dropMetalake } from '../../../services/metalakes';
import { strings } from '../common-replies';
import { METALAKE, named, read, route, success, type Route } from '../route';
import { keep, Properties, propertiesOf } from '../wire/kept';
import { auditedOne, Dropped, ENTITY } from '../wire/replies';
import { COMMENT, PROPERTIES, RENAME, update, Updates } from '../wire/updates';
import { planReply, routeName, write, WRITE_QUERY } from '../write';

const Metalake = named(
  'Metalake',
  z.strictObject({ ...ENTITY, properties: Properties, fourEyes: z.boolean().optional() }),
);
const reply = success({ metalake: Metalake });

async function toWire(metalakeId: number, head: OwnFields): Promise<z.output<typeof Metalake>> {
  const { name, comment, fourEyes } = head;
  const wire = { name, comment, properties: propertiesOf(head), fourEyes: fourEyes || undefined };
  return auditedOne({ metalakeId }, { id: THE_METALAKE }, () => wire);
}

const replyFor = async ({ metalakeId, state }: Snapshot): Promise<{ metalake: z.output<typeof Metalake> }> => ({
  metalake: await toWire(metalakeId, state),
});

const CREATE = {
  method: 'POST',
  path: '/api/metalakes',
  summary: 'Create a metalake',
  description: "For the server's administrator, who becomes its OWNER.",
  query: { dryRun: WRITE_QUERY.dryRun, message: WRITE_QUERY.message },
  body: z.strictObject({ name, comment: text.optional(), properties: Properties.optional() }),
  reply,
} as const;

const create = route(CREATE, async ({ actor, request, query, body: { name, comment, properties } }) => {
  const store = getStore();
  const changes: Change[] = [
    { op: 'metalake.update', value: compact({ name, comment, gravitino: keep({ properties }) }) },
  ];
  if (query.dryRun) return planReply(await store.previewMetalake(actor, changes), request);
  const provenance = { route: routeName(CREATE), message: query.message };
  return replyFor(await store.createMetalake(actor, name, changes, provenance));
});

const drop = route(
  {
    method: 'DELETE',
    path: METALAKE,
    summary: 'Delete a metalake, with its history',
    description: "For the server's administrator.",
    query: {
      force: flag.describe('Even if it has catalogs, or targets that are rolled out.'),
      dryRun: WRITE_QUERY.dryRun,
      revision: WRITE_QUERY.revision,
    },
    reply: Dropped.extend({
      accessLeftIn: strings
        .optional()
        .describe('The targets whose access stays in their engines, and no longer runs out.'),
    }),
  },
  async ({ actor, request, params, query }) => {
    const { dropped, preview, accessLeftIn } = await dropMetalake(actor, params.metalake, query);
    return query.dryRun
      ? planReply(preview, request, { beside: accessLeftIn && { accessLeftIn } })
      : { dropped, accessLeftIn };
  },
);

const UPDATES = new Updates<MetalakeDef>([
  RENAME,
  COMMENT,
  ...PROPERTIES,
  update('updateFourEyes', { fourEyes: z.boolean() }, (_: MetalakeDef, { fourEyes }) => ({ fourEyes })),
]);

export const METALAKE_ROUTES: readonly Route[] = [
  route(
    {
      method: 'GET',
      path: '/api/metalakes',
      summary: 'List the metalakes in which you are a user',
      reply: success({ metalakes: z.array(Metalake) }),
    },
    async ({ actor }) => ({
      metalakes: await Promise.all((await metalakesOf(actor)).map((metalake) => toWire(metalake.id, metalake))),
    }),
  ),
  create,
  read({ method: 'GET', path: METALAKE, summary: 'Get a metalake', reply }, (_call, { live }) => replyFor(live)),
  write(
    { method: 'PUT', path: METALAKE, summary: 'Change a metalake', body: UPDATES.body, reply },
    {
      changes: ({ body }, state) => [{ op: 'metalake.update', value: UPDATES.patch(describeMetalake(state), body) }],
      reply: (_call, { live }) => replyFor(live),
    },
  ),
  drop,
];
