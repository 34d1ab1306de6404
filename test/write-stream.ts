import { isDeepStrictEqual } from 'node:util';
import { loadSnapshot } from '../lib/store/load';
import { beginning, replay } from '../lib/store/log';

/** A write to the metalake `m` that adds to several tables and deletes from them, and names the revision that it makes. */
export function nextInStream({ revision, state }) {
  const next = revision + 1;
  const isThere = (name) => state.groups.byName.has(name);
  return [
    { op: 'user.create', value: { name: `u${next}` } },
    { op: 'group.create', value: { name: `g${next}`, users: [`u${next}`] } },
    { op: 'metalake.update', value: { comment: `revision ${next}` } },
    ...(isThere(`g${next - 3}`) ? [{ op: 'group.delete', name: `g${next - 3}` }] : []),
  ];
}

/** What the database holds of the stream, with nothing taken from memory. */
export function inspectStream(database) {
  const inspect = async (tx) => {
    const { id, revision } = await tx.metalake.findUniqueOrThrow({ where: { name: 'm' } });
    const rows = await loadSnapshot(tx, id);
    return {
      revision,
      entries: await tx.logEntry.count({ where: { metalakeId: id } }),
      users: rows.state.users.byId.size,
      logRebuildsRows: isDeepStrictEqual(await replay(tx, beginning(id), revision), rows),
    };
  };
  return database.use((prisma) => prisma.$transaction(inspect, { isolationLevel: 'RepeatableRead' }));
}

/** What `inspectStream` finds if each revision added one user, and none is half written. */
export const wholeAt = (revision) => ({ revision, entries: revision, users: revision, logRebuildsRows: true });
