/** Origins as a bundle spells them. */
import type { ColumnDef, OriginDef, OwnerDef, ViewSourceDef } from '../definitions';
import { append } from '../maps';
import { normalize } from '../names';
import { type Id, nameOf, type State } from '../state';
import { OWNER } from '../vocabulary';
import { claimsOf, type Holder, itemsOf, LINKS } from './in-state';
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

type Lists = Pick<OriginDef, 'tags' | 'owners' | 'attributes' | (typeof LINKS)[number]>;

/** The definition of a `Holder`, as far as origins go. */
export interface HolderDef extends Lists {
  readonly fullName?: string;
  readonly policyType?: string;
  readonly comment?: string;
  readonly columns?: ColumnDef[];
  readonly reads?: ViewSourceDef[];
  readonly origins?: OriginDef[];
}

function tagItem(text: string, column?: string): Item {
  const split = text.indexOf('=');
  return split < 0
    ? { list: 'tags', ref: text, column }
    : { list: 'tags', ref: text.slice(0, split), detail: text.slice(split + 1), column };
}

export const tagTextOf = ({ ref, detail }: Item): string => (detail === undefined ? ref : `${ref}=${detail}`);
export const ownerDefOf = ({ kind = 'user', ref, detail }: Item): OwnerDef => ({ [kind]: ref, type: detail });

/** The `attributes` of a definition that has these values. */
export function attributesDefOf(items: readonly Item[]): Record<string, string[]> | undefined {
  const values = new Map<string, string[]>();
  for (const { list, ref, detail = '' } of items) if (list === 'attributes') append(values, ref, detail);
  return values.size > 0 ? Object.fromEntries(values) : undefined;
}

function* tagItems(texts: readonly string[] = [], column?: string): Generator<Item> {
  const items = texts.map((text) => tagItem(text, column));
  const valued = new Set(items.flatMap(({ ref, detail }) => (detail === undefined ? [] : ref)));
  for (const ref of valued) yield { list: 'tags', ref, column, isCovered: true };
  yield* items.filter(({ ref, detail }) => detail !== undefined || !valued.has(ref));
}

function* linkItems(lists: Lists): Generator<Item> {
  for (const { user, group = '', type = OWNER } of lists.owners ?? [])
    yield { list: 'owners', kind: user === undefined ? 'group' : 'user', ref: user ?? group, detail: type };
  for (const list of LINKS) for (const ref of lists[list] ?? []) yield { list, ref };
  for (const [name, values] of Object.entries(lists.attributes ?? {}))
    for (const value of [values].flat()) yield attributeItem(normalize(name), normalize(value));
}

/** As `itemsOf`, by names. */
export function* itemsIn(def: HolderDef): Generator<Item> {
  if (def.policyType !== undefined) return yield ITSELF;
  if (def.fullName !== undefined) yield ITSELF;
  if (def.comment !== undefined) yield commentItem(def.comment);
  yield* tagItems(def.tags);
  yield* linkItems(def);
  for (const { object } of def.reads ?? []) yield { list: 'reads', ref: object };
  for (const { name, comment, tags } of def.columns ?? []) {
    yield { list: 'columns', ref: name };
    if (comment !== undefined) yield commentItem(comment, name);
    if (tags) yield* tagItems(tags, name);
  }
}

export function claimsIn(origins: readonly OriginDef[] = []): Map<string, readonly string[]> {
  const claims = new Map<string, readonly string[]>();
  for (const origin of origins) {
    const add = (item: Item): void => claim(claims, keyOf(item), origin.source ?? BY_HAND);
    if (origin.itself) add(ITSELF);
    for (const list of ['ids', 'comments', 'columns', 'reads'] as const)
      for (const ref of origin[list] ?? []) add({ list, ref });
    for (const text of origin.tags ?? []) add(tagItem(text));
    for (const { name, tags = [] } of origin.columnTags ?? []) for (const text of tags) add(tagItem(text, name));
    for (const item of linkItems(origin)) add(item);
  }
  return claims;
}

function originDef(sourceName: string, items: readonly Item[]): OriginDef {
  const def: OriginDef = sourceName === BY_HAND ? { byHand: true } : { source: sourceName };
  for (const item of items) {
    const { list, ref, column } = item;
    if (list === 'attributes') continue;
    if (list === 'itself') def.itself = true;
    else if (list === 'owners') (def.owners ??= []).push(ownerDefOf(item));
    else if (list !== 'tags') (def[list] ??= []).push(ref);
    else if (column === undefined) (def.tags ??= []).push(tagTextOf(item));
    // The tags of one column come together.
    else if (def.columnTags?.at(-1)?.name === column) def.columnTags.at(-1)?.tags?.push(tagTextOf(item));
    else (def.columnTags ??= []).push({ name: column, tags: [tagTextOf(item)] });
  }
  const attributes = attributesDefOf(items);
  return attributes ? { ...def, attributes } : def;
}

const originDefs = (given: readonly [string, Item[]][]): OriginDef[] | undefined =>
  given.length > 0 ? given.map(([sourceName, items]) => originDef(sourceName, items)) : undefined;

/** The `origins` of a definition whose items have these sources. */
export const originsFor = (def: HolderDef, claims: Claims): OriginDef[] | undefined =>
  originDefs(bySource([...itemsIn(def), ...idsAmong(claims)], (item) => claims.get(keyOf(item))));

export function byName(state: State, item: Item<Id>): Item {
  const { list, kind, ref } = item;
  if (typeof ref === 'string') return item as Item<never>;
  const registry = list === 'owners' ? (`${kind ?? 'user'}s` as const) : list === 'in' ? 'collections' : list;
  return { ...item, ref: nameOf(state[registry as 'users'], ref) };
}

export function describeOrigins(state: State, holder: Holder): OriginDef[] | undefined {
  if (!holder.origins) return undefined;
  const claims = claimsOf(holder.origins);
  const given = bySource([...itemsOf(holder), ...idsAmong(claims)], (item) => claims.get(keyOf(item)));
  return originDefs(given.map(([sourceName, items]) => [sourceName, items.map((item) => byName(state, item))]));
}
