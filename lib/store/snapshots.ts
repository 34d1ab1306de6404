import { LIMITS } from '../model/limits';
import type { Database, Snapshot, Transaction } from './database';
import { loadSnapshot } from './load';
import { replay } from './log';

/** Past either limit, reading the rows is quicker than replaying the log. The log holds each applied bundle whole. */
const MOST_REPLAYED = { entries: 2_000, bytes: 32 * 2 ** 20 };

export interface Head {
  readonly id: number;
  readonly revision: number;
}

/**
 * Keeps the newest state, and anchors: one is as old as any listing that can still be continued, so that the revision
 * of a cursor is a short replay away, whichever server gave its first page.
 */
export function remember(database: Database, snapshot: Snapshot): void {
  const known = database.snapshots.get(snapshot.metalakeId);
  if (known && known.revision >= snapshot.revision) return;
  database.snapshots.set(snapshot.metalakeId, snapshot);
  database.events.emit('head', snapshot.metalakeId, snapshot.revision);
  if (!known) return;
  const [anchors = [], now] = [database.anchors.get(known), Date.now()];
  const last = anchors.at(-1);
  const isDue = !last || now - last.until > LIMITS.cursorSeconds * 1000;
  database.anchors.set(snapshot, isDue ? [...anchors.slice(-1), { snapshot: known, until: now }] : anchors);
  // Otherwise each anchor would keep its own anchors alive.
  database.anchors.delete(known);
}

async function isNear(tx: Transaction, known: Snapshot, head: Head): Promise<boolean> {
  const entries = head.revision - known.revision;
  if (entries === 1) return true;
  if (entries > MOST_REPLAYED.entries) return false;
  const [size] = await tx.$queryRaw<{ bytes: number | null }[]>`SELECT sum(octet_length(changes))::float8 AS bytes
    FROM log WHERE "metalakeId" = ${head.id} AND revision > ${known.revision} AND revision <= ${head.revision}`;
  return (size?.bytes ?? 0) <= MOST_REPLAYED.bytes;
}

/**
 * The state at `head` or later, from memory, the log or the rows. Nothing if the metalake has been deleted.
 * It counts as a catch-up if a request waits for it.
 */
export async function catchUp(
  database: Database,
  tx: Transaction,
  head: Head,
  isAsked = true,
): Promise<Snapshot | undefined> {
  const known = database.snapshots.get(head.id);
  if (known && known.revision >= head.revision) return known;
  const replayed = known && (await isNear(tx, known, head)) ? await replay(tx, known, head.revision) : undefined;
  const snapshot = replayed ?? (await loadSnapshot(tx, head.id));
  if (isAsked) database.counts[replayed ? 'replays' : 'loads']++;
  if (snapshot) remember(database, snapshot);
  return snapshot;
}

/** `catchUp` outside a write. Callers that arrive together share the work of the first. */
export async function snapshotAt(database: Database, head: Head, isAsked = true): Promise<Snapshot | undefined> {
  const remembered = (): Snapshot | undefined => {
    const known = database.snapshots.get(head.id);
    return known && known.revision >= head.revision ? known : undefined;
  };
  const read = (): Promise<Snapshot | undefined> =>
    database.transaction((tx) => catchUp(database, tx, head, isAsked), 'RepeatableRead');
  return remembered() ?? database.inTurn(`read ${head.id}`, async () => remembered() ?? read());
}
