import { z } from 'zod';
import { WhatDef, WhoDef } from '../../../model/definitions';
import { compound, name, time } from '../../../model/definitions/fields';
import { LIMITS } from '../../../model/limits';
import { listObjects, listUsers } from '../../../services/access/listings';
import { listFindings } from '../../../services/findings/listing';
import { listHistory } from '../../../services/history/listing';
import { wholeNumber } from '../../request';
import { METALAKE, read } from '../route';
import { CHECK_ROUTE } from './check';
import { FindingsReply, HistoryReply, ObjectsReply, SEVERITIES, UsersReply } from './decision-replies';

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
  CHECK_ROUTE,
  read(
    {
      method: 'GET',
      path: `${METALAKE}/access/users`,
      summary: 'List who is allowed on an object',
      description: "The action is by default the leaf's read. It takes MANAGE_GRANTS on the object, or VIEW_ACCESS.",
      query: { ...WhoDef.omit({ activeRoles: true }).shape, ...pageOfNames },
      reply: UsersReply,
    },
    ({ query }, requester) => listUsers(requester, query),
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
    ({ query }, requester) => listObjects(requester, query),
  ),
  read(
    {
      method: 'GET',
      path: `${METALAKE}/findings`,
      summary: 'List conflicts, and rules that do nothing',
      query: { severity: z.enum(SEVERITIES).optional(), at: time.optional(), ...pageOfEntries },
      reply: FindingsReply,
    },
    ({ query }, requester) => listFindings(requester, query),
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
    ({ query }, requester) => listHistory(requester, query),
  ),
];
