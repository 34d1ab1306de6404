/** What the console shows of credentials and of the security log, and to whom. */
import { requireViewAccess } from '../changes';
import type { CredentialsSummary, SecurityPage, SecurityQuery } from '../model/accounts';
import { isEnabledAt } from '../model/enabled';
import { ADMINISTRATOR_NAME, getStore, rightsIn, type Actor } from '../store';
import { holderFor } from './holder';
import { signInSetup } from './setup';

export async function credentialsOf(actor: Actor, metalake: string, userName: string): Promise<CredentialsSummary> {
  const { user, account } = await holderFor(actor, metalake, userName);
  const { credentials, identities, passwordLinks, tokens } = getStore();
  const { provider, isAdministratorPasswordFixed } = signInSetup();
  const isAdministrator = user.name === ADMINISTRATOR_NAME;
  const [linked] = await identities.linked([account]);
  return {
    kind: isAdministrator ? 'administrator' : user.service ? 'service' : 'person',
    enabled: isEnabledAt(user, Date.now()),
    hasPassword: isAdministrator || (await credentials.hasPassword(account)),
    isPasswordFixed: isAdministrator && isAdministratorPasswordFixed,
    linkExpiresAt: await passwordLinks.expiryOf(account),
    provider: provider?.label,
    identity: linked && { issuer: linked.issuer, subject: linked.subject },
    tokens: await tokens.list(account),
  };
}

export async function readSecurityLog(actor: Actor, metalake: string, query: SecurityQuery): Promise<SecurityPage> {
  const store = getStore();
  const live = await store.open(actor, metalake);
  if (!actor.isAdministrator) requireViewAccess(rightsIn(actor, live), 'read the security log');
  return store.securityLog.page(live.metalakeId, actor.isAdministrator, query);
}
