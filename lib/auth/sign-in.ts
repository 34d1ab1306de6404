import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { normalize } from '../model/names';
import { ADMINISTRATOR, ADMINISTRATOR_NAME, getStore, type Account, type Actor } from '../store';
import type { StoredPassword } from '../store/credentials';
import { digest, verifyPassword } from './hash';
import { signInSetup } from './setup';

/** What a session remembers. A stamp is a digest of the password's hash, so a new password voids it. */
export type Proof =
  { readonly administratorStamp: string } | { readonly accounts: readonly (Account & { readonly stamp: string })[] };

const stampOf = ({ hash, generation }: StoredPassword): string => digest(`${generation} ${hash}`);

async function prove(name: string, password: string): Promise<Proof | undefined> {
  const { credentials } = await getStore();
  if (name === ADMINISTRATOR_NAME) {
    const hash = await credentials.setting('administratorPassword');
    return (await verifyPassword(password, hash)) && hash ? { administratorStamp: digest(hash) } : undefined;
  }
  const candidates = await credentials.passwords(name);
  if (candidates.length === 0) await verifyPassword(password, undefined);
  const accounts = [];
  for (const candidate of candidates) {
    const { metalakeId, userId, hash } = candidate;
    if (await verifyPassword(password, hash)) accounts.push({ metalakeId, userId, stamp: stampOf(candidate) });
  }
  return accounts.length > 0 ? { accounts } : undefined;
}

/** Nothing for a wrong name or password. A Refusal after too many of those. */
export async function checkPassword(username: string, password: string): Promise<Proof | undefined> {
  const name = normalize(username);
  const { throttle } = signInSetup();
  if (!throttle.admit(digest(name), Date.now())) {
    const wait = `Wait ${LIMITS.signInWindowSeconds} seconds and try again.`;
    throw new Refusal('forbidden', `Too many failed sign-ins under this name. ${wait}`);
  }
  const proof = await prove(name, password);
  if (proof) throttle.forgive(digest(name));
  return proof;
}

/** Who a session stands for now: it loses each user that has since been disabled, deleted or given a new password. */
export async function actorOfProof(proof: Proof): Promise<Actor | undefined> {
  const { credentials } = await getStore();
  if ('administratorStamp' in proof) {
    const hash = await credentials.setting('administratorPassword');
    return hash && digest(hash) === proof.administratorStamp ? ADMINISTRATOR : undefined;
  }
  const stamps = new Set(proof.accounts.map(({ stamp }) => stamp));
  const valid = (await credentials.passwords(proof.accounts)).filter(
    (stored) => stored.name !== ADMINISTRATOR_NAME && stamps.has(stampOf(stored)),
  );
  const accounts = valid.map(({ metalakeId, userId }) => ({ metalakeId, userId }));
  return valid[0] && { name: valid[0].name, isAdministrator: false, accounts, viaToken: false };
}
