import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { Refusal } from '../model/faults';

/** V8 lets a heap grow to four times what is in use before it collects the garbage. Twice costs little more time. */
export const limitHeapGrowth = (): void => setFlagsFromString('--heap-growing-percent=100');

/** The refusal of work that outgrew the heap. It suggests a heap about four times as large. */
export function outOfMemory(): string {
  const mebibytes = 2 ** Math.round(Math.log2((4 * getHeapStatistics().heap_size_limit) / 2 ** 20));
  return `This is too large for the memory that Tagwarden has. Make it smaller, or start Tagwarden with more, as with NODE_OPTIONS=--max-old-space-size=${mebibytes}.`;
}

/** For `work` that was lost together with other work, so that it is not known which was too large. */
export function sharedBlame(work: string, outcome = ''): Refusal {
  const cause = `The server ran out of memory on ${work}, or on other work that was under way.`;
  return new Refusal('unavailable', `${cause}${outcome && ` ${outcome}`} If it happens again: ${outOfMemory()}`);
}
