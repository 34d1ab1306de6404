import { apply, authorize, withAdministrator } from '../changes';
import type { Change } from '../model/change';
import { text } from '../model/definitions/fields';
import { Refusal } from '../model/faults';
import type { State } from '../model/state';
import { userOf, type Actor } from './actor';
import { endSessions } from './credentials';
import type { Snapshot, Transaction } from './database';
import { diffStates } from './diff';
import { LOG_FORMAT, type Provenance } from './log';
import { saveDiff } from './save';

/** A write that has been applied and checked, but not stored. */
export interface Prepared {
  readonly actor: Actor;
  readonly before: Snapshot;
  readonly after: State;
  readonly changes: readonly Change[];
}

/** Held by whoever takes a name for a metalake, so that a clash is a refusal and not a failed statement. */
const NAMING_LOCK = 0x74616778;

export async function checkName(tx: Transaction, name: string): Promise<void> {
  const refuse = (why: string): never => {
    throw new Refusal('invalid', [
      { message: `A metalake cannot be named ${JSON.stringify(name)}: ${why}.`, path: [0, 'value', 'name'] },
    ]);
  };
  if (name === '.' || name === '..') refuse('in a URL that means a folder');
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(${NAMING_LOCK})`;
  if (await tx.metalake.count({ where: { name } })) refuse('there is one of that name already');
}

/** Applies and authorizes. The administrator becomes an `OWNER` of what they create or load. */
export function prepare(actor: Actor, before: Snapshot, asked: readonly Change[]): Prepared {
  const isNew = before.revision === 0;
  let changes = asked;
  let after = apply(before.state, changes);
  if (actor.isAdministrator && (isNew || changes.some(({ op }) => op === 'bundle.load'))) {
    const added = withAdministrator(after);
    after = apply(after, added);
    changes = [...changes, ...added];
  }
  // A new metalake has no owner who could allow it.
  if (!isNew) authorize({ userId: userOf(actor, before)?.id }, before.state, after);
  return { actor, before, after, changes };
}

/** Stores rows, log entry and revision, unless nothing differs. The caller holds the lock on the metalake's row. */
export async function commit(tx: Transaction, write: Prepared, { route, message }: Provenance): Promise<Snapshot> {
  const { actor, before, after } = write;
  const { metalakeId, state } = before;
  const objection = text.optional().safeParse(message).error?.issues[0];
  if (objection) throw new Refusal('invalid', [{ message: objection.message, path: ['message'] }]);
  const diff = diffStates(state, after);
  if (diff.length === 0 && state.name === after.name && state.comment === after.comment) return before;

  const revision = before.revision + 1;
  const user = userOf(actor, before);
  await saveDiff(tx, metalakeId, diff);
  await endSessions(tx, metalakeId, diff);
  await tx.logEntry.createMany({
    data: {
      metalakeId,
      revision,
      format: LOG_FORMAT,
      actor: user?.name ?? actor.name,
      actorId: user?.id,
      route,
      at: new Date(),
      message,
      changes: JSON.stringify(write.changes),
    },
  });
  await tx.metalake.update({
    where: { id: metalakeId },
    data: { revision, name: after.name, comment: after.comment ?? null, nextId: after.nextId },
  });
  return { metalakeId, revision, state: after };
}
