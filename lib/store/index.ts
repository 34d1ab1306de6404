import { remember } from '../model/maps';
import { type Database, sharedDatabase } from './database';
import { Store } from './store';

export {
  ADMINISTRATOR,
  ADMINISTRATOR_NAME,
  requireAdministrator,
  requireSession,
  rightsIn,
  type Account,
  type Actor,
} from './actor';
export type { Snapshot } from './database';
export type { Evaluated } from './expressions';
export { requireRevision, type Provenance } from './log';
export { HASH_KEY_LOCKED, type SealedLogin, shownLogin } from './secrets';
export type { Basis, InForce, KeptDrift, Progress, StoredTarget, TargetSettings } from './targets';
export type { Changes, MetalakeSummary, Preview, Rehearsal, Store } from './store';

const stores = new WeakMap<Database, Store>();

/** The store on the database that this server opened. */
export function getStore(): Store {
  const database = sharedDatabase();
  return remember(stores, database, () => new Store(database));
}
