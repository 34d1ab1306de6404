import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { counted, mebibytes } from '../model/values';
import type { Inventory } from './inventory';

/** Refuses files past the limits of one import. It needs only their sizes, so it can be asked before they are read. */
export function checkSizes(sizes: readonly number[]): void {
  if (sizes.length === 0) throw new Refusal('invalid', 'Give at least one file.');
  if (sizes.length > LIMITS.importFiles)
    throw new Refusal(
      'invalid',
      `An import takes at most ${counted(LIMITS.importFiles, 'file')}, not ${sizes.length}.`,
    );
  if (sizes.reduce((sum, size) => sum + size) > LIMITS.importBytes)
    throw new Refusal(
      'invalid',
      `The files are larger than ${mebibytes(LIMITS.importBytes)} together, the limit of one import.`,
    );
}

/** The bytes of memory that it takes to sync these, and to write out the result. See lib/model/memory.ts. */
export function syncCost(inventories: readonly Inventory[]): number {
  let bytes = 0;
  for (const { objects, users, groups } of inventories) {
    bytes += 3000 * objects.size + 1500 * (users.size + groups.size);
    for (const group of groups.values()) bytes += 300 * (group.users.length + group.groups.length);
    for (const object of objects.values()) {
      bytes += 300 * (object.tags.length + object.owners.length);
      for (const { tags } of object.columns.values()) bytes += tags.length > 0 ? 1500 + 300 * tags.length : 500;
    }
  }
  return bytes;
}
