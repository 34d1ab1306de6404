/** Drafts of one step, whose changes are worked out from the history or from a bundle. Each answers with its id. */
import { z } from 'zod';
import { loadBundle, loadSqlParser, requireViewAccess } from '../../changes';
import { restore, revert } from '../../changes/undo';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { createDraft } from '.';
import { refuseIfStale, underName } from '../bundles';
import type { Requester } from '../requester';

/** `ifNone` says why there is nothing to put in the draft. */
async function draftFrom(
  requester: Requester,
  { name, ifNone }: { name: string; ifNone: string },
  workOut: () => Promise<Change[]>,
): Promise<number> {
  requireViewAccess(requester.rights, 'start a draft from the history or a bundle');
  await loadSqlParser();
  const changes = await workOut();
  if (changes.length === 0) throw new Refusal('invalid', `${ifNone}, so this changes nothing.`);
  return createDraft(requester, name, { message: name, changes });
}

export const Undo = z.enum(['revert', 'restore']);
export type Undo = z.output<typeof Undo>;

export function draftUndo(requester: Requester, how: Undo, revision: number): Promise<number> {
  const { live } = requester;
  if (how === 'revert') {
    const ifNone = `Revision ${revision} has been undone already`;
    return draftFrom(requester, { name: `Revert revision ${revision}`, ifNone }, async () =>
      revert(live.state, await requester.stateAt(revision - 1), await requester.stateAt(revision)),
    );
  }
  // The draft does not undo revisions that are made before it is applied, and its name says so.
  const name = `Restore revision ${revision}, undoing those up to ${live.revision}`;
  const ifNone = `Everything is as it was after revision ${revision}`;
  return draftFrom(requester, { name, ifNone }, async () => restore(live.state, await requester.stateAt(revision)));
}

export const Upload = z.object({ file: z.string(), text: z.string(), force: z.boolean() });
export type Upload = z.output<typeof Upload>;

/** The draft holds the file's differences, not the file, so that it undoes nothing that is done before it is applied. */
export function draftUpload(requester: Requester, { file, text, force }: Upload): Promise<number> {
  const { store, actor, metalake, live } = requester;
  const name = `Upload ${file}`.slice(0, LIMITS.nameLength);
  return draftFrom(requester, { name, ifNone: 'Everything is as the file says' }, async () => {
    const changes = underName((await loadBundle(text, file)).changes, metalake);
    await refuseIfStale(await requester.reopen(), changes, force);
    return restore(live.state, (await store.preview(actor, metalake, changes)).after);
  });
}
