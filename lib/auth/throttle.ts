import { LIMITS } from '../model/limits';

interface Attempts {
  count: number;
  readonly until: number;
}

/** Allows each name a number of tries in a window of time. */
export class Throttle {
  /** Oldest first. */
  private readonly attempts = new Map<string, Attempts>();

  /** A try counts from its start, so that many at once get no further than many in a row. */
  admit(name: string, now: number): boolean {
    for (const [key, { until }] of this.attempts) {
      if (until > now) break;
      this.attempts.delete(key);
    }
    const attempts = this.attempts.get(name) ?? { count: 0, until: now + LIMITS.signInWindowSeconds * 1000 };
    this.attempts.set(name, attempts);
    if (attempts.count >= LIMITS.signInFailures) return false;
    attempts.count++;
    return true;
  }

  /** Takes back one try, which succeeded. Others' failures under that name still count. */
  forgive(name: string): void {
    const attempts = this.attempts.get(name);
    if (attempts) attempts.count--;
  }
}
