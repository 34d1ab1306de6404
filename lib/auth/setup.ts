import { generatePassword } from '../model/generated-password';
import type { Environment } from '../model/values';
import { ADMINISTRATOR_NAME, getStore } from '../store';
import { hashPassword, verifyPassword } from './hash';
import { providerIn, type Provider } from './oidc/settings';

export interface SignInSetup {
  readonly secret: string;
  readonly administratorToken?: string;
  readonly isAdministratorPasswordFixed: boolean;
  readonly provider?: Provider;
}

/** Shared by Next's bundles, as the database is. */
const shared = globalThis as { tagwardenSignIn?: SignInSetup };

export function signInSetup(): SignInSetup {
  if (shared.tagwardenSignIn) return shared.tagwardenSignIn;
  throw new Error('Sign-in is not set up. Start the console with `npm start` or `npm run dev`.');
}

/** Each process of a server calls this as it starts. */
export async function configureSignIn(env: Environment): Promise<void> {
  // Unless NEXTAUTH_URL is set, next-auth answers to whatever host and port the browser asked for.
  process.env.AUTH_TRUST_HOST = '1';
  shared.tagwardenSignIn = {
    secret: env.NEXTAUTH_SECRET || getStore().secrets.sessionSecret,
    administratorToken: env.TAGWARDEN_ADMIN_TOKEN || undefined,
    isAdministratorPasswordFixed: Boolean(env.TAGWARDEN_ADMIN_PASSWORD),
    provider: providerIn(env),
  };
}

/** Run once, as the server starts. Gives the administrator's password if it was generated now: no one can read it later. */
export async function setUpSignIn(env: Environment): Promise<string | undefined> {
  const { credentials, securityLog } = getStore();
  await securityLog.prune();
  await configureSignIn(env);

  const fixed = env.TAGWARDEN_ADMIN_PASSWORD;
  const stored = await credentials.setting('administratorPassword');
  if (fixed) {
    // A new hash of the same password would end the administrator's sessions.
    if (stored !== undefined && (await verifyPassword(fixed, stored))) return undefined;
    const hash = await hashPassword(fixed);
    await securityLog.recording(async (tx) => {
      await credentials.changeSetting(tx, 'administratorPassword', hash);
      return [{ kind: 'PASSWORD_SET', user: ADMINISTRATOR_NAME, detail: 'Set by TAGWARDEN_ADMIN_PASSWORD' }];
    });
    return undefined;
  }
  if (stored !== undefined) return undefined;
  const password = generatePassword();
  const isOurs = await credentials.initializeSetting('administratorPassword', await hashPassword(password));
  return isOurs ? password : undefined;
}
