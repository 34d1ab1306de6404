/**
 * A value that the server sets before Next starts. Next's bundles each have their own modules, but share `globalThis`.
 * `missing` is the sentence to throw if it is read before it is set.
 */
export function processWide<T>(name: string, missing: string): [get: () => T, set: (value: T) => void] {
  const shared = globalThis as unknown as Record<string, T | undefined>;
  function get(): T {
    if (shared[name]) return shared[name];
    throw new Error(`${missing} Start the console with \`npm start\` or \`npm run dev\`.`);
  }
  return [get, (value) => void (shared[name] = value)];
}
