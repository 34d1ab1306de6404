/** The only two ways by which an identity comes to stand for a user who was there before. */
import * as z from 'zod';
import type { Identity } from '../../model/accounts';
import { parseOrRefuse } from '../../model/definitions';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/values';
import { getStore, requireSession, type Actor } from '../../store';
import { noteReset } from '../../store/proposals/resets';
import { digest } from '../hash';
import { asAdministrator, personFor, requireEnabled } from '../holder';
import { actorOfProof, eventsOf, type Proof } from '../sessions';
import { signInSetup } from '../setup';
import { confirmPassword } from '../sign-in';
import { Subject } from './claims';

export const describeIdentity = ({ issuer, subject }: Identity): string => `Subject ${quote(subject)} at ${issuer}`;

function requireIssuer(): string {
  const issuer = signInSetup().provider?.issuer;
  if (issuer === undefined) throw new Refusal('invalid', 'Single sign-on is not set up on this server.');
  return issuer;
}

/** The administrator says which subject a user is. */
export function linkIdentity(actor: Actor, metalake: string, userName: string, subject: string): Promise<void> {
  return asAdministrator(actor, metalake, 'link an identity', async () => {
    const identity = { issuer: requireIssuer(), ...parseOrRefuse(z.object({ subject: Subject }), { subject }) };
    const { user, account, event } = await personFor(actor, metalake, userName);
    requireEnabled(user);
    const { identities, securityLog } = getStore();
    await securityLog.recording(async (tx) => {
      await noteReset(tx, account);
      await identities.link(tx, account, identity);
      return [event('IDENTITY_LINKED', describeIdentity(identity))];
    });
  });
}

/** Someone who has signed in with a password asks that this session's next single sign-on be linked to them. */
export async function startLinking(actor: Actor, proof: Proof | undefined, password: string): Promise<void> {
  requireIssuer();
  if (actor.isAdministrator) throw new Refusal('invalid', "The server's administrator signs in with a password only.");
  const confirmed = await confirmPassword(actor, password, 'link an identity');
  if (!proof || confirmed.length < actor.accounts.length) {
    throw new Refusal('invalid', 'Sign in with your password first, then link.');
  }
  const until = new Date(Date.now() + LIMITS.linkingSeconds * 1000);
  await getStore().sessions.allowLinking(digest(proof.session), until);
}

/** Does nothing unless the session asked for it. */
export async function finishLinking(proof: Proof, identity: Identity): Promise<void> {
  const { identities, securityLog, sessions } = getStore();
  const actor = await actorOfProof(proof);
  if (!actor || !(await sessions.takeLinking(digest(proof.session)))) return;
  await securityLog.recording(async (tx) => {
    for (const account of actor.accounts) await identities.link(tx, account, identity);
    return eventsOf(actor, 'IDENTITY_LINKED', describeIdentity(identity));
  });
}

/** Ends the sessions that the identity began. */
export async function unlinkIdentity(actor: Actor, metalake: string, userName: string): Promise<boolean> {
  let wasLinked = false;
  const { credentials, identities, securityLog } = getStore();
  await securityLog.watch(actor, metalake, 'unlink an identity', async () => {
    requireSession(actor, 'unlink an identity');
    const { account, event } = await personFor(actor, metalake, userName);
    if (!actor.isAdministrator && !(await credentials.hasPassword(account))) {
      throw new Refusal('invalid', 'You have no password, so you could not sign in again.');
    }
    await securityLog.recording(async (tx) => {
      // Otherwise an invitation after this would pass for the user's first.
      if (actor.isAdministrator) await noteReset(tx, account);
      wasLinked = await identities.unlink(tx, account);
      return wasLinked ? [event('IDENTITY_UNLINKED', '')] : [];
    });
  });
  return wasLinked;
}
