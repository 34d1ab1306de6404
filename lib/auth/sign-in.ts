import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { normalize } from '../model/names';
import { ADMINISTRATOR_NAME, getStore, requireSession, type Actor } from '../store';
import type { StoredPassword } from '../store/credentials';
import type { NewEvent } from '../store/security-log';
import { digest, verifyPassword } from './hash';
import { beginSession, eventsOf, stampOf, type Proof, type Stamps } from './sessions';
import { throttled } from './throttle';

/** Those that this password opens. With no candidate it takes as long as with one. */
async function opened(candidates: readonly StoredPassword[], password: string): Promise<StoredPassword[]> {
  if (candidates.length === 0) await verifyPassword(password, undefined);
  const found = [];
  for (const candidate of candidates) if (await verifyPassword(password, candidate.hash)) found.push(candidate);
  return found;
}

/** Its hash, if this is the administrator's password. */
async function administratorHash(password: string): Promise<string | undefined> {
  const hash = await (await getStore()).credentials.setting('administratorPassword');
  return (await verifyPassword(password, hash)) ? hash : undefined;
}

async function prove(name: string, password: string): Promise<Stamps | undefined> {
  if (name === ADMINISTRATOR_NAME) {
    const hash = await administratorHash(password);
    return hash === undefined ? undefined : { administratorStamp: digest(hash) };
  }
  const found = await opened(await (await getStore()).credentials.passwords(name), password);
  const accounts = found.map((row) => ({ metalakeId: row.metalakeId, userId: row.userId, stamp: stampOf(row) }));
  return accounts.length > 0 ? { by: 'password', accounts } : undefined;
}

/** A name that is nobody's is left out: it may be a password, typed into the wrong field. */
async function failuresUnder(user: string): Promise<NewEvent[]> {
  const kind = 'SIGN_IN_FAILED';
  if (user === ADMINISTRATOR_NAME) return [{ kind, user, detail: 'Wrong password' }];
  const users = await (await getStore()).credentials.usersNamed(user);
  if (users.length === 0) return [{ kind, detail: 'No user has that name' }];
  return users.map(({ metalakeId, enabled }) => ({
    kind,
    metalakeId,
    user,
    detail: enabled ? 'Wrong password' : 'The user is disabled',
  }));
}

/** Begins a session. Nothing for a wrong name or password, and a Refusal after too many of those. */
export async function checkPassword(username: string, password: string): Promise<Proof | undefined> {
  const name = normalize(username);
  const stamps = await throttled(name, () => prove(name, password));
  if (stamps) return beginSession(stamps, LIMITS.sessionSeconds, 'With a password');
  await (await getStore()).securityLog.record(...(await failuresUnder(name)));
  return undefined;
}

/**
 * Asks again for the password, so that a stolen cookie is no way to a lasting credential. Gives the passwords of the
 * actor's users that it opens: none for the administrator, whose own is a setting.
 */
export async function confirmPassword(actor: Actor, current: string, toDo: string): Promise<StoredPassword[]> {
  requireSession(actor, toDo);
  const { credentials, securityLog } = await getStore();
  const confirmed = await throttled(actor.name, async () => {
    if (actor.isAdministrator) return (await administratorHash(current)) ? [] : undefined;
    const found = await opened(await credentials.passwords(actor.accounts), current);
    return found.length > 0 ? found : undefined;
  });
  if (confirmed) return confirmed;
  await securityLog.record(...eventsOf(actor, 'SIGN_IN_FAILED', `Wrong password, to ${toDo}`));
  throw new Refusal('invalid', [{ message: 'This is not your current password.', path: ['current'] }]);
}
