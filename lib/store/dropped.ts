/** Remembers what was dropped, so that it does not come back without its restrictions. It is kept beside the state. */
import { createHash } from 'node:crypto';
import { type Pairing, pairingsBetween } from '../changes/edits';
import type { Dropped } from '../model/dropped';
import { columnName } from '../model/names';
import { Renames } from '../model/renames';
import type { DataObject, State } from '../model/state';
import { findObject } from '../model/tree';
import { isEqual } from '../model/values';
import type { Snapshot, Transaction } from './database';

const keyOf = (fullName: string): string => createHash('sha256').update(fullName).digest('base64url');

const isTagged = (object: DataObject): boolean => [object, ...object.columns].some(({ tags }) => tags.length > 0);

const namesIn = (object?: DataObject): unknown => object && [object.fullName, object.columns.map(({ name }) => name)];

/** The names that go from one version of an object to the next. */
function* droppedBy({ old, now }: Pairing<DataObject>, renames: Renames, revision: number): Generator<Dropped> {
  if (!old) return;
  if (now?.fullName !== old.fullName && isTagged(old)) {
    const columns = old.columns.map(({ name, tags }) => ({ name, tags }));
    yield { fullName: old.fullName, type: old.type, tags: old.tags, columns, isRenamed: now && true, revision };
  }
  if (!now) return;
  const kept = new Set(now.columns.map(({ name }) => name));
  for (const { name, tags } of old.columns) {
    if (kept.has(name)) continue;
    const isRenamed = renames.columnsOf(old.fullName).has(name) || undefined;
    yield { fullName: columnName(now.fullName, name), type: 'COLUMN', tags, columns: [], isRenamed, revision };
  }
}

/** The objects whose own name, or whose columns' names, differ between two states. */
function namesChanged(before: State, after: State): Pairing<DataObject>[] {
  if (before.catalogs === after.catalogs) return [];
  const objects = [...pairingsBetween(before, after)].filter(({ kind }) => kind === 'object') as Pairing<DataObject>[];
  return objects.filter(({ old, now }) => !isEqual(namesIn(old), namesIn(now)));
}

/** What a write from `before` to `after` adds to the memory. */
export function droppedBetween(before: Snapshot, after: State, changed = namesChanged(before.state, after)): Dropped[] {
  const renames = Renames.between(before.state, after);
  return changed.flatMap((pairing) => [...droppedBy(pairing, renames, before.revision + 1)]);
}

export async function readDropped(tx: Transaction, metalakeId: number): Promise<Dropped[]> {
  const rows = await tx.dropped.findMany({ where: { metalakeId } });
  return rows.map(({ fullName, content }) => ({ ...JSON.parse(content), fullName }));
}

/** Does nothing for a write that brings and takes no name, as most do. */
export async function noteDropped(tx: Transaction, before: Snapshot, after: State): Promise<void> {
  const { metalakeId, revision, state } = before;
  const changed = revision === 0 ? [] : namesChanged(state, after);
  if (changed.length === 0) return;

  const renames = Renames.between(state, after);
  const stored = await readDropped(tx, metalakeId);
  const followed = stored.map((dropped) => {
    const fullName = dropped.type === 'COLUMN' ? renames.follow(dropped.fullName) : dropped.fullName;
    return fullName === dropped.fullName ? dropped : { ...dropped, fullName };
  });
  const all = [...followed, ...droppedBetween(before, after, changed)];
  const latest = new Map(all.map((dropped) => [dropped.fullName, dropped]));
  const wanted = new Set([...latest.values()].filter(({ fullName }) => !findObject(after, fullName)));
  // What is stored already need not be written again, so only the new rows are left in `wanted`.
  const outdated = stored.filter((dropped) => !wanted.delete(dropped)).map(({ fullName }) => keyOf(fullName));
  const rows = Array.from(wanted, ({ fullName, ...content }) => ({
    metalakeId,
    key: keyOf(fullName),
    fullName,
    content: JSON.stringify(content),
  }));
  if (outdated.length > 0)
    await tx.$executeRaw`DELETE FROM dropped WHERE "metalakeId" = ${metalakeId} AND key = ANY(${outdated}::text[])`;
  if (rows.length > 0)
    await tx.$executeRaw`INSERT INTO dropped SELECT * FROM json_populate_recordset(NULL::dropped, ${JSON.stringify(rows)}::json)`;
}
