import type { Actor } from '../auth';
import { loadBundle, loadSqlParser } from '../changes';
import { restore, revert } from '../changes/undo';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { State } from '../model/state';
import { getStore, type Snapshot } from '../store';
import { tokenOf } from '../views/plan/source';
import { contextFor } from './console';

export interface Applying {
  readonly draft: number;
  /** That of the plan on screen. */
  readonly token: string;
  readonly message: string;
  readonly reason: string;
}

/** Commits a draft as one revision, if its plan on today's state is the one that was seen. */
export async function applyDraft(
  actor: Actor,
  metalake: string,
  { token, message, reason, ...asked }: Applying,
): Promise<Snapshot> {
  const store = await getStore();
  const live = await store.open(actor, metalake);
  const draft = await store.drafts.openForChange(actor, live, asked.draft);
  const stale = draft.steps.filter(({ id }) => draft.stale.has(id));
  const faults = stale.map(({ id, message }) => ({
    path: [],
    message: `The step "${message}" no longer fits: ${draft.stale.get(id)}`,
  }));
  if (faults.length > 0) throw new Refusal('stale', faults);
  if (draft.state === live.state) throw new Refusal('invalid', 'This draft changes nothing.');
  if (!message.trim()) throw new Refusal('invalid', [{ path: ['message'], message: 'Say what this is for.' }]);

  const context = { ...(await contextFor(actor, metalake)), live: live.state, draft: async () => draft };
  if ((await tokenOf(context, draft.id)) !== token) {
    throw new Refusal('stale', 'The plan is no longer the one that you saw. Close this, and read the new one first.');
  }
  const changes = draft.steps.flatMap((step) => step.changes);
  return store.write(actor, metalake, changes, { route: 'draft', message, reason, atRevision: live.revision }, draft);
}

/** Starts a draft of one step, whose changes are worked out from the live state. Answers with its id. */
async function draftFrom(
  actor: Actor,
  metalake: string,
  name: string,
  changesFor: (live: Snapshot) => Promise<Change[]>,
): Promise<number> {
  const store = await getStore();
  const live = await store.open(actor, metalake);
  // Working them out reads the history, which is not for everyone.
  await store.drafts.preview(actor, live, live.state, []);
  await loadSqlParser();
  return store.drafts.create(actor, live, name, { message: name, changes: await changesFor(live) });
}

export async function draftUndo(
  actor: Actor,
  metalake: string,
  how: 'revert' | 'restore',
  revision: number,
): Promise<number> {
  const store = await getStore();
  // The draft undoes what there is now, not what comes before it is applied, and its name says so.
  const latest = (await store.open(actor, metalake)).revision;
  const name =
    how === 'revert' ? `Revert revision ${revision}` : `Restore revision ${revision}, undoing those up to ${latest}`;
  return draftFrom(actor, metalake, name, async (live) => {
    const stateAt = async (past: number): Promise<State> => (await store.history.stateAt(live, past)).state;
    return how === 'revert'
      ? revert(live.state, await stateAt(revision - 1), await stateAt(revision))
      : restore(live.state, await stateAt(revision));
  });
}

export interface Upload {
  readonly file: string;
  readonly text: string;
  readonly force: boolean;
}

/** The draft holds the file's differences, not the file, so that it undoes nothing that is done before it is applied. */
export async function draftUpload(actor: Actor, metalake: string, { file, text, force }: Upload): Promise<number> {
  const store = await getStore();
  return draftFrom(actor, metalake, `Upload ${file}`.slice(0, LIMITS.nameLength), async (live) => {
    const loaded = await loadBundle(text, file);
    const changes: Change[] = [...loaded.changes, { op: 'metalake.update', value: { name: live.state.name } }];
    await store.bundles.refuseIfStale(actor, metalake, changes, { force });
    return restore(live.state, (await store.preview(actor, metalake, changes)).after);
  });
}
