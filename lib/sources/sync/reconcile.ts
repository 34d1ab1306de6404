/** The three-way rule of a sync, for a thing of any kind: an item stays for as long as anyone gives it. */
import { needsValue } from '../../changes/resolve/tags';
import { isSame } from '../../changes/undo/merge';
import type { ColumnDef } from '../../model/definitions';
import { fingerprint } from '../../model/fingerprint';
import { append } from '../../model/maps';
import {
  attributesDefOf,
  claim,
  claimsIn,
  commentItem,
  sourceNamesOf,
  type HolderDef,
  type Item,
  idsAmong,
  itemsIn,
  keyOf,
  LINKS,
  originsFor,
  ownerDefOf,
  tagTextOf,
} from '../../model/origins';
import { compact, distinct, type Mapping, quote } from '../../model/values';
import type { ItemHolder } from './kept/holds';
import type { SyncContext } from './context';
import type { DesiredState } from './desired-state';

/** An object or column is not taken back like the rest: it is listed, and dropped on request. */
const isStructure = ({ list }: Item): boolean => list === 'itself' || list === 'columns';

class ItemSources {
  readonly items = new Map<string, Item>();
  readonly sourceNames = new Map<string, readonly string[]>();
  /** The items that were visible before the import, by their keys. */
  readonly shown = new Map<string, Item>();

  constructor(
    private readonly run: SyncContext,
    def: HolderDef | undefined,
    isTakenBack: (item: Item, sourceName: string) => boolean,
  ) {
    const claims = claimsIn(def?.origins);
    for (const item of def ? [...itemsIn(def), ...idsAmong(claims)] : []) {
      const key = keyOf(item);
      const giving = sourceNamesOf(item, claims).filter((sourceName) => !isTakenBack(item, sourceName));
      this.items.set(key, item);
      this.sourceNames.set(key, giving);
      if (!item.isCovered) this.shown.set(key, item);
    }
  }

  grant({ list }: DesiredState, holder: ItemHolder): void {
    const read = new Set<string>();
    for (const { item, source, isPassing } of list) {
      const key = keyOf(item);
      if (!read.has(key)) this.run.report.count(item, 'read');
      read.add(key);
      if (!this.shown.has(key) && this.run.holds.isFrozen(holder, item)) continue;
      if (!this.items.has(key)) this.items.set(key, item);
      if (!isPassing || !this.shown.has(key)) claim(this.sourceNames, key, source);
    }
  }

  /** A source rewrites only its own description. */
  comment(own: string | undefined, desired: DesiredState, column?: string): string | undefined {
    const wanted = desired.comments?.get(column);
    const sourceNames = own === undefined ? [] : (this.sourceNames.get(keyOf(commentItem(own, column))) ?? []);
    if (wanted && sourceNames.every((sourceName) => sourceName === wanted.source)) {
      claim(this.sourceNames, keyOf(commentItem(wanted.text, column)), wanted.source);
      return wanted.text;
    }
    if (wanted && wanted.text !== own)
      this.run.report.skip(
        wanted.place,
        `The description ${quote(wanted.text)} is left out: a person or another source gave ${quote(own)}.`,
      );
    return sourceNames.length > 0 ? own : undefined;
  }

  /** The items that still have a source, by their list. A column's tags are under the column's name. */
  remaining(): { lists: Map<Item['list'], Item[]>; columnTags: Map<string, Item[]> } {
    const [lists, columnTags] = [new Map<Item['list'], Item[]>(), new Map<string, Item[]>()];
    for (const [key, item] of this.items) {
      if (!this.sourceNames.get(key)?.length) continue;
      if (item.column === undefined) append(lists, item.list, item);
      else append(columnTags, item.column, item);
    }
    return { lists, columnTags };
  }
}

