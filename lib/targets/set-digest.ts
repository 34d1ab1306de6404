import { createHash } from 'node:crypto';
import type { UserSet } from '../engine';

const LANES = 4;

/**
 * Digests sets by their members' names, however those are numbered: it sums 128 bits of each name's hash. Spelling out
 * every distinct audience of a large catalog would take seconds.
 */
export function setDigester(names: readonly string[]): (set: UserSet) => string {
  const hashes = new Int32Array(names.length * LANES);
  names.forEach((name, number) => {
    const hash = createHash('sha256').update(name).digest();
    for (let lane = 0; lane < LANES; lane++) hashes[number * LANES + lane] = hash.readInt32LE(lane * 4);
  });
  return (set) => {
    const hex = set.toString(16);
    const bytes = Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, 'hex').reverse();
    const sums = new Int32Array(LANES);
    for (let at = 0; at < bytes.length; at++) {
      for (let bits = bytes[at]!; bits !== 0; bits &= bits - 1) {
        const start = (at * 8 + 31 - Math.clz32(bits & -bits)) * LANES;
        for (let lane = 0; lane < LANES; lane++) sums[lane]! += hashes[start + lane]!;
      }
    }
    return sums.join();
  };
}
