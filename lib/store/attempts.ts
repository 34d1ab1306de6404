import type { Database } from './database';

/** Counts tries in windows of time. All server processes share the counts. */
export class Attempts {
  constructor(private readonly database: Database) {}

  /** Counts one more. The first opens a window of `seconds`. */
  add(key: string, seconds: number): Promise<{ count: number; until: Date }> {
    const now = new Date();
    const until = new Date(now.getTime() + seconds * 1000);
    return this.database.use(async ({ attempt }) => {
      await attempt.deleteMany({ where: { until: { lte: now } } });
      return attempt.upsert({ where: { key }, create: { key, count: 1, until }, update: { count: { increment: 1 } } });
    });
  }

  async takeBack(keys: string[]): Promise<void> {
    const where = { key: { in: keys }, count: { gt: 0 } };
    await this.database.use(async ({ attempt }) => {
      await attempt.updateMany({ where, data: { count: { decrement: 1 } } });
      // The end of a window that only successes opened would tell when someone signed in.
      await attempt.deleteMany({ where: { ...where, count: 0 } });
    });
  }

  /** Ends the windows of all keys that begin so. */
  async forget(prefix: string): Promise<void> {
    await this.database.use(({ attempt }) => attempt.deleteMany({ where: { key: { startsWith: prefix } } }));
  }
}
