import { z } from 'zod';
import { ConnectionSummary } from '../../../model/connections';
import { LIMITS } from '../../../model/limits';
import {
  ConnectionBody,
  deleteConnection,
  listConnections,
  saveConnection,
} from '../../../services/imports/connections';
import { flag, parseJson, textBody } from '../../request';
import { METALAKE, named, read, success } from '../route';
import { writeRecord } from '../write';

const path = `${METALAKE}/connections`;
const WHO = "For the server's administrator.";

const Connection = named('Connection', ConnectionSummary, 'A PostgreSQL database or a Trino to import from.');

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
  writeRecord(
    {
      method: 'PUT',
      path: `${path}/{connection}`,
      summary: 'Set up or change a connection',
      description: `${WHO} With the same URL and no word of a password, the old one stays. An empty one takes it away. A changed one also changes in each connection and target that had the same URL and password.`,
      query: { check: flag.describe('With false, save it without trying it first.') },
      upload: ConnectionBody,
      reply: success({ connection: Connection }),
    },
    async ({ request, params, query }, requester) => {
      const body = parseJson(await textBody(request, LIMITS.requestBytes));
      return { connection: await saveConnection(requester, params.connection, body, query) };
    },
  ),
  writeRecord(
    {
      method: 'DELETE',
      path: `${path}/{connection}`,
      summary: 'Delete a connection',
      description: `${WHO} What was imported from it stays.`,
      reply: success({ deleted: z.boolean().describe('False if there is no such connection.') }),
    },
    async ({ params, query }, requester) => ({
      deleted: await deleteConnection(requester, params.connection, query.dryRun),
    }),
  ),
];
