import { z } from 'zod';
import type { Actor } from '../../auth';
import { loadBundle, loadSqlParser, requireViewAccess } from '../../changes';
import type { Draft } from '../../changes/draft';
import { restore, revert } from '../../changes/undo';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import { getStore, rightsIn, type Snapshot } from '../../store';
import { claim } from '../../store/drafts';
import { tokenOf } from '../plans/source';
import { contextFor } from '../console/context';

/** `token` is that of the plan on screen. */
export const Applying = z.object({ draft: z.int32(), token: z.string(), message: z.string(), reason: z.string() });
export type Applying = z.output<typeof Applying>;

/** A draft that is fit to go live, if its plan on today's state is the one that was seen. */
async function asSeen(
  actor: Actor,
  metalake: string,
  { token, message, ...asked }: Applying,
): Promise<{ draft: Draft; changes: Change[]; atRevision: number }> {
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

  const context = {
    ...(await contextFor(actor, metalake)),
    live: live.state,
    rights: rightsIn(actor, live),
    draft: async () => draft,
  };
  if ((await tokenOf(context, { draft: draft.id })) !== token) {
    throw new Refusal('stale', 'The plan is no longer the one that you saw. Close this, and read the new one first.');
  }
  return { draft, changes: draft.steps.flatMap((step) => step.changes), atRevision: live.revision };
}

/** Commits a draft as one revision. */
export async function applyDraft(actor: Actor, metalake: string, applying: Applying): Promise<Snapshot> {
  const store = await getStore();
  const seen = (): ReturnType<typeof asSeen> => asSeen(actor, metalake, applying);
  const { draft, changes, atRevision } = await store.securityLog.watch(actor, metalake, 'draft', seen);
  const provenance = { route: 'draft', message: applying.message, reason: applying.reason, atRevision };
  return store.write(actor, metalake, changes, provenance, (tx, revision) => claim(tx, draft, revision));
}

/** Sends a draft's steps, as they are now, for approval. Answers with the proposal's id. */
export async function proposeDraft(actor: Actor, metalake: string, applying: Applying): Promise<number> {
  const seen = await asSeen(actor, metalake, applying);
  const { message, reason } = applying;
  return (await getStore()).proposals.send(actor, metalake, { ...seen, message, reason });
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
  requireViewAccess(rightsIn(actor, live), 'start a draft from the history or a bundle');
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
