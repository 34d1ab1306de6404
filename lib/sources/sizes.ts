import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { counted, mebibytes } from '../model/values';

/** Refuses files past the limits of one import. It needs only their sizes, so it can be asked before they are read. */
export function checkSizes(sizes: readonly number[]): void {
  const { importFiles, importBytes } = LIMITS;
  const refusal = (message: string): Refusal => new Refusal('invalid', message);
  if (sizes.length === 0) throw refusal('Give at least one file.');
  if (sizes.length > importFiles)
    throw refusal(`An import takes at most ${counted(importFiles, 'file')}, not ${sizes.length}.`);
  if (sizes.reduce((sum, size) => sum + size) > importBytes)
    throw refusal(`The files are larger than ${mebibytes(importBytes)} together, the limit of one import.`);
}
