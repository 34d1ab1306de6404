import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { counted, mebibytes } from '../model/values';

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
