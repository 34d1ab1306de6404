import { rightsOf } from '../changes';
import type { Invitation } from '../model/accounts';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { normalize } from '../model/names';
import { notFound } from '../model/nearest';
import { formatTime } from '../model/time';
import { quote } from '../model/values';
import { getStore, requireSession, rightsIn, type Actor } from '../store';
import { holdUser } from '../store/credentials';
import type { PasswordLink } from '../store/password-links';
import { noteReset } from '../store/proposals/resets';
import { remember, STRANGER } from './browser';
import { digest, randomText } from './hash';
import { asAdministrator, personFor, requireEnabled } from './holder';
import { obstacleTo, whyNoInviter } from './newcomers';
import { hashNewPassword } from './passwords';
import { endWithPassword } from './reset';
import { storedPasswords } from './stored-passwords';
import { forgetFailures } from './throttle';

function newLink(): Invitation & { readonly detail: string } {
  const expiresAt = Date.now() + LIMITS.invitationHours * 60 * 60 * 1000;
  return { secret: randomText(32), expiresAt, detail: `A link until ${formatTime(expiresAt)}` };
}

/** If they have a password it is a reset: it ends now, with what it could have made. */
function inviteAsAdministrator(actor: Actor, metalake: string, userName: string): Promise<Invitation> {
  return asAdministrator(actor, metalake, 'invite someone or reset a password', async () => {
    const holder = await personFor(actor, metalake, userName);
    const { user, account, event } = holder;
    requireEnabled(user);
    const { secret, expiresAt, detail } = newLink();
    const { passwordLinks, securityLog } = getStore();
    await securityLog.recording(async (tx) => {
      await noteReset(tx, account);
      const isReset = await passwordLinks.issue(tx, account, digest(secret), new Date(expiresAt));
      return isReset
        ? [event('PASSWORD_RESET', detail), ...(await endWithPassword(tx, holder))]
        : [event('INVITED', detail)];
    });
    return { secret, expiresAt };
  });
}

function inviteNewcomer(actor: Actor, metalake: string, userName: string): Promise<Invitation> {
  const store = getStore();
  return store.securityLog.watch(actor, metalake, 'invite someone', async () => {
    requireSession(actor, 'invite someone');
    const live = await store.open(actor, metalake);
    const [{ metalakeId, state }, rights] = [live, rightsIn(actor, live)];
    // Before the name is looked up, so that nobody else learns whether there is such a user.
    const barred = whyNoInviter(rights);
    if (barred) throw new Refusal('forbidden', barred);
    const user = state.users.byName.get(normalize(userName));
    if (!user) throw new Refusal('missing', notFound('user', userName, state.users.byName.keys()));
    requireEnabled(user);
    const account = { metalakeId, userId: user.id, inviterId: rights.user?.id };
    const { secret, expiresAt, detail } = newLink();
    await store.securityLog.recording(async (tx) => {
      // A password that is set meanwhile must not be replaced.
      await holdUser(tx, account);
      const obstacle = await obstacleTo(rights, metalakeId, user, tx);
      if (obstacle) throw new Refusal('forbidden', obstacle);
      await store.passwordLinks.issue(tx, account, digest(secret), new Date(expiresAt));
      return [{ kind: 'INVITED', metalakeId, actor, user: user.name, detail }];
    });
    return { secret, expiresAt };
  });
}

/** A one-time link by which a person chooses a password. Only the administrator gives one to someone who is not new. */
export const invite = (actor: Actor, metalake: string, userName: string): Promise<Invitation> =>
  (actor.isAdministrator ? inviteAsAdministrator : inviteNewcomer)(actor, metalake, userName);

const spent = (): Refusal =>
  new Refusal('missing', 'This link has expired, or has been used or replaced. Ask whoever sent it for a new one.');

/** A link that the administrator did not make works only while its inviter could still make it. Otherwise it is voided. */
async function linkOf(secret: string): Promise<PasswordLink & { readonly inviter?: string }> {
  const store = getStore();
  const link = await store.passwordLinks.find(digest(secret));
  if (!link) throw spent();
  const { metalakeId, userId, inviterId } = link;
  if (inviterId === undefined) return link;
  const { state } = await store.current(link.metalake);
  const [rights, user] = [rightsOf(state, { userId: inviterId }, Date.now()), state.users.byId.get(userId)];
  const inviter = rights.user?.name;
  if (user && !whyNoInviter(rights) && !(await obstacleTo(rights, metalakeId, user))) return { ...link, inviter };
  const detail = `${inviter === undefined ? 'A deleted user' : quote(inviter)} made the link, and could not invite them any more`;
  await store.securityLog.recording(async (tx) =>
    (await store.passwordLinks.useUp(tx, link, digest(secret)))
      ? [{ kind: 'INVITATION_VOIDED', metalakeId, user: link.user, detail }]
      : [],
  );
  throw new Refusal(
    'missing',
    "This link no longer works, as your access or that of whoever sent it has changed. Ask the server's administrator for a new one.",
  );
}

/** Whom a link is for. Looking does not use it up. */
export async function readInvitation(secret: string): Promise<{ user: string; metalake: string }> {
  const { user, metalake } = await linkOf(secret);
  return { user, metalake };
}

/** Gives the name to sign in with. */
export async function acceptInvitation(secret: string, password: string, browser = STRANGER): Promise<string> {
  const link = await linkOf(secret);
  const { user, metalakeId, inviterId, inviter } = link;
  const hash = await hashNewPassword(password);
  const { credentials, inviters, passwordLinks, securityLog } = getStore();
  await securityLog.recording(async (tx) => {
    if (!(await passwordLinks.useUp(tx, link, digest(secret)))) throw spent();
    if (inviterId !== undefined) {
      if (!(await inviters.isNewcomer(link, tx))) throw spent();
      await inviters.add(tx, link, inviterId);
    }
    await credentials.setPassword(tx, link, hash);
    const actor = { name: user, viaToken: false };
    const detail = `Chosen through a one-time link${inviter === undefined ? '' : ` from ${quote(inviter)}`}`;
    return [{ kind: 'PASSWORD_SET', metalakeId, actor, user, detail }];
  });
  // Failures count by name. An inviter could otherwise clear them at will, and so guess at a namesake's password for ever.
  if (inviterId === undefined) await forgetFailures(user);
  remember(browser, await storedPasswords([link]));
  return user;
}
