import type { NextAuthOptions, User } from 'next-auth';
import CredentialsProvider from 'next-auth/providers/credentials';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import { SIGN_ON_PROVIDER, type SignOnFault } from '../../model/accounts';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { Mapping } from '../../model/values';
import { currentProof } from './current-actor';
import { currentBrowser } from './current-browser';
import { mergeClaims } from '../../auth/oidc/claims';
import type { Provider } from '../../auth/oidc/settings';
import { signOn } from '../../auth/oidc/sign-on';
import { actorOfProof, type Proof } from '../../auth/sessions';
import { signInSetup } from '../../auth/setup';
import { checkPassword } from '../../auth/sign-in';

declare module 'next-auth' {
  interface User {
    proof?: Proof;
  }
}

declare module 'next-auth/jwt' {
  interface JWT {
    proof?: Proof;
  }
}

const byPassword = CredentialsProvider({
  credentials: { username: {}, password: { type: 'password' }, unlock: {} },
  async authorize(fields) {
    const { username, password, unlock } = fields ?? {};
    if (typeof username !== 'string' || typeof password !== 'string') return null;
    try {
      const link = typeof unlock === 'string' ? unlock : undefined;
      const proof = await checkPassword(username, password, { ...(await currentBrowser()), link });
      return proof ? { id: username, name: username, proof } : null;
    } catch (error) {
      // next-auth shows the caller the message of whatever is thrown.
      if (isRefusal(error)) throw error;
      console.error(error);
      throw new Error('Signing in failed because of a fault in the server.');
    }
  },
});

/** It only narrows Google's choice of accounts. `*` stands for those of any organization. */
const domainHint = (domains: Provider['hostedDomains']): Mapping =>
  domains ? { hd: domains.length > 1 ? '*' : domains[0] } : {};

const byProvider = ({
  issuer,
  clientId,
  clientSecret,
  scope,
  label,
  hostedDomains,
}: Provider): OAuthConfig<Mapping> => ({
  id: SIGN_ON_PROVIDER,
  name: label,
  type: 'oauth',
  wellKnown: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
  clientId,
  clientSecret,
  authorization: { params: { scope, ...domainHint(hostedDomains) } },
  idToken: true,
  checks: ['pkce', 'state', 'nonce'],
  httpOptions: { timeout: LIMITS.providerSeconds * 1000 },
  userinfo: {
    // The client checks that `sub` agrees with the ID token's.
    request: async ({ client, tokens }) => {
      const verified = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
      const userInfo = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(verified) : {};
      return mergeClaims(verified.claims(), userInfo);
    },
  },
  profile: ({ sub }) => ({ id: String(sub) }),
});

/** Gives `user` its proof, or else the page that says why not. */
async function admit(provider: Provider, user: User, claims: Mapping): Promise<true | string> {
  const outcome = await signOn(provider, claims, await currentProof()).catch((error: unknown): SignOnFault => {
    console.error(error);
    return 'Failed';
  });
  if (typeof outcome === 'string') return `/signin?error=${outcome}`;
  user.proof = outcome;
  return true;
}

export function authOptions(): NextAuthOptions {
  const { secret, provider } = signInSetup();
  return {
    secret,
    providers: provider ? [byPassword, byProvider(provider)] : [byPassword],
    session: { strategy: 'jwt', maxAge: LIMITS.sessionSeconds },
    pages: { signIn: '/signin', error: '/signin' },
    callbacks: {
      signIn: ({ user, profile }) => (provider && profile ? admit(provider, user, { ...profile }) : true),
      jwt: ({ token, user }) => (user ? { ...token, proof: user.proof } : token),
      session: async ({ session, token: { proof } }) => {
        // If this threw, next-auth would drop the cookie: an outage would sign everybody out.
        const actor = proof && (await actorOfProof(proof).catch(() => undefined));
        return { expires: session.expires, user: actor && { name: actor.name } };
      },
    },
    logger: {
      // An expired cookie, or one from another server on this host, only means "not signed in". Of the rest only the
      // message is logged: an error about a provider's answer has the tokens in its other fields.
      error: (code, details) =>
        code === 'JWT_SESSION_ERROR' || console.error(code, ('error' in details ? details.error : details).message),
    },
  };
}
