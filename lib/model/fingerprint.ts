import { isEqual, isMapping } from './values';

/** The same text for equal definitions. Order counts only in columns and in a custom policy's content. */
function canonical(value: unknown, ordered: boolean): string {
  if (Array.isArray(value)) {
    const items = value.map((item) => canonical(item, ordered));
    return `[${(ordered ? items : items.sort()).join()}]`;
  }
  if (!isMapping(value)) return JSON.stringify(value);
  const keepsOrder = (key: string): boolean =>
    key === 'columns' || (key === 'content' && value.policyType === 'custom');
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key], ordered || keepsOrder(key))}`)
    .join()}}`;
}

/** What `fingerprint` would tell, without hashing. */
export const isSameDefinition = (a: unknown, b: unknown): boolean =>
  isEqual(a, b) || canonical(a, false) === canonical(b, false);

/** A short hash (64-bit FNV-1a) that tells whether a description has changed. It is not proof against forgery. */
export function fingerprint(def: object): string {
  const bytes = new TextEncoder().encode(canonical(def, false));
  // In two halves, as a bigint for each byte takes seconds on a large bundle. The prime is 2⁴⁰ + 0x1b3.
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (let at = 0; at < bytes.length; at++) {
    const mixed = (low ^ (bytes[at] ?? 0)) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return ((BigInt(high) << 32n) | BigInt(low)).toString(36);
}
