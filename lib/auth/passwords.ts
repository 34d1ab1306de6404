import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { normalize } from '../model/names';
import { notFound } from '../model/nearest';
import type { Id } from '../model/state';
import { ADMINISTRATOR_NAME, getStore, requireAdministrator, type Actor } from '../store';
import { hashPassword } from './hash';
import { signInSetup } from './setup';

/** Ends the sessions that the old password began. The user `admin` has the server administrator's own password. */
export async function setPassword(actor: Actor, metalake: string, userName: string, password: string): Promise<void> {
  requireAdministrator(actor, 'set a password');
  const { shortestPassword, longestPassword } = LIMITS;
  if (password.length < shortestPassword || password.length > longestPassword) {
    const message = `A password has ${shortestPassword} to ${longestPassword} characters; this one has ${password.length}.`;
    throw new Refusal('invalid', [{ message, path: ['password'] }]);
  }

  const store = await getStore();
  if (userName === ADMINISTRATOR_NAME) {
    if (signInSetup().isAdministratorPasswordFixed) {
      throw new Refusal('invalid', "The administrator's password is set by TAGWARDEN_ADMIN_PASSWORD. Change it there.");
    }
    return store.credentials.changeSetting('administratorPassword', await hashPassword(password));
  }

  const hash = await hashPassword(password);
  const { metalakeId, state } = await store.current(metalake);
  const user = state.users.byName.get(normalize(userName));
  if (!user) throw new Refusal('missing', notFound('user', userName, state.users.byName.keys()));
  await store.credentials.setPassword({ metalakeId, userId: user.id }, hash);
}

export async function hasPassword(metalake: string, userId: Id): Promise<boolean> {
  const store = await getStore();
  const { metalakeId, state } = await store.current(metalake);
  if (state.users.byId.get(userId)?.name === ADMINISTRATOR_NAME) return true;
  return store.credentials.hasPassword({ metalakeId, userId });
}
