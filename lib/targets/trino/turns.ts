/** With dozens of statements at once, a small Trino runs out of threads. */
const AT_ONCE = 4;

/** Works on a few items at a time. The results are in the items' order, and the first failure stops the rest. */
export async function inTurns<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  let hasFailed = false;
  async function take(): Promise<void> {
    for (const [at, item] of queue) {
      if (hasFailed) return;
      results[at] = await work(item).catch((error) => {
        hasFailed = true;
        throw error;
      });
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, take));
  return results;
}
