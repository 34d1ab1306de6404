import { z } from 'zod';
import { checkNewToken, createToken, listTokens, NewToken, revokeToken } from '../../../auth';
import { instant } from '../../../model/time';
import { wholeNumber } from '../../request';
import { METALAKE, missingAs, named, read, success } from '../route';
import { writeRecord } from '../write';

const path = `${METALAKE}/users/{user}/tokens`;
const WHO = "For that user, the server's administrator, or for a service user an OWNER of the metalake.";

const time = instant(z.string());

const Token = z.strictObject({
  id: z.int(),
  name: z.string(),
  createdBy: z.string(),
  createdAt: time,
  expiresAt: time,
  lastUsedAt: time.optional().describe('To within a minute.'),
});
const Tokens = z.array(named('Token', Token, 'A token, without its secret.'));

const noSuchUser = missingAs('NoSuchUser');

export const TOKEN_ROUTES = [
  writeRecord(
    {
      method: 'POST',
      path,
      summary: 'Make a token',
      description: `${WHO} A token that is made with a token expires no later, and is revoked with it.`,
      body: NewToken,
      reply: success({ token: z.string().describe('Shown only here. Valid in this metalake only.'), ...Token.shape }),
    },
    async ({ actor, params, query, body }) => {
      if (query.dryRun) return void (await checkNewToken(actor, params.metalake, params.user, body).catch(noSuchUser));
      const { token, ...made } = await createToken(actor, params.metalake, params.user, body).catch(noSuchUser);
      return { token, ...Token.encode(made) };
    },
  ),
  read(
    {
      method: 'GET',
      path,
      summary: "List a user's tokens",
      description: WHO,
      reply: success({ tokens: Tokens }),
    },
    async ({ actor, params }) => ({
      tokens: Tokens.encode(await listTokens(actor, params.metalake, params.user).catch(noSuchUser)),
    }),
  ),
  writeRecord(
    {
      method: 'DELETE',
      path: `${path}/{id}`,
      summary: 'Revoke a token',
      description: WHO,
      params: { id: wholeNumber },
      reply: success({ revoked: z.boolean().describe('False if the user has no such token.') }),
    },
    async ({ actor, params, query }) => ({
      revoked: await revokeToken(actor, params.metalake, params.user, params.id, query.dryRun).catch(noSuchUser),
    }),
  ),
];
