/**
 * Origins decide what a later import removes, and that import may be an owner's. So removing a source from an item
 * demands what removing the item would, and adding a source demands what adding the item would.
 */
import type { Versions } from '../../model/edited';
import {
  attributeItem,
  BY_HAND,
  claimsOf,
  sourceNamesOf,
  type Holder,
  isIdKey,
  type Item,
  itemsOf,
  keyOf,
  LINKS,
  withClaims,
  withColumnRenamed,
} from '../../model/origins';
import { columnVersions, renamedColumns } from '../../model/renames';
import type { Assignment, DataObject, Group, Id, State } from '../../model/state';
import { findObject } from '../../model/tree';
import { distinct, unlessEmpty } from '../../model/values';
import { sweep } from '../cascade';
import { Workspace } from '../workspace';
import type { ObjectDiff } from './object-diff';
import { differ, entitiesDiffering } from './differences';

/** An item that a write keeps, but whose sources it changes. */
export interface OriginChange {
  readonly item: Item<Id>;
  /** Some import can now remove the item that could not before. */
  readonly isWeaker: boolean;
  /** Some import could remove the item before that cannot now. */
  readonly isStronger: boolean;
}

/** A tag stays while any of its values does, so here it has the sources of all its values. */
function sourcesByItem(holder: Holder): Map<string, { item: Item<Id>; sourceNames: readonly string[] }> {
  const claims = claimsOf(holder.origins);
  const entries = new Map<string, { item: Item<Id>; sourceNames: readonly string[] }>();
  for (const item of itemsOf(holder)) {
    const sourceNames = sourceNamesOf(item, claims);
    entries.set(keyOf(item), { item, sourceNames });
    const whole = item.list === 'tags' && entries.get(keyOf({ ...item, detail: undefined }));
    if (whole) whole.sourceNames = distinct([...whole.sourceNames, ...sourceNames]);
  }
  return entries;
}

const outlasts = (ours: readonly string[], theirs: readonly string[]): boolean =>
  !theirs.includes(BY_HAND) && ours.some((sourceName) => !theirs.includes(sourceName));

/** `now` with only the columns that `old` has, under their old names, since the key of an item holds its column's name. */
function underOldNames(old: DataObject, now: DataObject): DataObject {
  const names = [...renamedColumns(old.columns, now.columns)];
  if (names.length === 0) return now;
  const rename = (object: DataObject, from: string, to: string): DataObject => {
    const columns = object.columns.map((column) => (column.name === from ? { ...column, name: to } : column));
    return withColumnRenamed(object, { ...object, columns }, from, to);
  };
  const columns = columnVersions(old.columns, now.columns).flatMap((each) => (each.old && each.now) ?? []);
  // Columns may have swapped names, so each goes by way of one that no column can have.
  const apart = names.reduce((object, [was, is]) => rename(object, is, `\0${was}`), { ...now, columns } as DataObject);
  return names.reduce((object, [was]) => rename(object, `\0${was}`, was), apart);
}

/** The items are named as `old` names them. */
export function originChangesBetween(old: Holder | undefined, written: Holder | undefined): OriginChange[] {
  if (!old || !written || old === written || !(old.origins ?? written.origins)) return [];
  const now = 'fullName' in old && 'fullName' in written ? underOldNames(old, written) : written;
  const [was, oldClaims, newClaims] = [sourcesByItem(old), claimsOf(old.origins), claimsOf(now.origins)];
  return [...sourcesByItem(now)].flatMap(([key, { item, sourceNames }]) => {
    const former = was.get(key);
    if (!former) return [];
    const [isWeaker, isStronger] = [
      outlasts(former.sourceNames, sourceNames),
      outlasts(sourceNames, former.sourceNames),
    ];
    const isSame = JSON.stringify(oldClaims.get(key)) === JSON.stringify(newClaims.get(key));
    return isWeaker || isStronger || !isSame ? { item, isWeaker, isStronger } : [];
  });
}

/** A thing's ids in its sources are stored only in its origins. */
export function idsDiffer(old: Holder | undefined, now: Holder | undefined): boolean {
  const ids = ({ origins }: Holder): unknown => [...claimsOf(origins)].filter(([key]) => isIdKey(key));
  return !!old && !!now && old.origins !== now.origins && differ(ids(old), ids(now));
}

