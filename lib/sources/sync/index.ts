import { Refusal } from '../../model/faults';
import type { State } from '../../model/state';
import type { Inventory } from '../inventory';
import type { SyncOptions, SyncResult } from './result';

/** The changes that make `state` say what these sources say, and no longer what they said before. */
export function sync(_state: State, _inventories: readonly Inventory[], _options: SyncOptions = {}): SyncResult {
  throw new Refusal('invalid', 'Imports are not available yet.');
}
