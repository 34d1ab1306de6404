import { fingerprint } from '../fingerprint';
import { remember } from '../maps';

/** The source name of an item that a person gave. */
export const BY_HAND = '';

/** One part of a thing that a source can give. In a state it refers to others by id, in a definition by name. */
export interface Item<Ref = string> {
  readonly list:
    | 'itself'
    | 'ids'
    | 'comments'
    | 'columns'
    | 'reads'
    | 'tags'
    | 'owners'
    | 'in'
    | 'users'
    | 'groups'
    | 'roles'
    | 'attributes';
  /** The tag, attribute, owner, collection, member or role; or a column's name, the full name of a view's source, an id, or a comment's fingerprint. */
  readonly ref: Ref | string;
  /** A tag's or an attribute's value, or an owner's type. */
  readonly detail?: string;
  /** The column that a tag is on. */
  readonly column?: string;
  /** The kind of an owner. */
  readonly kind?: 'user' | 'group';
  /** A tag without a value, where it also has values. It does not show, and counts only if someone gives it. */
  readonly isCovered?: boolean;
}

export const ITSELF: Item<never> = { list: 'itself', ref: '' };

export const attributeItem = (name: string, value: string): Item<never> => ({
  list: 'attributes',
  ref: name,
  detail: value,
});

export const commentItem = (comment: string, column?: string): Item<never> => ({
  list: 'comments',
  ref: fingerprint({ comment, column }),
});

/** Thousands of users have the same few hundred values, so they share each value's key. */
const valueKeys = new Map<unknown, Map<string, string>>();
const MOST_VALUE_KEYS = 50_000;
let valueKeyCount = 0;

/** The database holds these keys, so their form must stay. */
export function keyOf({ list, ref, detail, column, kind }: Item<unknown>): string {
  if (detail === undefined && column === undefined) return `${list} ${ref}`;
  const isValue = list === 'attributes' && detail !== undefined;
  const known = isValue ? valueKeys.get(ref)?.get(detail) : undefined;
  if (known !== undefined) return known;
  const key = JSON.stringify([kind ?? list, ref, detail ?? null, column ?? null]);
  if (!isValue) return key;
  if (++valueKeyCount % MOST_VALUE_KEYS === 0) valueKeys.clear();
  remember(valueKeys, ref, () => new Map()).set(detail, key);
  return key;
}

/** The sources of each item, by the item's key. */
export type Claims = ReadonlyMap<string, readonly string[]>;

export const isIdKey = (key: string): boolean => key.startsWith('ids ');

/** What sources call the thing, such as DataHub's urn. These items are nowhere but in its origins. */
export const idsAmong = (claims: Claims): Item<never>[] =>
  [...claims.keys()].filter(isIdKey).map((key) => ({ list: 'ids', ref: key.slice(4) }));

const A_PERSON = [BY_HAND];

/** An item that no source claims was given by a person. */
export const sourceNamesOf = (item: Item<unknown>, claims: Claims): readonly string[] =>
  claims.get(keyOf(item)) ?? (item.isCovered ? [] : A_PERSON);

export function claim(claims: Map<string, readonly string[]>, key: string, sourceName: string): void {
  const sourceNames = claims.get(key) ?? [];
  if (!sourceNames.includes(sourceName)) claims.set(key, [...sourceNames, sourceName]);
}

/** The items of each source, in the order of the sources' names. An item that only a person gave is left out. */
export function bySource<T extends Item<unknown>>(
  items: Iterable<T>,
  sourceNames: (item: T) => readonly string[] | undefined,
): [sourceName: string, items: T[]][] {
  const lists = new Map<string, T[]>();
  for (const item of items) {
    const all = sourceNames(item) ?? [];
    if (all.length === 1 && all[0] === BY_HAND && !item.isCovered) continue;
    for (const sourceName of all) if (!lists.get(sourceName)?.push(item)) lists.set(sourceName, [item]);
  }
  return [...lists].sort(([a], [b]) => (a < b ? -1 : 1));
}
