import type { Database } from './database';
import type { Head } from './snapshots';

const HEAD = 'SELECT id, revision FROM metalakes WHERE name = $1';

/** A metalake's current revision, as of a moment after this call. Nothing if there is none of that name. */
export function headOf(database: Database, name: string): Promise<Head | undefined> {
  // PostgreSQL would take it for a broken query.
  if (name.includes('\0')) return Promise.resolve(undefined);
  return database.lookUp(`head ${name}`, async (pool) => {
    const known = new Map(database.snapshots);
    database.counts.lookUps++;
    const [head] = (await pool.query<Head>(HEAD, [name])).rows;
    // A restored backup has taken revisions back.
    if (head && head.revision < (known.get(head.id)?.revision ?? 0)) database.snapshots.delete(head.id);
    return head;
  });
}
