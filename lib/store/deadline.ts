const TICK_MS = 100;

export const LATE = Symbol('late');

/**
 * The result of `work`, or `LATE`. It counts ticks, not time: while this process is busy it cannot read a reply, and
 * that must not pass for silence.
 */
export function within<T>(seconds: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    let ticks = (seconds * 1000) / TICK_MS;
    const timer = setInterval(() => {
      if (--ticks > 0) return;
      clearInterval(timer);
      resolve(LATE);
    }, TICK_MS);
    work.finally(() => clearInterval(timer)).then(resolve, reject);
  });
}
