/** Origins as a state holds them. */
import type { Assignment, Collection, DataObject, Group, Id, Origin, Policy, User } from '../state';
import { isEqual } from '../values';
import {
  attributeItem,
  BY_HAND,
  bySource,
  claim,
  type Claims,
  commentItem,
  idsAmong,
  type Item,
  ITSELF,
  keyOf,
} from './item';

/** A thing whose parts a source can give. */
export type Holder = DataObject | Collection | User | Group | Policy;

export function* tagItems(assignments: readonly Assignment[], column?: string): Generator<Item<Id>> {
  for (const { tag, values } of assignments) {
    yield { list: 'tags', ref: tag, column, isCovered: values.length > 0 };
    for (const detail of values) yield { list: 'tags', ref: tag, detail, column };
  }
}

export const LINKS = ['in', 'users', 'groups', 'roles'] as const;

export function* itemsOf(holder: Holder): Generator<Item<Id>> {
  if ('bindings' in holder) return yield ITSELF;
  if ('fullName' in holder) yield ITSELF;
  const parts: Partial<Omit<DataObject, 'type'> & Group> = holder;
  if (parts.comment !== undefined) yield commentItem(parts.comment);
  yield* tagItems(parts.tags ?? []);
  for (const { kind, id, type } of parts.owners ?? []) yield { list: 'owners', kind, ref: id, detail: type };
  for (const list of LINKS) for (const ref of parts[list] ?? []) yield { list, ref };
  for (const { name, values } of parts.attributes ?? []) for (const value of values) yield attributeItem(name, value);
  for (const { object } of parts.reads ?? []) yield { list: 'reads', ref: object };
  for (const { name, comment, tags } of parts.columns ?? []) {
    yield { list: 'columns', ref: name };
    if (comment !== undefined) yield commentItem(comment, name);
    if (tags.length > 0) yield* tagItems(tags, name);
  }
}

export function claimsOf(origins: readonly Origin[] = []): Map<string, readonly string[]> {
  const claims = new Map<string, readonly string[]>();
  for (const { source, gives } of origins) for (const key of gives) claim(claims, key, source);
  return claims;
}

/** The holder with these origins in the place of its own; itself if they are the same. `spell` gives an item as `claims` has it. */
export function withClaims<T extends Holder>(
  holder: T,
  claims: Claims,
  spell = (item: Item<Id>): Item<unknown> => item,
): T {
  const items = [...itemsOf(holder), ...idsAmong(claims)];
  const origins = bySource(items, (item) => claims.get(keyOf(spell(item)))).map(([source, items]) => ({
    source,
    gives: items.map(keyOf).sort(),
  }));
  const { origins: own = [], ...rest } = holder;
  if (isEqual(own, origins)) return holder;
  return (origins.length > 0 ? { ...rest, origins } : rest) as T;
}

/** The edited thing without the origins of what it lost, and with a person among the sources of `byHand`. */
export function withPrunedOrigins<T extends Holder>(holder: T, byHand: readonly Item<Id>[] = []): T {
  if (!holder.origins) return holder;
  const claims = claimsOf(holder.origins);
  for (const item of byHand) claim(claims, keyOf(item), BY_HAND);
  return withClaims(holder, claims);
}

/** `renamed` is `object` with another name for one column. Whoever gave that column, its tags or its comment still does. */
export function withColumnRenamed(object: DataObject, renamed: DataObject, from: string, to: string): DataObject {
  if (!object.origins) return renamed;
  const comment = renamed.columns.find(({ name }) => name === to)?.comment;
  const formerly = (item: Item<Id>): Item<Id> => {
    if (item.list === 'columns' && item.ref === to) return { ...item, ref: from };
    if (comment !== undefined && item.ref === commentItem(comment, to).ref) return commentItem(comment, from);
    return item.column === to ? { ...item, column: from } : item;
  };
  return withClaims(renamed, claimsOf(object.origins), formerly);
}
