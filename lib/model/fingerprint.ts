import { isMapping } from './values';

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

/** A short hash (64-bit FNV-1a) that tells whether a description has changed. It is not proof against forgery. */
export function fingerprint(def: object): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(canonical(def, false))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
