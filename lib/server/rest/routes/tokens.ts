import { z } from 'zod';
import { checkNewToken, createToken, listTokens, NewToken, revokeToken } from '../../../auth';
import type { TokenSummary } from '../../../model/accounts';
import { formatTime } from '../../../model/time';
import { wholeNumber } from '../../request';
import { METALAKE, missingAs, named, read, success } from '../route';
import { DRY_RUN, emptyPlan } from '../write';

const path = `${METALAKE}/users/{user}/tokens`;
const WHO = "For that user, the server's administrator, or for a service user an OWNER of the metalake.";

const FIELDS = {
  id: z.int(),
  name: z.string(),
  createdBy: z.string(),
  createdAt: z.string(),
  expiresAt: z.string(),
  lastUsedAt: z.string().optional().describe('To within a minute.'),
};
const Token = named('Token', z.strictObject(FIELDS), 'A token, without its secret.');

const onWire = ({ id, name, createdBy, createdAt, expiresAt, lastUsedAt }: TokenSummary): z.output<typeof Token> => ({
  id,
  name,
  createdBy,
  createdAt: formatTime(createdAt),
  expiresAt: formatTime(expiresAt),
  lastUsedAt: lastUsedAt === undefined ? undefined : formatTime(lastUsedAt),
});

const noSuchUser = missingAs('NoSuchUser');

/** Tokens are no part of the state: these make no revision. */
export const TOKEN_ROUTES = [
  read(
    {
      method: 'POST',
      path,
      summary: 'Make a token',
      description: `${WHO} A token that is made with a token expires no later, and is revoked with it.`,
      query: DRY_RUN,
      body: NewToken,
      reply: success({ token: z.string().describe('Shown only here. Valid in this metalake only.'), ...FIELDS }),
    },
    async ({ actor, params, query, body }, requester) => {
      if (query.dryRun) {
        await checkNewToken(actor, params.metalake, params.user, body).catch(noSuchUser);
        return emptyPlan(requester);
      }
      const made = await createToken(actor, params.metalake, params.user, body).catch(noSuchUser);
      return { token: made.token, ...onWire(made) };
    },
  ),
  read(
    {
      method: 'GET',
      path,
      summary: "List a user's tokens",
      description: WHO,
      reply: success({ tokens: z.array(Token) }),
    },
    async ({ actor, params }) => ({
      tokens: (await listTokens(actor, params.metalake, params.user).catch(noSuchUser)).map(onWire),
    }),
  ),
  read(
    {
      method: 'DELETE',
      path: `${path}/{id}`,
      summary: 'Revoke a token',
      description: WHO,
      params: { id: wholeNumber },
      query: DRY_RUN,
      reply: success({ revoked: z.boolean().describe('False if the user has no such token.') }),
    },
    async ({ actor, params, query }, requester) => {
      const revoked = await revokeToken(actor, params.metalake, params.user, params.id, query.dryRun).catch(noSuchUser);
      return query.dryRun ? emptyPlan(requester) : { revoked };
    },
  ),
];
