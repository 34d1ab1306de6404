import { z } from 'zod';
import { ENGINE_KINDS } from '../../../model/engines';
import { LIMITS } from '../../../model/limits';
import {
  ConnectionBody,
  deleteConnection,
  listConnections,
  saveConnection,
} from '../../../services/imports/connections';
import { flag, parseJson, textBody } from '../../request';
import { METALAKE, named, read, success } from '../route';
import { DRY_RUN, emptyPlan } from '../write';

const path = `${METALAKE}/connections`;
const WHO = "For the server's administrator.";

const Connection = named(
  'Connection',
  z.strictObject({
    name: z.string(),
    kind: z.enum(ENGINE_KINDS),
    url: z.string().describe('Without the password.'),
    hasPassword: z.boolean().describe('A password is kept, encrypted.'),
    passwordVariable: z.string().optional(),
    catalog: z.string().optional(),
  }),
  'A PostgreSQL database or a Trino to import from.',
);

/** Connections are no part of the state: these make no revision. */
export const CONNECTION_ROUTES = [
  read(
    {
      method: 'GET',
      path,
      summary: 'List the connections',
      description: "For the server's administrator and the metalake's OWNERs.",
      reply: success({ connections: z.array(Connection) }),
    },
    async (_call, requester) => ({ connections: await listConnections(requester) }),
  ),
  read(
    {
      method: 'PUT',
      path: `${path}/{connection}`,
      summary: 'Set up or change a connection',
      description: `${WHO} With the same URL and no word of a password, the old one stays. An empty one takes it away.`,
      query: { ...DRY_RUN, check: flag.describe('With false, save it without trying it first.') },
      upload: ConnectionBody,
      reply: success({ connection: Connection }),
    },
    async ({ request, params, query }, requester) => {
      const body = parseJson(await textBody(request, LIMITS.requestBytes));
      const connection = await saveConnection(requester, params.connection, body, query);
      return query.dryRun ? emptyPlan(requester) : { connection };
    },
  ),
  read(
    {
      method: 'DELETE',
      path: `${path}/{connection}`,
      summary: 'Delete a connection',
      description: `${WHO} What was imported from it stays.`,
      query: DRY_RUN,
      reply: success({ deleted: z.boolean().describe('False if there is no such connection.') }),
    },
    async ({ params, query }, requester) => {
      const deleted = await deleteConnection(requester, params.connection, query.dryRun);
      return query.dryRun ? emptyPlan(requester) : { deleted };
    },
  ),
];