function tagTexts({ state }: SyncContext, items: readonly Item[] | undefined): string[] | undefined {
  if (!items) return undefined;
  const valued = new Set(items.flatMap(({ ref, detail }) => (detail === undefined ? [] : ref)));
  const mayBeBare = (name: string): boolean => {
    const tag = state.tags.byName.get(name);
    return !valued.has(name) && !(tag && needsValue(tag));
  };
  const texts = items.filter(({ ref, detail }) => detail !== undefined || mayBeBare(ref)).map(tagTextOf);
  return texts.length > 0 ? texts : undefined;
}

export interface Reconciling<Def> extends ItemHolder {
  /** The current definition, if there is one. */
  readonly old?: Def;
  /** The next definition's fields that have no origin, such as its name and its columns. Its `reads` are those that may stay. */
  readonly frame: Def;
  readonly desired: DesiredState;
  /** Replaces the usual rule for which items a source takes back when it does not give them again. */
  readonly isTakenBack?: (item: Item, usually: boolean, sourceName: string) => boolean;
}

/** The definition that the import leaves. */
export function reconciled<Def extends HolderDef>(run: SyncContext, task: Reconciling<Def>): Def {
  const { kind, name, old, frame, desired, isTakenBack = (_item, usually) => usually } = task;
  const itemSources = new ItemSources(run, old, (item, sourceName) => {
    const usually = run.completeSources.has(sourceName)
      ? !isStructure(item) && !desired.holds(item)
      : run.withdrawals.takes(sourceName, kind, name, item);
    return isTakenBack(item, usually, sourceName) && !run.holds.keeps(task, item);
  });
  itemSources.grant(desired, { kind, name });
  const { lists, columnTags } = itemSources.remaining();
  const owners = new Map(old?.owners?.map((owner) => [JSON.stringify([owner.user, owner.group, owner.type]), owner]));
  const columnOf = (column: ColumnDef): ColumnDef =>
    compact({
      ...column,
      comment: itemSources.comment(column.comment, desired, column.name),
      tags: tagTexts(run, columnTags.get(column.name)),
    });
  const reads = frame.reads?.filter(({ object }) => lists.get('reads')?.some(({ ref }) => ref === object));
  const next: HolderDef = {
    ...frame,
    ...Object.fromEntries(LINKS.map((list) => [list, lists.get(list)?.map(({ ref }) => ref)])),
    comment: itemSources.comment(old?.comment, desired),
    tags: tagTexts(run, lists.get('tags')),
    owners: lists
      .get('owners')
      ?.map(ownerDefOf)
      .map((owner) => owners.get(JSON.stringify([owner.user, owner.group, owner.type])) ?? owner),
    attributes: attributesDefOf(lists.get('attributes') ?? []),
    columns: frame.columns?.map(columnOf),
    reads: reads?.length ? reads : undefined,
  };
  for (const item of itemsIn(next))
    if (!item.isCovered && !itemSources.shown.delete(keyOf(item))) run.report.count(item, 'added');
  for (const item of itemSources.shown.values()) run.report.count(item, 'removed');
  return compact({ ...next, origins: originsFor(next, itemSources.sourceNames) }) as Def;
}

const unlessEmpty = (value: unknown): unknown => (Array.isArray(value) && value.length === 0 ? undefined : value);

/**
 * The fields of an update from one definition to another, if they differ. In a draft it is refused once someone else has
 * changed the thing, as it would wipe out their edit.
 */
export function updateOf(old: object, next: object, isNew = false): { value: Mapping; seen?: string } | undefined {
  const [was, is] = [old, next] as [Mapping, Mapping];
  const keys = distinct([...Object.keys(was), ...Object.keys(is)]);
  const changed = keys.filter((key) => !isSame(unlessEmpty(was[key]), unlessEmpty(is[key]), key));
  if (changed.length === 0) return undefined;
  const value = Object.fromEntries(changed.map((key) => [key, is[key] ?? null]));
  return isNew ? { value } : { value, seen: fingerprint(old) };
}
