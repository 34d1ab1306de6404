import { existsSync } from 'node:fs';
import { Refusal } from '../../model/faults';
import type { Database } from '../database';
import { databaseIn, type Location, placeOf } from '../location';
import { openDatabase } from '../open';
import { SecurityLog } from '../security-log';
import { KEY_CHECK } from '.';
import { hashKeyContext } from './sealed';

/** Opens a store, but makes no new one in a misspelt folder. */
export async function openStored(location: Location): Promise<Database> {
  if ('url' in location || existsSync(databaseIn(location.folder))) return openDatabase(location);
  throw new Refusal('missing', `There is no store in ${placeOf(location)}.`);
}

/**
 * Gives up a lost key, and makes this process's key the store's. Gives the metalakes whose key for `HASH` it could not
 * open, which get a new one at their next rollout. Passwords stay as they are until they are entered again.
 */
export async function resetKey(database: Database): Promise<string[]> {
  const { keyring } = database.keys;
  const names: string[] = [];
  await new SecurityLog(database).recording(async (tx) => {
    const metalakes = await tx.metalake.findMany({ orderBy: { name: 'asc' } });
    const lost = metalakes.filter(
      ({ id, sealedHashKey }) => sealedHashKey && keyring.open(hashKeyContext(id), sealedHashKey) === undefined,
    );
    const ids = lost.map(({ id }) => id);
    await tx.metalake.updateMany({ where: { id: { in: ids } }, data: { sealedHashKey: null } });
    // Running servers then look at these targets again.
    await tx.target.updateMany({ where: { metalakeId: { in: ids } }, data: { version: { increment: 1 } } });
    await tx.setting.updateMany({ where: { name: KEY_CHECK }, data: { value: keyring.seal(KEY_CHECK, '') } });
    names.push(...lost.map(({ name }) => name));
    return ids.map((metalakeId) => ({ kind: 'HASH_KEY_RESET', metalakeId, detail: 'By `tagwarden reset-key`' }));
  });
  return names;
}
