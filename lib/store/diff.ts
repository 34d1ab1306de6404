import { editedIn } from '../model/edited';
import type { DataObject, Entity, Id, Registry, State } from '../model/state';
import { KEYS, TABLES, type AnyRow, type Table } from './tables';
import { RowSet } from './to-rows';

export interface TableDiff {
  readonly table: Table;
  readonly added: readonly AnyRow[];
  readonly changed: readonly AnyRow[];
  readonly removed: readonly AnyRow[];
  /** The changed and removed rows that give up their name. */
  readonly unnamed: readonly AnyRow[];
}

/** The rows of what `state` does not share with `other`. */
function unsharedRows(state: State, other: State, side: 'old' | 'now'): RowSet {
  const rows = new RowSet();
  if (state.owners !== other.owners || state.tests !== other.tests) rows.metalake(state);
  if (state.guardrails !== other.guardrails) state.guardrails.forEach((guardrail, at) => rows.guardrail(guardrail, at));

  const unshared = <T extends Entity>(ours: Registry<T>, theirs: Registry<T>): T[] =>
    (side === 'old' ? editedIn(ours, theirs) : editedIn(theirs, ours)).flatMap((versions) => versions[side] ?? []);
  for (const user of unshared(state.users, other.users)) rows.user(user);
  for (const group of unshared(state.groups, other.groups)) rows.group(group);
  for (const role of unshared(state.roles, other.roles)) rows.role(role);
  for (const tag of unshared(state.tags, other.tags)) rows.tag(tag);
  for (const collection of unshared(state.collections, other.collections)) rows.collection(collection);
  for (const policy of unshared(state.policies, other.policies)) rows.policy(policy);

  const descend = (ours: DataObject['children'], theirs?: DataObject['children'], parentId?: Id): void => {
    if (ours === theirs) return;
    for (const [fullName, object] of ours) {
      const twin = theirs?.get(fullName);
      if (twin === object) continue;
      rows.object(object, parentId);
      if (twin?.id !== object.id || twin.columns !== object.columns) rows.columns(object);
      // Under a parent with another id, even a shared child has another row.
      descend(object.children, twin?.id === object.id ? twin.children : undefined, object.id);
    }
  };
  descend(state.catalogs, other.catalogs);
  return rows;
}

function diffTable(table: Table, before: readonly AnyRow[], after: readonly AnyRow[]): TableDiff {
  if (before.length === 0) return { table, added: after, changed: [], removed: [], unnamed: [] };
  const keyOf = (row: AnyRow): string => KEYS[table].map((column) => row[column]).join();
  const unmatched = new Map(before.map((row) => [keyOf(row), row]));
  const added: AnyRow[] = [];
  const changed: AnyRow[] = [];
  const renamed: AnyRow[] = [];
  for (const row of after) {
    const key = keyOf(row);
    const old = unmatched.get(key);
    unmatched.delete(key);
    if (!old) added.push(row);
    else if (JSON.stringify(old) !== JSON.stringify(row)) changed.push(row);
    if (old && old.name !== row.name) renamed.push(row);
  }
  const removed = [...unmatched.values()];
  return { table, added, changed, removed, unnamed: [...renamed, ...removed] };
}

/** The tables that differ between two states, in the order of `TABLES`. Shared parts are not looked at. */
export function diffStates(before: State, after: State): TableDiff[] {
  const oldRows = unsharedRows(before, after, 'old');
  const newRows = unsharedRows(after, before, 'now');
  return TABLES.map((table) => diffTable(table, oldRows.of(table), newRows.of(table))).filter(
    ({ added, changed, removed }) => added.length + changed.length + removed.length > 0,
  );
}
