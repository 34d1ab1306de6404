/**
 * The front process holds a copy of each state. It applies the worker's writes while they are being stored, in slices,
 * so that no decision has to wait for a long one to be replayed after its commit.
 */
import { applying } from '../changes/apply';
import { runInSlices } from '../changes/slices';
import type { Task } from '../engine';
import type { Change } from '../model/change';
import { loadSqlParser } from '../model/sql';
import type { State } from '../model/state';
import type { Database } from './database';
import { type Head, remember, snapshotAt } from './snapshots';

const CHANGES_IN_TEXT = 50;
/** A check takes six or more turns of the event loop, and waits for a slice in each. */
const SLICE_MS = 0.5;

/** Changes as several lists in JSON, each of which is quick to parse. */
export const textsOf = (changes: readonly Change[]): string[] =>
  Array.from({ length: Math.ceil(changes.length / CHANGES_IN_TEXT) }, (_, index) =>
    JSON.stringify(changes.slice(index * CHANGES_IN_TEXT, (index + 1) * CHANGES_IN_TEXT)),
  );

function* applyTexts(state: State, texts: readonly string[]): Task<State> {
  const changes: Change[] = [];
  for (const text of texts) {
    for (const change of JSON.parse(text)) changes.push(change);
    yield;
  }
  return yield* applying(state, changes);
}

export class Replica {
  /** Rises with each revision that the worker may have made. */
  revisions = 0;
  /** By metalake, the way to say whether the write that is being stored was committed. */
  private readonly outcomes = new Map<number, (isCommitted: boolean) => void>();

  constructor(private readonly database: Database) {}

  /** `texts` are the `textsOf` changes that follow `from`. Nothing is decided on them until `settle` says so. */
  async prepare(from: Head, texts: readonly string[]): Promise<void> {
    const { database } = this;
    const known = database.snapshots.get(from.id);
    if (known?.revision !== from.revision) return;
    const outcome = new Promise<boolean>((settle) => this.outcomes.set(from.id, settle));
    await loadSqlParser();
    const state = await runInSlices(applyTexts(known.state, texts), undefined, SLICE_MS);
    // Whoever finds the new revision in the database before the worker has told of it waits behind this.
    void database.inTurn(`read ${from.id}`, async () => {
      if (await outcome) remember(database, { metalakeId: from.id, revision: from.revision + 1, state });
    });
  }

  /** A write whose outcome is unknown counts as not committed. If it was, it is replayed from the log. */
  settle(id: number, isCommitted: boolean): void {
    if (isCommitted) this.revisions++;
    this.outcomes.get(id)?.(isCommitted);
    this.outcomes.delete(id);
  }

  /** For when the worker has ended. */
  abandon(): void {
    for (const id of this.outcomes.keys()) this.settle(id, false);
  }

  /** Takes up a revision that the worker has come to. Revision 0 means that the metalake was deleted. */
  follow(head: Head): void {
    const { database } = this;
    if (head.revision === (database.snapshots.get(head.id)?.revision ?? 0)) return;
    this.revisions++;
    if (head.revision === 0) database.snapshots.delete(head.id);
    // The next decision meets a failure again, and reports it.
    else snapshotAt(database, head, false).catch(() => {});
  }
}
