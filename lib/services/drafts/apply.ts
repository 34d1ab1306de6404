import { z } from 'zod';
import type { Draft } from '../../changes/draft';
import { changesNothing } from '../../changes/edits';
import type { Change } from '../../model/change';
import { Refusal, refusalAt } from '../../model/faults';
import { claim } from '../../store/drafts';
import { openToChange } from '.';
import { liveContext } from '../console/context';
import { tokenOf } from '../plans/source';
import { sendProposal } from '../proposals';
import type { Requester } from '../requester';

/** `token` is that of the plan on screen. `reason` is for the tests and guardrails that it breaks. */
export const Applying = z.object({ draft: z.int32(), token: z.string(), message: z.string(), reason: z.string() });
export type Applying = z.output<typeof Applying>;

/** `why` is for the approver. */
export const Proposing = Applying.extend({ why: z.string() });
export type Proposing = z.output<typeof Proposing>;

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
  if (changesNothing(live.state, draft.state))
    throw new Refusal('invalid', 'This draft changes nothing, so there is nothing to apply.');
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
  const written = await store.write(actor, metalake, changes, provenance, (tx, revision) =>
    claim(tx, draft, { by: requester.requireUser(), as: revision }),
  );
  return { metalake: written.state.name, revision: written.revision };
}

/** Sends a draft's steps, as they are now, for approval. Answers with the proposal's id. */
export async function proposeDraft(requester: Requester, proposing: Proposing): Promise<number> {
  const words = { message: proposing.message, reason: proposing.why, breakReason: proposing.reason };
  return sendProposal(requester, { ...(await reviewedDraft(requester, proposing)), ...words });
}
