/** Remembers what was dropped, so that it does not come back without its restrictions. It is kept beside the state. */
import { createHash } from 'node:crypto';
import { pairingsBetween } from '../changes/edits';
import type { Dropped } from '../model/dropped';
import { columnName } from '../model/names';
import { Renames } from '../model/renames';
import type { DataObject, State } from '../model/state';
import { findObject } from '../model/tree';
import type { Database, Snapshot, Transaction } from './database';

const keyOf = (fullName: string): string => createHash('sha256').update(fullName).digest('base64url');

const isTagged = (object: DataObject): boolean => [object, ...object.columns].some(({ tags }) => tags.length > 0);

/** The names that a write takes away. */
function* droppedBy({ state, revision: last }: Snapshot, after: State, renames: Renames): Generator<Dropped> {
  const revision = last + 1;
  for (const pairing of pairingsBetween(state, after)) {
    if (pairing.kind !== 'object' || !pairing.old) continue;
    const old = pairing.old as DataObject;
    const now = pairing.now as DataObject | undefined;
    if (now?.fullName !== old.fullName && isTagged(old)) {
      const columns = old.columns.map(({ name, tags }) => ({ name, tags }));
      yield { fullName: old.fullName, type: old.type, tags: old.tags, columns, isRenamed: now && true, revision };
    }
    if (!now || now.columns === old.columns) continue;
    const kept = new Set(now.columns.map(({ name }) => name));
    for (const { name, tags } of old.columns) {
      if (kept.has(name)) continue;
      const isRenamed = renames.columnsOf(old.fullName).has(name) || undefined;
      yield { fullName: columnName(now.fullName, name), type: 'COLUMN', tags, columns: [], isRenamed, revision };
    }
  }
}

export async function noteDropped(tx: Transaction, before: Snapshot, after: State): Promise<void> {
  if (before.revision === 0 || before.state.catalogs === after.catalogs) return;
  const { metalakeId } = before;
  const renames = Renames.between(before.state, after);
  const stored = await tx.dropped.findMany({ where: { metalakeId }, select: { fullName: true } });
  const names = stored.map(({ fullName }) => fullName);
  const moved = await read(
    tx,
    metalakeId,
    (renames.isEmpty ? [] : names).filter((name) => renames.follow(name) !== name),
  );
  const columns = moved.filter(({ type }) => type === 'COLUMN');
  const added = new Map(
    [
      ...columns.map((column) => ({ ...column, fullName: renames.follow(column.fullName) })),
      ...droppedBy(before, after, renames),
    ]
      .filter(({ fullName }) => !findObject(after, fullName))
      .map(({ fullName, ...content }) => [fullName, JSON.stringify(content)]),
  );
  const outdated = [
    ...names.filter((name) => added.has(name) || findObject(after, name)),
    ...columns.map(({ fullName }) => fullName),
  ];
  if (outdated.length > 0)
    await tx.$executeRaw`DELETE FROM dropped WHERE "metalakeId" = ${metalakeId} AND key = ANY(${outdated.map(keyOf)}::text[])`;
  if (added.size === 0) return;
  const rows = Array.from(added, ([fullName, content]) => ({ metalakeId, key: keyOf(fullName), fullName, content }));
  await tx.$executeRaw`INSERT INTO dropped SELECT * FROM json_populate_recordset(NULL::dropped, ${JSON.stringify(rows)}::json)`;
}

/** Those of these names, or without any given all. */
async function read(tx: Transaction, metalakeId: number, names?: readonly string[]): Promise<Dropped[]> {
  if (names?.length === 0) return [];
  const rows = await tx.dropped.findMany({ where: { metalakeId, key: names && { in: names.map(keyOf) } } });
  return rows.map(({ fullName, content }) => ({ ...JSON.parse(content), fullName }));
}

/** Who may read these is the caller's to decide. */
export class DroppedObjects {
  constructor(private readonly database: Database) {}

  /** Not inside a write's transaction: the embedded database has one connection. */
  list(metalakeId: number): Promise<Dropped[]> {
    return this.database.use((prisma) => read(prisma, metalakeId));
  }
}
