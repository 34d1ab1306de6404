import { applying } from '../changes/apply';
import { runInSlices } from '../changes/slices';
import type { Task } from '../engine';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import { loadSqlParser } from '../model/sql';
import { emptyState, type State } from '../model/state';
import type { Actor } from './actor';
import type { Snapshot, Transaction } from './database';

/**
 * Raise this when a stored change would be read or applied differently, and keep replaying the earlier formats as they
 * were applied. Since format 2, tests follow the renames of users and roles.
 */
export const LOG_FORMAT = 2;

/** How a write arrived, and why. */
export interface Provenance {
  /** Such as `console` or `serve --bundle`. */
  readonly route: string;
  readonly message?: string;
  /** Gives the message, if there is none, once it is known what the write does. */
  readonly describe?: (before: State, after: State, changes: readonly Change[]) => string;
  /** Needed by a write that breaks a test or a guardrail. */
  readonly reason?: string;
  /** The revision that the caller planned on. If the metalake has moved on, the write is refused as stale. */
  readonly atRevision?: number;
  /** The `fingerprint` in the file that is being applied. */
  readonly basis?: string;
  /** Who approved it. They must pass the second check in the actor's place. */
  readonly approver?: Actor;
}

/** Refuses a caller who planned on another revision. A metalake that does not exist is at revision 0. */
export function requireRevision(planned: number | undefined, current = 0): void {
  if (planned === undefined || planned === current) return;
  throw new Refusal('stale', `The metalake is at revision ${current}, not ${planned}. Look at the plan again.`);
}

/** What a metalake's first entry starts from. That entry gives it its name. */
export const beginning = (metalakeId: number): Snapshot => ({ metalakeId, revision: 0, state: emptyState('') });

function* applyAll(state: State, entries: readonly { changes: string; format: number }[]): Task<State> {
  for (const { changes, format } of entries)
    state = yield* applying(state, JSON.parse(changes), { testsFollowPeople: format >= 2 });
  return state;
}

/** The state at `revision`, made from an earlier one. Nothing if an entry is missing or in a later format. */
export async function replay(tx: Transaction, from: Snapshot, revision: number): Promise<Snapshot | undefined> {
  const { metalakeId } = from;
  const entries = await tx.logEntry.findMany({
    where: { metalakeId, format: { lte: LOG_FORMAT }, revision: { gt: from.revision, lte: revision } },
    orderBy: { revision: 'asc' },
    select: { changes: true, format: true },
  });
  if (entries.length !== revision - from.revision) return undefined;
  await loadSqlParser();
  return { metalakeId, revision, state: await runInSlices(applyAll(from.state, entries)) };
}
