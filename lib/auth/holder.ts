import { managesCredentials } from '../changes/authority/credentials';
import type { SecurityKind } from '../model/accounts';
import { disabledFrom, isEnabledAt } from '../model/enabled';
import { Refusal } from '../model/faults';
import { normalize } from '../model/names';
import { notFound } from '../model/nearest';
import type { User } from '../model/state';
import { spokenTime } from '../model/time';
import { quote } from '../model/values';
import {
  ADMINISTRATOR_NAME,
  getStore,
  requireAdministrator,
  requireSession,
  rightsIn,
  type Account,
  type Actor,
} from '../store';
import type { NewEvent } from '../store/security-log';

/** The user whose credentials are at hand. */
export interface CredentialHolder {
  readonly user: User;
  readonly account: Account;
  /** For the security log: what the actor did to this user's credentials. */
  event(kind: SecurityKind, detail: string): NewEvent;
}

/** Refuses an actor who has no say over that user's credentials. */
export async function holderFor(actor: Actor, metalake: string, userName: string): Promise<CredentialHolder> {
  const live = await getStore().open(actor, metalake);
  const { metalakeId, state } = live;
  const user = state.users.byName.get(normalize(userName));
  const rights = rightsIn(actor, live);
  if (!user && (actor.isAdministrator || rights.isOwner)) {
    throw new Refusal('missing', notFound('user', userName, state.users.byName.keys()));
  }
  // The same for anyone else whether or not there is such a user.
  if (!user || !managesCredentials(rights, actor, user)) {
    const who = "that user, the server's administrator, or for a service user an OWNER of the metalake";
    throw new Refusal('forbidden', `Managing the credentials of ${quote(userName)} takes ${who}.`);
  }
  const account = { metalakeId, userId: user.id, asAdministrator: user.name === ADMINISTRATOR_NAME };
  return { user, account, event: (kind, detail) => ({ kind, metalakeId, actor, user: user.name, detail }) };
}

export function requireEnabled(user: User): void {
  const name = quote(user.name);
  if (!user.enabled) throw new Refusal('invalid', `The user ${name} is disabled. Enable them first.`);
  if (isEnabledAt(user, Date.now())) return;
  const date = spokenTime(disabledFrom(user));
  throw new Refusal('invalid', `The access of ${name} ended on ${date}. Change their end date first.`);
}

/** As `holderFor`, for a password or an identity. Neither a service user nor the user `admin` has one of their own. */
export async function personFor(actor: Actor, metalake: string, userName: string): Promise<CredentialHolder> {
  const holder = await holderFor(actor, metalake, userName);
  const { name, service } = holder.user;
  if (service) throw new Refusal('invalid', `${quote(name)} is a service user, which has tokens only.`);
  if (name !== ADMINISTRATOR_NAME) return holder;
  throw new Refusal(
    'invalid',
    `${quote(name)} signs in with the administrator's own password. Change it under Account.`,
  );
}

/** For what leads to a person's session. So the administrator's token will not do: it could then approve as anyone. */
export async function asAdministrator<T>(
  actor: Actor,
  metalake: string,
  toDo: string,
  work: () => Promise<T>,
): Promise<T> {
  return getStore().securityLog.watch(actor, metalake, toDo, () => {
    requireAdministrator(actor, toDo);
    requireSession(actor, toDo);
    return work();
  });
}
