import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const FORM = '<form method="post"><label>Login <input name="login"></label><button>Continue</button></form>';

/** A real OpenID Connect provider on loopback. It signs in whichever subject is typed, and asks every time. */
export async function startProvider({ likeGoogle = false } = {}) {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  const issuer = `http://127.0.0.1:${http.address().port}`;
  const client = { client_id: 'tagwarden', client_secret: 'a secret for tests' };
  /** Claims by subject. Those under `userinfo` or `id_token` are sent only there. */
  const people = new Map();

  function allow(serverUrl) {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${serverUrl}/api/auth/callback/oidc`] }],
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: ['a key for tests'] },
      pkce: { required: () => true },
      claims: {
        openid: ['sub', 'hd'],
        profile: likeGoogle ? ['name'] : ['preferred_username', 'groups', 'hasgroups', 'sales_regions'],
        email: ['email', 'email_verified'],
      },
      // Google puts the claims of every scope in the ID token.
      conformIdTokenClaims: !likeGoogle,
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      // Its own pages load a font from another host.
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: (use) => ({ sub, ...people.get(sub), ...people.get(sub)?.[use] }),
      }),
    });
    const answer = provider.callback();
    http.on('request', async (request, response) => {
      if (!request.url.startsWith('/interaction/')) {
        request.headers.cookie = request.headers.cookie?.replace(/\b_session[^;]*/g, '') ?? '';
        return answer(request, response);
      }
      if (request.method === 'GET') return response.setHeader('Content-Type', 'text/html').end(FORM);
      const accountId = new URLSearchParams(await text(request)).get('login');
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope('openid profile email');
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }

  const env = {
    TAGWARDEN_OIDC_ISSUER: issuer,
    TAGWARDEN_OIDC_CLIENT_ID: client.client_id,
    TAGWARDEN_OIDC_CLIENT_SECRET: client.client_secret,
    TAGWARDEN_OIDC_LABEL: 'Acme ID',
  };
  return { issuer, env, people, allow, close: () => http.close().closeAllConnections() };
}
