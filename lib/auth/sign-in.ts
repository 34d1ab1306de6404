import { Refusal, refusalAt } from '../model/faults';
import { isGeneratedPassword } from '../model/generated-password';
import { LIMITS } from '../model/limits';
import { normalize } from '../model/names';
import { ADMINISTRATOR_NAME, getStore, requireSession, type Actor } from '../store';
import type { StoredPassword } from '../store/credentials';
import type { NewEvent } from '../store/security-log';
import { type Browser, remember, shownBy, STRANGER } from './browser';
import { verifyPassword } from './hash';
import { beginSession, eventsOf, type Proof, type Stamps } from './sessions';
import { type Candidate, storedPasswords } from './stored-passwords';
import { type Allowance, ofHolders, ofStrangers, refund, spend } from './throttle';
import { logUnlockLink } from './unlock';

/**
 * The candidates that the password opens, or a Refusal if the allowances are used up. With no candidate it takes as
 * long as with one. A try counts unless it opens all: the same name may be someone else in another metalake.
 */
async function guess(
  candidates: readonly Candidate[],
  password: string,
  allowances: readonly Allowance[],
): Promise<Candidate[] | Refusal> {
  const refusal = await spend(allowances);
  if (refusal) return refusal;
  if (candidates.length === 0) await verifyPassword(password, undefined);
  const found = [];
  for (const candidate of candidates) if (await verifyPassword(password, candidate.hash)) found.push(candidate);
  if (found.length > 0 && found.length === candidates.length) await refund(allowances);
  return found;
}

/** All that the guesses opened. If they opened nothing and one had to wait, that is refused. */
function openedBy(outcomes: readonly (Candidate[] | Refusal)[]): Candidate[] {
  const found = outcomes.flatMap((outcome) => (Array.isArray(outcome) ? outcome : []));
  const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
  if (refusal && found.length === 0) throw refusal;
  return found;
}

/** Tries each password of that name under the browser's own allowance for it, and the rest as a stranger would. */
async function prove(name: string, password: string, browser: Browser): Promise<Candidate[]> {
  const candidates = await storedPasswords(name);
  if (isGeneratedPassword(password)) return openedBy([await guess(candidates, password, [])]);
  const outcomes: (Candidate[] | Refusal)[] = [];
  const rest = new Set(candidates);
  for (const candidate of candidates) {
    for (const shown of shownBy(browser, candidate.stamp)) {
      const outcome = await guess([candidate], password, ofHolders(candidate.stamp, shown));
      if (outcome instanceof Refusal) continue;
      outcomes.push(outcome);
      rest.delete(candidate);
      break;
    }
  }
  if (rest.size === 0 && candidates.length > 0) return openedBy(outcomes);
  const outcome = await guess([...rest], password, ofStrangers(name, browser.address, password));

  if (!(outcome instanceof Refusal)) return openedBy([...outcomes, outcome]);
  // Someone who has mistyped in their own browser need not wait because strangers guess at a namesake's password.
  if (outcomes.length > 0) return openedBy(outcomes);
  if (name === ADMINISTRATOR_NAME && candidates[0]) await logUnlockLink(candidates[0].stamp);
  const help = name === ADMINISTRATOR_NAME ? "the server's log has" : "the server's administrator can give you";
  throw new Refusal('forbidden', `${outcome.message} If the failures were not yours, ${help} an unlock link.`);
}

function stampsOf(opened: readonly Candidate[]): Stamps {
  const administrator = opened.find(({ row }) => !row);
  if (administrator) return { administratorStamp: administrator.stamp };
  const accounts = opened.flatMap(({ row, stamp }) =>
    row ? { metalakeId: row.metalakeId, userId: row.userId, stamp } : [],
  );
  return { by: 'password', accounts: accounts.sort((a, b) => a.metalakeId - b.metalakeId) };
}

/** A name that is nobody's is left out: it may be a password, typed into the wrong field. */
async function failuresUnder(user: string): Promise<NewEvent[]> {
  const kind = 'SIGN_IN_FAILED';
  if (user === ADMINISTRATOR_NAME) return [{ kind, user, detail: 'Wrong password' }];
  const users = await getStore().credentials.usersNamed(user);
  if (users.length === 0) return [{ kind, detail: 'No user has that name' }];
  return users.map(({ metalakeId, enabled }) => ({
    kind,
    metalakeId,
    user,
    detail: enabled ? 'Wrong password' : 'The user is disabled',
  }));
}

/** Begins a session. Nothing for a wrong name or password, and a Refusal after too many of those. */
export async function checkPassword(
  username: string,
  password: string,
  browser = STRANGER,
): Promise<Proof | undefined> {
  const name = normalize(username);
  const opened = await prove(name, password, browser);
  if (opened.length === 0) {
    await getStore().securityLog.record(...(await failuresUnder(name)));
    return undefined;
  }
  remember(browser, opened);
  return beginSession(stampsOf(opened), LIMITS.sessionSeconds, 'With a password');
}

/**
 * Asks again for the password, so that a stolen cookie is no way to a lasting credential. Gives the passwords of the
 * actor's users that it opens: none for the administrator, whose own is a setting.
 */
export async function confirmPassword(actor: Actor, current: string, toDo: string): Promise<StoredPassword[]> {
  requireSession(actor, toDo);
  const outcomes = [];
  for (const candidate of await storedPasswords(actor.isAdministrator ? ADMINISTRATOR_NAME : actor.accounts)) {
    outcomes.push(await guess([candidate], current, ofHolders(candidate.stamp, 'session')));
  }
  const confirmed = openedBy(outcomes);
  if (confirmed.length > 0) return confirmed.flatMap(({ row }) => row ?? []);
  await getStore().securityLog.record(...eventsOf(actor, 'SIGN_IN_FAILED', `Wrong password, to ${toDo}`));
  throw refusalAt('current', 'This is not your current password.');
}
