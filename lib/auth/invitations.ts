import type { Invitation } from '../model/accounts';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { formatTime } from '../model/time';
import { getStore, type Actor } from '../store';
import type { PasswordLink } from '../store/password-links';
import { noteReset } from '../store/proposals/resets';
import { remember, STRANGER } from './browser';
import { digest, randomText } from './hash';
import { asAdministrator, personFor, requireEnabled } from './holder';
import { hashNewPassword } from './passwords';
import { storedPasswords } from './stored-passwords';
import { forgetFailures } from './throttle';
import { revokeAllTokens } from './tokens';

/** A one-time link by which a person chooses a password. If they have one it is a reset: it and their tokens end now. */
export function invite(actor: Actor, metalake: string, userName: string): Promise<Invitation> {
  return asAdministrator(actor, metalake, 'invite someone or reset a password', async () => {
    const holder = await personFor(actor, metalake, userName);
    const { user, account, event } = holder;
    requireEnabled(user);
    const secret = randomText(32);
    const expiresAt = Date.now() + LIMITS.invitationHours * 60 * 60 * 1000;
    const { passwordLinks, securityLog } = getStore();
    await securityLog.recording(async (tx) => {
      await noteReset(tx, account);
      const isReset = await passwordLinks.issue(tx, account, digest(secret), new Date(expiresAt));
      const detail = `A link until ${formatTime(expiresAt)}`;
      return isReset
        ? [event('PASSWORD_RESET', detail), ...(await revokeAllTokens(tx, holder))]
        : [event('INVITED', detail)];
    });
    return { secret, expiresAt };
  });
}

const spent = (): Refusal =>
  new Refusal(
    'missing',
    "This link has expired, or has been used or replaced. Ask the server's administrator for a new one.",
  );

async function linkOf(secret: string): Promise<PasswordLink> {
  const link = await getStore().passwordLinks.find(digest(secret));
  if (!link) throw spent();
  return link;
}

/** Whom a link is for. Looking does not use it up. */
export async function readInvitation(secret: string): Promise<{ user: string; metalake: string }> {
  const { user, metalake } = await linkOf(secret);
  return { user, metalake };
}

/** Gives the name to sign in with. */
export async function acceptInvitation(secret: string, password: string, browser = STRANGER): Promise<string> {
  const link = await linkOf(secret);
  const { user, metalakeId } = link;
  const hash = await hashNewPassword(password);
  const { credentials, passwordLinks, securityLog } = getStore();
  await securityLog.recording(async (tx) => {
    if (!(await passwordLinks.useUp(tx, link, digest(secret)))) throw spent();
    await credentials.setPassword(tx, link, hash);
    const actor = { name: user, viaToken: false };
    return [{ kind: 'PASSWORD_SET', metalakeId, actor, user, detail: 'Chosen through a one-time link' }];
  });
  await forgetFailures(user);
  remember(browser, await storedPasswords([link]));
  return user;
}
