import { z } from 'zod';
import { RequestDef, WhatDef, WhoDef } from '../../../model/definitions';
import { compound, name, time } from '../../../model/definitions/fields';
import { LIMITS } from '../../../model/limits';
import { isMapping, quote } from '../../../model/values';
import { Asker } from '../../../services/decisions/asker';
import { checkAll, checkOne } from '../../../services/decisions/check';
import { listObjects, listUsers } from '../../../services/access/listings';
import { listFindings } from '../../../services/findings/listing';
import { listHistory } from '../../../services/history/listing';
import { flag, wholeNumber } from '../../request';
import { parseBody, parseWire } from '../input';
import { METALAKE, named, open, read, route } from '../route';
import { CheckReply, FindingsReply, HistoryReply, ObjectsReply, SEVERITIES, UsersReply } from './decision-replies';

const AccessRequest = named('AccessRequest', RequestDef);
const Json = z.unknown();
/** Its requests are counted first, and then parsed one by one, so that a wrong one does not fail the others. */
const Batch = z.strictObject({
  requests: z
    .custom<unknown[]>(Array.isArray, {
      error: ({ input }) => `Expected a list in "requests", but found ${quote(input)}.`,
    })
    .meta({ type: 'array' }),
});

const cursor = z.string().optional().describe('The "next" of the page before.');
const limit = (usual: number, most: number): z.ZodOptional<z.ZodType<number, string>> =>
  wholeNumber
    .refine((size) => size >= 1 && size <= most, {
      error: ({ input }) => `"limit" is from 1 to ${most}, not ${input}.`,
    })
    .optional()
    .describe(`The size of a page: ${usual} by default, at most ${most}.`);
const pageOfNames = { limit: limit(LIMITS.usualPageNames, LIMITS.pageNames), cursor };
const pageOfEntries = { limit: limit(LIMITS.usualPageEntries, LIMITS.pageEntries), cursor };

export const DECISION_ROUTES = [
  route(
    {
      method: 'POST',
      path: `${METALAKE}/access/check`,
      summary: 'Decide a request, or a batch',
      description: `A batch holds at most ${LIMITS.batchRequests} requests, or ${LIMITS.explainedRequests} with explanations. One that is wrong or forbidden gets an error in its place.`,
      query: { explain: flag },
      upload: z.union([AccessRequest, z.strictObject({ requests: z.array(AccessRequest).max(LIMITS.batchRequests) })]),
      reply: CheckReply,
    },
    async ({ actor, request, params, query: { explain = false } }) => {
      // The body comes first, or a slow sender would be answered from an old revision.
      const body = await parseBody(Json, request);
      const asker = new Asker(actor, await open(actor, params.metalake));
      const { revision } = asker.live;
      if (!isMapping(body) || !('requests' in body)) return { ...checkOne(asker, body, explain), revision };
      return { decisions: await checkAll(asker, parseWire(Batch, body).requests, explain, request.signal), revision };
    },
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/access/users`,
      summary: 'List who is allowed on an object',
      description: "The action is by default the leaf's read. It takes MANAGE_GRANTS on the object, or VIEW_ACCESS.",
      query: { ...WhoDef.omit({ activeRoles: true }).shape, ...pageOfNames },
      reply: UsersReply,
    },
    ({ actor, query }, live) => listUsers(new Asker(actor, live), query),
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/access/objects`,
      summary: 'List what a user is allowed on',
      description: "The action is by default each leaf's read. Anyone may ask about themselves.",
      query: { ...WhatDef.omit({ activeRoles: true }).shape, ...pageOfNames },
      reply: ObjectsReply,
    },
    ({ actor, query }, live) => listObjects(new Asker(actor, live), query),
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/findings`,
      summary: 'List conflicts, and rules that do nothing',
      query: { severity: z.enum(SEVERITIES).optional(), at: time.optional(), ...pageOfEntries },
      reply: FindingsReply,
    },
    ({ actor, query }, live) => listFindings(new Asker(actor, live), query),
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/history`,
      summary: 'List revisions, the newest first',
      description: 'It takes VIEW_ACCESS. A user is found as the one who made a revision, and as one whom it edited.',
      query: {
        user: name.optional(),
        object: compound.optional(),
        tag: name.optional(),
        policy: name.optional(),
        ...pageOfEntries,
      },
      reply: HistoryReply,
    },
    ({ actor, query }, live) => listHistory(new Asker(actor, live), query),
  ),
];
