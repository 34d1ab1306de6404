import pMap from 'p-map';

/** With dozens of statements at once, a small Trino runs out of threads. */
const AT_ONCE = 4;

/** Works on a few items at a time. The results are in the items' order, and the first failure stops the rest. */
export const inTurns = <T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, work, { concurrency: AT_ONCE });
