/** Finds a process's keys, and brings a store under them. No key is ever in the database. */
import type { ClientBase, Pool } from 'pg';
import { Refusal } from '../../model/faults';
import type { Environment } from '../../model/values';
import { keyFileOf, type Location } from '../location';
import { generateSecret, newSecret, SET_A_SECRET, secretsIn } from './key-file';
import { Keyring } from './keyring';
import { reseal, type Resealed } from './sealed';

export interface KeyStatus extends Resealed {
  /** Where the key that seals is kept, unless a variable gives it. */
  readonly file?: string;
  /** The database held its own keys until this moment. */
  readonly hasMoved: boolean;
  /** An earlier server on this database had another key. */
  readonly isForeign: boolean;
}

export interface Keys {
  readonly keyring: Keyring;
  readonly status: KeyStatus;
}

/** The settings in which stores up to migration 0014 kept their generated keys. */
const STORED_KEYS = ['encryptionSecret', 'sessionSecret'];

/** The setting that holds an empty text, sealed by the first server, by which the next can tell that its key differs. */
export const KEY_CHECK = 'keyCheck';

async function keyringFor(location: Location, env: Environment, stored?: string): Promise<[Keyring, string?]> {
  const file = keyFileOf(location);
  const given = [env.TAGWARDEN_ENCRYPTION_SECRET, env.NEXTAUTH_SECRET].flatMap((secret) => secret || []);
  if (given.length === 0 && 'url' in location && env.TAGWARDEN_EPHEMERAL) {
    const cause = 'A generated key would be lost with this container, while the database outlives it';
    throw new Refusal('invalid', `${cause}. Give every server the same key: ${SET_A_SECRET}.`);
  }
  const [first, ...others] = [...given, ...(file ? await secretsIn(file) : [])];
  const sealing = first ?? (file ? await generateSecret(file) : newSecret());
  return [new Keyring([sealing, ...others, ...(stored ? [stored] : [])]), given.length === 0 ? file : undefined];
}

export async function holdsKeys(client: ClientBase): Promise<boolean> {
  return Boolean((await client.query('SELECT FROM settings WHERE name = ANY($1)', [STORED_KEYS])).rowCount);
}

/** Unlike DELETE, TRUNCATE leaves no dead row from which a copy of the database's files would give the keys. */
async function dropStoredKeys(client: ClientBase): Promise<void> {
  await client.query('LOCK settings');
  const { rows } = await client.query('SELECT name, value FROM settings WHERE name <> ALL($1)', [STORED_KEYS]);
  await client.query('TRUNCATE settings');
  for (const { name, value } of rows) await client.query('INSERT INTO settings VALUES ($1, $2)', [name, value]);
}

/**
 * Seals all that it can open under this process's key, and drops the keys that the database holds. The caller holds
 * the lock of migrations. A generated key is on the disk before the transaction ends, so a crash at any point leaves
 * either the old store or the new one with its key.
 */
export async function adoptKeys(client: ClientBase, location: Location, env: Environment): Promise<Keys> {
  const { rows } = await client.query<{ name: string; value: string }>('SELECT name, value FROM settings');
  const settings = new Map(rows.map(({ name, value }) => [name, value]));
  const [keyring, file] = await keyringFor(location, env, settings.get('encryptionSecret'));
  const resealed = await reseal(client, keyring);
  const hasMoved = await holdsKeys(client);
  if (hasMoved) await dropStoredKeys(client);
  const check = settings.get(KEY_CHECK);
  const isForeign = check !== undefined && keyring.open(KEY_CHECK, check) === undefined;
  return { keyring, status: { ...resealed, file, hasMoved, isForeign } };
}

/** Records the key of a server that may share its database with others. */
export async function noteKey(client: ClientBase, { keyring, status }: Keys): Promise<void> {
  if (status.isForeign) return;
  const upsert = 'INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2';
  await client.query(upsert, [KEY_CHECK, keyring.seal(KEY_CHECK, '')]);
}

/** The next server to start then sets the key that others are compared with. */
export async function forgetKey(client: ClientBase): Promise<void> {
  await client.query('DELETE FROM settings WHERE name = $1', [KEY_CHECK]);
}

/** Removes the embedded database's write-ahead log, which has a copy of the keys that it held. */
export async function discardLog(pool: Pool): Promise<void> {
  for (const statement of ['SET wal_recycle = off', 'SELECT pg_switch_wal()', 'CHECKPOINT', 'RESET wal_recycle'])
    await pool.query(statement);
}
