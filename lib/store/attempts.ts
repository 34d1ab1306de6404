import { Records } from './database';

/** Counts tries in windows of time. All server processes share the counts. */
export class Attempts extends Records {
  /** Counts one more. The first opens a window of `seconds`. */
  async add(key: string, seconds: number): Promise<{ count: number; until: Date }> {
    const { attempt } = this.prisma;
    const now = new Date();
    const until = new Date(now.getTime() + seconds * 1000);
    await attempt.deleteMany({ where: { until: { lte: now } } });
    return attempt.upsert({ where: { key }, create: { key, count: 1, until }, update: { count: { increment: 1 } } });
  }

  async takeBack(keys: string[]): Promise<void> {
    const where = { key: { in: keys }, count: { gt: 0 } };
    await this.prisma.attempt.updateMany({ where, data: { count: { decrement: 1 } } });
    // The end of a window that only successes opened would tell when someone signed in.
    await this.prisma.attempt.deleteMany({ where: { ...where, count: 0 } });
  }

  /** Ends the windows of all keys that begin so. */
  async forget(prefix: string): Promise<void> {
    await this.prisma.attempt.deleteMany({ where: { key: { startsWith: prefix } } });
  }
}
