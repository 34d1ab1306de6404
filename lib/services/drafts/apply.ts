import { z } from 'zod';
import type { Draft } from '../../changes/draft';
import type { Change } from '../../model/change';
import { Refusal, refusalAt } from '../../model/faults';
import { claim } from '../../store/drafts';
import { openToChange } from '.';
import { liveContext } from '../console/context';
import { tokenOf } from '../plans/source';
import { sendProposal } from '../proposals';
import type { Requester } from '../requester';

/** `token` is that of the plan on screen. */
export const Applying = z.object({ draft: z.int32(), token: z.string(), message: z.string(), reason: z.string() });
export type Applying = z.output<typeof Applying>;

/** Refuses a draft unless all its steps fit, and its plan on the live state is the one that the requester saw. */
async function reviewedDraft(
  requester: Requester,
  { draft: id, token, message }: Applying,
): Promise<{ draft: Draft; changes: Change[]; atRevision: number }> {
  const { live } = requester;
  const draft = await openToChange(requester, id);
  const faults = draft.steps
    .filter(({ id }) => draft.stale.has(id))
    .map(({ id, message }) => ({ path: [], message: `The step "${message}" no longer fits: ${draft.stale.get(id)}` }));
  if (faults.length > 0) throw new Refusal('stale', faults);
  if (draft.state === live.state) throw new Refusal('invalid', 'This draft changes nothing.');
  if (!message.trim()) throw refusalAt('message', 'Say what this is for.');
  if ((await tokenOf({ ...liveContext(requester), draft: async () => draft }, { draft: id })) !== token)
    throw new Refusal('stale', 'The plan is no longer the one that you saw. Close this, and read the new one first.');
  return { draft, changes: draft.steps.flatMap((step) => step.changes), atRevision: live.revision };
}

/** A write can change the metalake's name. */
export interface Written {
  readonly metalake: string;
  readonly revision: number;
}

/** Commits a draft as one revision. */
export async function applyDraft(requester: Requester, applying: Applying): Promise<Written> {
  const { store, actor, metalake } = requester;
  const { draft, changes, atRevision } = await reviewedDraft(requester, applying);
  const provenance = { route: 'draft', message: applying.message, reason: applying.reason, atRevision };
  const written = await store.write(actor, metalake, changes, provenance, (tx, revision) => claim(tx, draft, revision));
  return { metalake: written.state.name, revision: written.revision };
}

/** Sends a draft's steps, as they are now, for approval. Answers with the proposal's id. */
export async function proposeDraft(requester: Requester, applying: Applying): Promise<number> {
  const { message, reason } = applying;
  return sendProposal(requester, { ...(await reviewedDraft(requester, applying)), message, reason });
}
