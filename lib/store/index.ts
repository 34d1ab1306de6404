import { sharedDatabase } from './database';
import { Store } from './store';

export {
  ADMINISTRATOR,
  ADMINISTRATOR_NAME,
  callerOf,
  requireAdministrator,
  requireSession,
  rightsIn,
  type Account,
  type Actor,
} from './actor';
export { basisOf } from './bundles';
export type { Snapshot } from './database';
export { requireRevision, type Provenance } from './log';
export { HASH_KEY_LOCKED, shownLogin, type SealedLogin } from './secrets';
export type { Basis, InForce, Progress, StoredTarget, TargetSettings } from './targets';
export type { MetalakeSummary, Preview, Store } from './store';

/** The store on the database that this server opened. */
export async function getStore(): Promise<Store> {
  return new Store(sharedDatabase());
}
export type { Approval, NewRequest } from './proposals';
