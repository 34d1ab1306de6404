/** An unlock link lets a new browser try one password while strangers have used up their guesses. It signs nobody in. */
import { type Invitation, unlockPath } from '../model/accounts';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { formatTime } from '../model/time';
import { quote } from '../model/values';
import { ADMINISTRATOR_NAME, getStore, requireSession, type Actor } from '../store';
import { markFor } from './browser';
import { holderFor } from './holder';
import { storedPasswords } from './stored-passwords';

export function linkFor(stamp: string): Invitation {
  const expiresAt = Date.now() + LIMITS.unlockLinkHours * 60 * 60 * 1000;
  return { secret: markFor(stamp, 'link', expiresAt), expiresAt };
}

/** For one's own password, or by the administrator for anyone's. */
export async function makeUnlockLink(actor: Actor, metalake: string, userName: string): Promise<Invitation> {
  const { securityLog } = getStore();
  const toDo = 'make an unlock link';
  const { user, account, event } = await securityLog.watch(actor, metalake, toDo, () => {
    requireSession(actor, toDo);
    return holderFor(actor, metalake, userName);
  });
  const [stored] = await storedPasswords(user.name === ADMINISTRATOR_NAME ? user.name : [account]);
  if (!stored) throw new Refusal('invalid', `${quote(user.name)} has no password to sign in with.`);
  const link = linkFor(stored.stamp);
  await securityLog.record(event('UNLOCK_LINK_MADE', `A link until ${formatTime(link.expiresAt)}`));
  return link;
}

/** The administrator has nobody to ask for a link, so whoever runs the server finds one in its log, once an hour. */
export async function logUnlockLink(stamp: string): Promise<void> {
  if ((await getStore().attempts.add('unlock link in the log', 60 * 60)).count > 1) return;
  const { secret, expiresAt } = linkFor(stamp);
  console.warn(
    `Too many sign-ins as ${ADMINISTRATOR_NAME} have failed. Until ${formatTime(expiresAt)}, a browser that is ` +
      `refused can sign in with the password at ${unlockPath(secret)}`,
  );
}
