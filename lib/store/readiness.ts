import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { remember } from '../model/maps';
import type { Database } from './database';
import { LATE, within } from './deadline';
import { type Head, snapshotAt } from './snapshots';

const warmUps = new WeakMap<Database, Promise<void>>();

async function warmUp(database: Database, heads: readonly Head[]): Promise<void> {
  try {
    for (const head of heads) await snapshotAt(database, head);
  } catch (error) {
    warmUps.delete(database);
    throw error;
  }
}

/**
 * Refuses unless revisions can be read, and every metalake has been loaded once. One that is made later does not
 * count, or it would take all other servers out of service at the same moment.
 */
export async function requireReady(database: Database): Promise<void> {
  const { rows } = await database.lookUp('heads', (pool) => pool.query<Head>('SELECT id, revision FROM metalakes'));
  const warm = remember(warmUps, database, () => warmUp(database, rows));
  if ((await within(LIMITS.databaseSeconds, warm)) === LATE) {
    throw new Refusal('unavailable', 'The server is still loading its metalakes.');
  }
}
