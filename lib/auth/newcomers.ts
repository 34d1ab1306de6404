/**
 * Invitations by a metalake's owners and keepers of users. Whoever made the link could have used it, so the user then has
 * only the rights that the inviter has too (see `Rights`), until the administrator confirms who they are.
 */
import type { Rights } from '../changes';
import { exceeds } from '../changes/authority/inviting';
import { hasOnMetalake } from '../changes/visibility';
import type { InvitationStatus } from '../model/accounts';
import { isEnabledAt } from '../model/enabled';
import { Refusal } from '../model/faults';
import type { Id, User } from '../model/state';
import { quote } from '../model/values';
import { type Actor, ADMINISTRATOR_NAME, getStore, rightsIn, type Snapshot } from '../store';
import type { Transaction } from '../store/database';
import { asAdministrator, personFor } from './holder';

const ASK = "Ask the server's administrator to invite them.";

const isPerson = ({ service, name }: User): boolean => !service && name !== ADMINISTRATOR_NAME;

/** Why someone with these rights may invite nobody, if that is so. */
export function whyNoInviter(rights: Rights): string | undefined {
  // No chain of invitations may hide who holds a link.
  if (rights.inviter) return "You can invite others once the server's administrator has confirmed your account.";
  return hasOnMetalake(rights, 'MANAGE_USERS')
    ? undefined
    : 'Inviting someone takes permission to manage users (MANAGE_USERS).';
}

/** Why an inviter with these rights may not invite this user, if they may not. */
export async function obstacleTo(
  rights: Rights,
  metalakeId: number,
  user: User,
  tx?: Transaction,
): Promise<string | undefined> {
  const name = quote(user.name);
  if (!isPerson(user)) return `${name} is not a person who can be invited.`;
  if (!(await getStore().inviters.isNewcomer({ metalakeId, userId: user.id }, tx)))
    return `${name} has, or has had, a way to sign in. Only the server's administrator can give them another.`;
  return exceeds(user, rights) ? `${name} has access or privileges that you do not have. ${ASK}` : undefined;
}

/** What a user's page says of their first sign-in. Only they, the administrator and those who invite are told anything. */
export async function invitationStatus(actor: Actor, live: Snapshot, userId: Id): Promise<InvitationStatus> {
  const [rights, user] = [rightsIn(actor, live), live.state.users.byId.get(userId)];
  const invites = actor.isAdministrator || !whyNoInviter(rights);
  if (!user || !isPerson(user) || !(invites || rights.user?.id === userId)) return {};
  const { inviters, passwordLinks } = getStore();
  const account = { metalakeId: live.metalakeId, userId };
  const inviterId = (await inviters.addTo([account]))[0]?.inviterId;
  if (inviterId !== undefined) return { unconfirmed: { inviter: live.state.users.byId.get(inviterId)?.name } };
  if (!invites || !isEnabledAt(user, rights.at)) return {};
  const [isNew, linkExpiresAt] = [await inviters.isNewcomer(account), await passwordLinks.expiryOf(account)];
  if (!isNew && linkExpiresAt === undefined) return {};
  if (actor.isAdministrator) return { newcomer: { linkExpiresAt } };
  const obstacle = isNew
    ? await obstacleTo(rights, live.metalakeId, user)
    : "The server's administrator has sent them a link.";
  return { newcomer: { obstacle, linkExpiresAt } };
}

/** The administrator vouches that the person, and not their inviter, holds the account. It then has all its own rights. */
export function confirmAccount(actor: Actor, metalake: string, userName: string): Promise<void> {
  return asAdministrator(actor, metalake, 'confirm an account', async () => {
    const { user, account, event } = await personFor(actor, metalake, userName);
    const { inviters, securityLog } = getStore();
    await securityLog.recording(async (tx) => {
      if (!(await inviters.remove(tx, account)))
        throw new Refusal('invalid', `The account of ${quote(user.name)} needs no confirming.`);
      return [event('ACCOUNT_CONFIRMED', 'No longer limited to the rights of whoever invited them')];
    });
  });
}
