import { getHeapStatistics } from 'node:v8';

/** The refusal of work that outgrew a heap of `heapBytes`. It suggests a heap about four times as large. */
export function outOfMemory(heapBytes = getHeapStatistics().heap_size_limit): string {
  const mebibytes = 2 ** Math.round(Math.log2((4 * heapBytes) / 2 ** 20));
  return `This is too large for the memory that Tagwarden has. Make it smaller, or start Tagwarden with more, as with NODE_OPTIONS=--max-old-space-size=${mebibytes}.`;
}
