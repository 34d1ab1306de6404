import { isMetalakeOwner } from '../changes';
import { Refusal } from '../model/faults';
import { normalize } from '../model/names';
import { notFound } from '../model/nearest';
import type { State, User } from '../model/state';
import { quote } from '../model/values';
import { ADMINISTRATOR_NAME, getStore, type Account, type Actor } from '../store';

/** The user whose credentials are at hand. */
export interface Holder {
  readonly user: User;
  readonly account: Account;
}

/** Owning the metalake gives a service user's credentials, and no other person's. */
export const mayManage = (actor: Actor, state: State, caller: User | undefined, user: User): boolean =>
  actor.isAdministrator || caller?.id === user.id || (user.service === true && isMetalakeOwner(state, caller?.id));

/** Refuses an actor who has no say over that user's credentials. */
export async function holderFor(actor: Actor, metalake: string, userName: string): Promise<Holder> {
  const { metalakeId, state, user: caller } = await (await getStore()).open(actor, metalake);
  const user = state.users.byName.get(normalize(userName));
  if (!user) throw new Refusal('missing', notFound('user', userName, state.users.byName.keys()));
  if (!mayManage(actor, state, caller, user)) {
    const who = user.service ? `an OWNER of the metalake ${quote(state.name)}` : 'that user';
    throw new Refusal(
      'forbidden',
      `Only ${who}, or the server's administrator, can manage the credentials of ${quote(user.name)}.`,
    );
  }
  return { user, account: { metalakeId, userId: user.id, asAdministrator: user.name === ADMINISTRATOR_NAME } };
}

export function requireEnabled({ name, enabled }: User): void {
  if (!enabled) throw new Refusal('invalid', `The user ${quote(name)} is disabled. Enable them first.`);
}