function stripped<T extends Holder>(holder: T, items: readonly Item<Id>[]): T {
  const keys = new Set(items.map(keyOf));
  const stays = (item: Item<Id>): boolean => !keys.has(keyOf(item));
  const tagsOf = (tags: readonly Assignment[], column?: string): Assignment[] =>
    tags.flatMap(({ tag: ref, values }) =>
      stays({ list: 'tags', ref, column })
        ? { tag: ref, values: values.filter((detail) => stays({ list: 'tags', ref, detail, column })) }
        : [],
    );
  const parts: { -readonly [K in keyof (DataObject & Group)]?: (DataObject & Group)[K] } = { ...(holder as object) };
  for (const list of LINKS) parts[list] &&= parts[list].filter((ref) => stays({ list, ref }));
  parts.tags &&= tagsOf(parts.tags);
  parts.owners &&= parts.owners.filter(({ kind, id, type }) => stays({ list: 'owners', kind, ref: id, detail: type }));
  const attributes = parts.attributes
    ?.map(({ name, values }) => ({ name, values: values.filter((value) => stays(attributeItem(name, value))) }))
    .filter(({ values }) => values.length > 0);
  if (attributes) parts.attributes = unlessEmpty(attributes);
  const reads = parts.reads?.filter(({ object }) => stays({ list: 'reads', ref: object }));
  if (reads) parts.reads = unlessEmpty(reads);
  parts.columns &&= parts.columns
    .filter(({ name }) => stays({ list: 'columns', ref: name }))
    .map((column) => (column.tags.length > 0 ? { ...column, tags: tagsOf(column.tags, column.name) } : column));
  return parts as T;
}

type ChangedOrigins = readonly (readonly [Holder, readonly OriginChange[]])[];

/** `state` without the items that `pick` selects, or `state` itself if there are none. */
function lacking(state: State, changed: ChangedOrigins, pick: (change: OriginChange) => boolean): State {
  let ws: Workspace | undefined;
  for (const [holder, changes] of changed) {
    const items = changes.filter(pick).map(({ item }) => item);
    if (items.length === 0) continue;
    ws ??= new Workspace(state);
    if ('fullName' in holder) {
      const ancestors = findObject(ws.tree, holder.fullName)?.path.slice(0, -1);
      if (ancestors && items.some(({ list }) => list === 'itself')) ws.drop(ancestors, holder);
      else if (ancestors) ws.tree.put(ancestors, stripped(holder, items));
    } else if ('bindings' in holder) ws.delete('policy', holder);
    else if ('enabled' in holder) ws.tables.user.put(stripped(holder, items));
    else if ('users' in holder) ws.tables.group.put(stripped(holder, items));
    else ws.tables.collection.put(stripped(holder, items));
  }
  if (ws) sweep(ws);
  return ws?.state ?? state;
}

/** A view with its sources under the names that they had before the write, since those are the keys of its items. */
function readingOldNames(view: DataObject, write: ObjectDiff): DataObject {
  if (!view.reads || !view.origins || write.moves.length === 0) return view;
  const reads = view.reads.map((source) => ({ ...source, object: write.oldName(source.object) }));
  return withClaims({ ...view, reads }, claimsOf(view.origins), (item) =>
    item.list === 'reads' ? { ...item, ref: write.newName(String(item.ref)) } : item,
  );
}

/** The writes, each as the states before and after, that a change of origins prepares or prevents. */
export function impliedWrites(write: ObjectDiff): [State, State][] {
  const { before, after } = write;
  const objects = write.differing.map(({ old, now }) => ({ old, now: now && readingOldNames(now, write) }));
  const versions = [...objects, ...entitiesDiffering(before, after)] as Versions<Holder>[];
  const changed: ChangedOrigins = versions.flatMap(({ old, now }) =>
    old ? [[old, originChangesBetween(old, now)] as const] : [],
  );
  const weak = lacking(before, changed, ({ item, isWeaker }) => isWeaker && item.list !== 'comments');
  // An object goes only on request, so one more source for it prevents nothing. A view's source opens nothing by staying.
  const isLink = ({ list }: Item<Id>): boolean => !['itself', 'columns', 'comments', 'reads'].includes(list);
  const stronger = lacking(before, changed, ({ item, isStronger }) => isStronger && isLink(item));
  const writes: [State, State][] = [
    [before, weak],
    [stronger, before],
  ];
  return writes.filter(([from, to]) => from !== to);
}
