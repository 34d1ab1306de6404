import { Refusal, refusalAt } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { Id } from '../model/state';
import { ADMINISTRATOR_NAME, getStore, type Actor } from '../store';
import { noteReset } from '../store/proposals/resets';
import { hashPassword } from './hash';
import { asAdministrator, personFor } from './holder';
import { endWithPassword } from './reset';
import { eventsOf } from './sessions';
import { signInSetup } from './setup';
import { confirmPassword } from './sign-in';
import { storedPasswords } from './stored-passwords';
import { linkFor } from './unlock';

/** Refuses one that is too short or too long. */
export function hashNewPassword(password: string): Promise<string> {
  const { shortestPassword, longestPassword } = LIMITS;
  if (password.length >= shortestPassword && password.length <= longestPassword) return hashPassword(password);
  const message = `A password has ${shortestPassword} to ${longestPassword} characters; this one has ${password.length}.`;
  throw refusalAt('password', message);
}

/**
 * For one's own, which takes the current one. It ends every session that the old one began, this one too, and gives the
 * secret of an unlock link to sign in again with. A cookie would not do: Next would draw the page anew, signed out.
 */
export async function changePassword(actor: Actor, current: string, password: string): Promise<string> {
  if (actor.isAdministrator && signInSetup().isAdministratorPasswordFixed) {
    throw new Refusal('invalid', "The administrator's password is set by TAGWARDEN_ADMIN_PASSWORD. Change it there.");
  }
  const confirmed = await confirmPassword(actor, current, 'change a password');
  const hash = await hashNewPassword(password);
  const { credentials, securityLog } = getStore();
  await securityLog.recording(async (tx) => {
    if (actor.isAdministrator) await credentials.changeSetting(tx, 'administratorPassword', hash);
    // Each metalake that the old one opened: otherwise it would still open the others.
    for (const old of confirmed) await credentials.replacePassword(tx, old, hash);
    return eventsOf({ ...actor, accounts: confirmed }, 'PASSWORD_SET', 'Changed, with the current password');
  });
  const [changed] = await storedPasswords(actor.isAdministrator ? ADMINISTRATOR_NAME : confirmed);
  return changed ? linkFor(changed.stamp).secret : '';
}

/** For someone else's. If they had one, that ends the sessions that it began, and their tokens. */
export function setPassword(actor: Actor, metalake: string, userName: string, password: string): Promise<void> {
  return asAdministrator(actor, metalake, 'set a password', async () => {
    const holder = await personFor(actor, metalake, userName);
    const { account, event } = holder;
    const hash = await hashNewPassword(password);
    const { credentials, securityLog } = getStore();
    const isReset = await credentials.hasPassword(account);
    await securityLog.recording(async (tx) => {
      await noteReset(tx, account);
      await credentials.setPassword(tx, account, hash);
      const revoked = isReset ? await endWithPassword(tx, holder) : [];
      return [event('PASSWORD_SET', "Set by the server's administrator"), ...revoked];
    });
  });
}

export async function hasPassword(metalake: string, userId: Id): Promise<boolean> {
  const store = getStore();
  const { metalakeId, state } = await store.current(metalake);
  if (state.users.byId.get(userId)?.name === ADMINISTRATOR_NAME) return true;
  return store.credentials.hasPassword({ metalakeId, userId });
}
