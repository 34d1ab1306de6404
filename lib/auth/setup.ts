import { generatePassword } from '../model/generated-password';
import type { Environment } from '../model/values';
import { ADMINISTRATOR_NAME, getStore } from '../store';
import { processWide } from '../store/process-wide';
import { hashPassword, verifyPassword } from './hash';
import { providerIn, type Provider } from './oidc/settings';

export interface SignInSetup {
  readonly secret: string;
  readonly administratorToken?: string;
  readonly isAdministratorPasswordFixed: boolean;
  readonly provider?: Provider;
}

const [signInSetup, shareSetup] = processWide<SignInSetup>('tagwardenSignIn', 'Sign-in is not set up.');
export { signInSetup };

/** Each process of a server calls this as it starts. */
export async function configureSignIn(env: Environment): Promise<void> {
  // Unless NEXTAUTH_URL is set, next-auth answers to whatever host and port the browser asked for.
  process.env.AUTH_TRUST_HOST = '1';
  shareSetup({
    secret: env.NEXTAUTH_SECRET || getStore().secrets.sessionSecret,
    administratorToken: env.TAGWARDEN_ADMIN_TOKEN || undefined,
    isAdministratorPasswordFixed: Boolean(env.TAGWARDEN_ADMIN_PASSWORD),
    provider: providerIn(env),
  });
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
    const event = {
      kind: 'PASSWORD_SET',
      user: ADMINISTRATOR_NAME,
      detail: 'Set by TAGWARDEN_ADMIN_PASSWORD',
    } as const;
    await securityLog.recordWith([event], (tx) => credentials.changeSetting(tx, 'administratorPassword', hash));
    return undefined;
  }
  if (stored !== undefined) return undefined;
  const password = generatePassword();
  const isOurs = await credentials.initializeSetting('administratorPassword', await hashPassword(password));
  return isOurs ? password : undefined;
}
