import { setImmediate } from 'node:timers/promises';

/** Lets callers share a look-up, but only one that begins after they ask: an earlier one could miss a write. */
export class LookUps {
  private readonly waiting = new Map<string, Promise<unknown>>();

  /** `key` must stand for all that the result depends on. Those who ask in one turn of the event loop share it. */
  share<T>(key: string, lookUp: () => Promise<T>): Promise<T> {
    let result = this.waiting.get(key) as Promise<T> | undefined;
    if (result) return result;
    result = setImmediate().then(() => {
      this.waiting.delete(key);
      return lookUp();
    });
    this.waiting.set(key, result);
    return result;
  }
}
