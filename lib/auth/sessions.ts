import type { SecurityKind } from '../model/accounts';
import { ADMINISTRATOR, ADMINISTRATOR_NAME, getStore, type Account, type Actor } from '../store';
import type { StoredPassword } from '../store/credentials';
import type { NewEvent } from '../store/security-log';
import { digest, randomText } from './hash';
import { signInSetup } from './setup';

/** What someone proved. A stamp stands for the credential as it was then, so a change of it voids the stamp. */
export type Stamps =
  | { readonly administratorStamp: string }
  | { readonly by: 'password' | 'identity'; readonly accounts: readonly (Account & { readonly stamp: string })[] };

/** What a cookie holds. */
export type Proof = Stamps & { readonly session: string };

export const stampOf = ({ hash, generation }: StoredPassword): string => digest(`${generation} ${hash}`);

/** One in each of the actor's metalakes. The administrator belongs to the server as a whole. */
export function eventsOf(actor: Actor, kind: SecurityKind, detail: string): NewEvent[] {
  const metalakeIds = actor.isAdministrator ? [undefined] : actor.accounts.map(({ metalakeId }) => metalakeId);
  return metalakeIds.map((metalakeId) => ({ kind, metalakeId, actor, user: actor.name, detail }));
}

async function stampsNow(
  by: 'password' | 'identity',
  accounts: readonly Account[],
): Promise<(Account & { name: string; stamp: string })[]> {
  const { credentials, identities } = getStore();
  if (by === 'password') return (await credentials.passwords(accounts)).map((row) => ({ ...row, stamp: stampOf(row) }));
  const issuer = signInSetup().provider?.issuer;
  return (await identities.linked(accounts)).filter((row) => row.enabled && row.issuer === issuer);
}

async function actorOfStamps(stamps: Stamps): Promise<Actor | undefined> {
  if ('administratorStamp' in stamps) {
    const hash = await getStore().credentials.setting('administratorPassword');
    return hash && digest(hash) === stamps.administratorStamp ? ADMINISTRATOR : undefined;
  }
  const proved = new Set(stamps.accounts.map(({ stamp }) => stamp));
  const valid = (await stampsNow(stamps.by, stamps.accounts)).filter(
    ({ name, stamp }) => name !== ADMINISTRATOR_NAME && proved.has(stamp),
  );
  const accounts = await getStore().inviters.addTo(valid.map(({ metalakeId, userId }) => ({ metalakeId, userId })));
  return valid[0] && { name: valid[0].name, isAdministrator: false, accounts, viaToken: false };
}

/** Who a session stands for now: it loses each user that has since been disabled, deleted or given a new password. */
export async function actorOfProof(proof: Proof): Promise<Actor | undefined> {
  return (await getStore().sessions.isOpen(digest(proof.session))) ? actorOfStamps(proof) : undefined;
}

/** Nothing if the stamps stand for nobody. */
export async function beginSession(stamps: Stamps, seconds: number, how: string): Promise<Proof | undefined> {
  const actor = await actorOfStamps(stamps);
  if (!actor) return undefined;
  const { securityLog, sessions } = getStore();
  const session = randomText(32);
  const expiresAt = new Date(Date.now() + seconds * 1000);
  await securityLog.recordWith(eventsOf(actor, 'SIGNED_IN', how), (tx) =>
    sessions.begin(tx, digest(session), expiresAt),
  );
  return { ...stamps, session };
}

/** Voids every copy of the cookie. */
export async function endSession(proof: Proof): Promise<void> {
  const actor = await actorOfProof(proof);
  const { securityLog, sessions } = getStore();
  const events = actor ? eventsOf(actor, 'SIGNED_OUT', '') : [];
  await securityLog.recordWith(events, (tx) => sessions.end(tx, digest(proof.session)));
}
