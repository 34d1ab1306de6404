export type Mapping = Record<string, unknown>;

/** A process's environment variables. */
export type Environment = Readonly<Record<string, string | undefined>>;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];

export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** Without the keys whose value is undefined, so that equal things look equal. */
export function compact<T extends object>(value: T): T {
  const kept: Partial<T> = {};
  for (const key in value) if (value[key] !== undefined) kept[key] = value[key];
  return kept as T;
}

/** Deep equality of plain data. A key that holds undefined counts as absent; a Map is equal only to itself. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!isEqual(a[at], b[at])) return false;
    return true;
  }
  if (!isMapping(a) || !isMapping(b) || a instanceof Map) return false;
  for (const key in a) if (!isEqual(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

export function countIn(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** As much of a text as belongs in a message. */
export const abridged = (text: string): string => (text.length > 200 ? `${text.slice(0, 200)}…` : text);

/** A value as a message quotes it. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(abridged(value));
  if (Array.isArray(value)) return 'a list';
  return isMapping(value) ? 'a mapping' : value === undefined ? 'nothing' : String(value);
}

/** With commas between thousands. A grid prints hundreds of small numbers, which are spared the slow formatter. */
export const numberText = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : value.toLocaleString('en');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${numberText(count)} ${count === 1 ? one : many}`;

export const countedPeople = (count: number): string => counted(count, 'person', 'people');

export const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

/** `a, b and 3 more`. */
export function listed(items: readonly string[], most = 10): string {
  const more = items.length - most;
  return items.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** As in "a, b and c". */
export const allInWords = (items: readonly string[], word: 'and' | 'or' = 'and'): string =>
  [items.slice(0, -1).join(', '), ...items.slice(-1)].filter(Boolean).join(` ${word} `);

/** As `allInWords`, but of more than five, four are named and the rest counted. */
export const inWords = (items: readonly string[]): string => (items.length > 5 ? listed(items, 4) : allInWords(items));

/** The patch that turns one definition into another: what is gone is cleared. */
export const patchFor = (old: object, next: object): object => ({
  ...Object.fromEntries(Object.keys(old).map((key) => [key, null])),
  ...next,
});

/** Read-only at every depth. */
export type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;
