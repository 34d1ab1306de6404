/** The three-way rule of a sync, for a thing of any kind: an item stays for as long as anyone gives it. */
import { needsValue } from '../../changes/resolve/tags';
import { isSame } from '../../changes/undo/merge';
import type { ColumnDef } from '../../model/definitions';
import { fingerprint } from '../../model/fingerprint';
import { append } from '../../model/maps';
import {
  claim,
  claimsIn,
  commentItem,
  giversOf,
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
import type { Holder } from './kept/holds';
import type { Run } from './run';
import type { Wishes } from './wishes';

/** An object or column is not taken back like the rest: it is listed, and dropped on request. */
const isStructure = ({ list }: Item): boolean => list === 'itself' || list === 'columns';

class Ledger {
  readonly items = new Map<string, Item>();
  readonly givers = new Map<string, readonly string[]>();
  /** The keys of what showed before. */
  readonly shown = new Map<string, Item>();

  constructor(
    private readonly run: Run,
    def: HolderDef | undefined,
    isTakenBack: (item: Item, giver: string) => boolean,
  ) {
    const claims = claimsIn(def?.origins);
    for (const item of def ? [...itemsIn(def), ...idsAmong(claims)] : []) {
      const [key, givers] = [keyOf(item), giversOf(item, claims)];
      this.items.set(key, item);
      this.givers.set(
        key,
        givers.filter((giver) => !isTakenBack(item, giver)),
      );
      if (!item.isCovered) this.shown.set(key, item);
    }
  }

  grant({ list }: Wishes, holder: Holder): void {
    const read = new Set<string>();
    for (const { item, source, isPassing } of list) {
      const key = keyOf(item);
      if (!read.has(key)) this.run.report.count(item, 'read');
      read.add(key);
      if (!this.shown.has(key) && this.run.holds.isFrozen(holder, item)) continue;
      if (!this.items.has(key)) this.items.set(key, item);
      if (!isPassing || !this.shown.has(key)) claim(this.givers, key, source);
    }
  }

  /** A source rewrites only its own description. */
  comment(own: string | undefined, wishes: Wishes, column?: string): string | undefined {
    const wish = wishes.comments?.get(column);
    const givers = own === undefined ? [] : (this.givers.get(keyOf(commentItem(own, column))) ?? []);
    if (wish && givers.every((giver) => giver === wish.source)) {
      claim(this.givers, keyOf(commentItem(wish.text, column)), wish.source);
      return wish.text;
    }
    if (wish && wish.text !== own)
      this.run.report.skip(
        wish.place,
        `The description ${quote(wish.text)} is left out: a person or another source gave ${quote(own)}.`,
      );
    return givers.length > 0 ? own : undefined;
  }

  /** What anyone still gives, by its list; a column's tags under its name. */
  standing(): { lists: Map<Item['list'], Item[]>; columnTags: Map<string, Item[]> } {
    const [lists, columnTags] = [new Map<Item['list'], Item[]>(), new Map<string, Item[]>()];
    for (const [key, item] of this.items) {
      if (!this.givers.get(key)?.length) continue;
      if (item.column === undefined) append(lists, item.list, item);
      else append(columnTags, item.column, item);
    }
    return { lists, columnTags };
  }
}

function tagTexts({ state }: Run, items: readonly Item[] | undefined): string[] | undefined {
  if (!items) return undefined;
  const valued = new Set(items.flatMap(({ ref, detail }) => (detail === undefined ? [] : ref)));
  const mayBeBare = (name: string): boolean => {
    const tag = state.tags.byName.get(name);
    return !valued.has(name) && !(tag && needsValue(tag));
  };
  const texts = items.filter(({ ref, detail }) => detail !== undefined || mayBeBare(ref)).map(tagTextOf);
  return texts.length > 0 ? texts : undefined;
}

export interface Reconciling<Def> extends Holder {
  /** As it is, if it exists. */
  readonly old?: Def;
  /** As it is to be in all that has no origin: its name, say, and its list of columns. Its `reads` are those that may stay. */
  readonly frame: Def;
  readonly wishes: Wishes;
  /** In the place of the usual rule for what a giver takes back unless it gives it again. */
  readonly isTakenBack?: (item: Item, usually: boolean, giver: string) => boolean;
}

/** The definition that the import leaves. */
export function reconciled<Def extends HolderDef>(run: Run, task: Reconciling<Def>): Def {
  const { kind, name, old, frame, wishes, isTakenBack = (_item, usually) => usually } = task;
  const ledger = new Ledger(run, old, (item, giver) => {
    const usually = run.renewed.has(giver)
      ? !isStructure(item) && !wishes.holds(item)
      : run.withdrawals.takes(giver, kind, name, item);
    return isTakenBack(item, usually, giver) && !run.holds.keeps(task, item);
  });
  ledger.grant(wishes, { kind, name });
  const { lists, columnTags } = ledger.standing();
  const owners = new Map(old?.owners?.map((owner) => [JSON.stringify([owner.user, owner.group, owner.type]), owner]));
  const columnOf = (column: ColumnDef): ColumnDef =>
    compact({
      ...column,
      comment: ledger.comment(column.comment, wishes, column.name),
      tags: tagTexts(run, columnTags.get(column.name)),
    });
  const reads = frame.reads?.filter(({ object }) => lists.get('reads')?.some(({ ref }) => ref === object));
  const next: HolderDef = {
    ...frame,
    ...Object.fromEntries(LINKS.map((list) => [list, lists.get(list)?.map(({ ref }) => ref)])),
    comment: ledger.comment(old?.comment, wishes),
    tags: tagTexts(run, lists.get('tags')),
    owners: lists
      .get('owners')
      ?.map(ownerDefOf)
      .map((owner) => owners.get(JSON.stringify([owner.user, owner.group, owner.type])) ?? owner),
    columns: frame.columns?.map(columnOf),
    reads: reads?.length ? reads : undefined,
  };
  for (const item of itemsIn(next))
    if (!item.isCovered && !ledger.shown.delete(keyOf(item))) run.report.count(item, 'added');
  for (const item of ledger.shown.values()) run.report.count(item, 'removed');
  return compact({ ...next, origins: originsFor(next, ledger.givers) }) as Def;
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
