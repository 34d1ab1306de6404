import { z } from 'zod';
import packageJson from '../../../../package.json' with { type: 'json' };
import { route, success } from '../route';

export const SERVER_ROUTES = [
  route(
    {
      method: 'GET',
      path: '/api/version',
      summary: "Get the server's version",
      description: "It starts with the version of Gravitino's API, which Gravitino's clients compare with their own.",
      reply: success({
        version: z.strictObject({ version: z.string(), compileDate: z.string(), gitCommit: z.string() }),
      }),
    },
    () => ({
      version: {
        version: `2.0.0-tagwarden.${packageJson.version}`,
        compileDate: process.env.BUILD_DATE ?? 'unknown',
        gitCommit: process.env.BUILD_COMMIT ?? 'unknown',
      },
    }),
  ),
  route(
    { method: 'GET', path: '/api/authn/me', summary: 'Say who is calling', reply: success({ principal: z.string() }) },
    ({ actor }) => ({ principal: actor.name }),
  ),
];
