import { lineageOf } from '../../model/names';
import { columnVersions } from '../../model/renames';
import type { Assignment, Column, DataObject } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import { EDIT_ACTIONS } from '../../model/vocabulary';
import type { Where } from './demand';
import { changedItems, differ, without } from './differences';
import { idsDiffer, originChangesBetween } from './origins';
import type { Privileges } from './rules';

const NAMES = ['fullName', 'originalName', 'formerNames'] as const;
const STRUCTURE = ['reads', 'reviewed', 'definitionHash', 'engineId'] as const;

/** The first check on one object, without its children. */
export function objectParts(needs: Privileges, old: DataObject | undefined, now: DataObject | undefined): void {
  if (!now) {
    if (!old) return;
    needs.add('EDIT_STRUCTURE', { type: old.type, name: old.fullName }, `drop ${quote(old.fullName)}`);
    for (const { tags } of [old, ...old.columns]) dropTags(needs, tags);
    return;
  }
  const on = needs.object(now.fullName);
  const name = quote(now.fullName);
  if (!old) needs.add('EDIT_STRUCTURE', on, `create ${name}`);
  else structureParts(needs, on, old, now);
  retag(needs, on, old?.tags, now.tags);
  if (differ(old?.owners ?? [], now.owners)) needs.add('EDIT_OWNERS', on, `change the owners of ${name}`);
  if (differ(old?.in ?? [], now.in)) needs.add('EDIT_METADATA', on, `change the collections of ${name}`);
  const description = (object: DataObject): object =>
    without(object, 'tags', 'owners', 'in', 'columns', 'children', 'origins', ...NAMES, ...STRUCTURE);
  if (old ? differ(description(old), description(now)) : now.comment) {
    needs.add('EDIT_METADATA', on, `describe ${name}`);
  }
  if (old?.columns !== now.columns) columnParts(needs, on, name, old?.columns ?? [], now.columns);
  if (idsDiffer(old, now)) needs.add('EDIT_METADATA', on, `say what sources call ${name}`);
  for (const { item, isWeaker } of originChangesBetween(old, now)) {
    const toDo = `change which sources give a part of ${name}`;
    if (item.list === 'tags') needs.tagging(Number(item.ref), on);
    else if (item.list === 'owners') needs.add('EDIT_OWNERS', on, toDo);
    else if (item.list === 'in' || item.list === 'comments') needs.add('EDIT_METADATA', on, toDo);
    // Whoever may import a table's tags may also say that their source has the table.
    else needs.anyOf('EDIT_STRUCTURE', on, toDo, isWeaker ? [] : EDIT_ACTIONS);
  }
}

function structureParts(needs: Privileges, on: Where, old: DataObject, now: DataObject): void {
  const name = quote(old.fullName);
  if (NAMES.some((key) => differ(old[key], now[key]))) {
    needs.add('EDIT_STRUCTURE', on, `rename ${name}`);
    const [from, to] = [old, now].map(({ fullName }) => lineageOf(fullName).at(-2));
    if (from !== to) needs.add('EDIT_STRUCTURE', needs.object(to), `move ${name} to ${quote(to)}`);
  }
  const field = STRUCTURE.find((key) => differ(old[key], now[key]));
  if (field) needs.add('EDIT_STRUCTURE', on, `change ${quote(field)} of ${name}`);
}

function columnParts(needs: Privileges, on: Where, leaf: string, old: readonly Column[], now: readonly Column[]): void {
  const structure = (columns: readonly Column[]): object[] =>
    columns.map((column) => without(column, 'tags', 'comment'));
  if (!isEqual(structure(old), structure(now))) needs.add('EDIT_STRUCTURE', on, `change the columns of ${leaf}`);
  for (const { old: was, now: is } of columnVersions(old, now)) {
    if (is) retag(needs, on, was?.tags, is.tags);
    else dropTags(needs, was?.tags ?? []);
    if (is && was?.comment !== is.comment) needs.add('EDIT_METADATA', on, `describe a column of ${leaf}`);
  }
}

function retag(needs: Privileges, on: Where, old: readonly Assignment[] = [], now: readonly Assignment[]): void {
  for (const { tag } of changedItems(old, now, ({ tag }) => tag)) needs.tagging(tag, on);
}

/** The second check leaves delegated tags out, so without this, dropping and re-creating would take one off for free. */
function dropTags(needs: Privileges, tags: readonly Assignment[]): void {
  for (const { tag } of tags) {
    if (needs.before.tags.byId.get(tag)?.delegated)
      needs.applyTag(tag, `drop something that has the delegated tag ${needs.tagName(tag)}`);
  }
}
