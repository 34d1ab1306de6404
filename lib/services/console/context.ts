import { z } from 'zod';
import { type Actor, hasPassword, invitationStatus } from '../../auth';
import { requireViewAccess } from '../../changes';
import { runInSlices } from '../../changes/slices';
import { openDraft, previewStep } from '../drafts';
import { ProposalReader } from '../proposals/reader';
import { Requester } from '../requester';
import { type Context, viewerOf } from '../view';

/** What to look at in place of the live state. */
export const Lens = z.object({
  draft: z.coerce.number().pipe(z.int32()).optional(),
  revision: z.coerce.number().pipe(z.int32()).optional(),
});

/** What the views may read of the live state on a requester's behalf. */
export function liveContext(requester: Requester, signal?: AbortSignal): Context {
  const { store, actor, metalake, live, rights } = requester;
  return {
    requester,
    state: live.state,
    live: live.state,
    now: Date.now(),
    rights,
    viewer: viewerOf(rights, actor),
    run: (task) => runInSlices(task, signal),
    preview: (changes) => store.preview(actor, metalake, changes),
    draft: (id) => openDraft(requester, id),
    proposals: new ProposalReader(requester),
    tagPatterns: () => store.patterns.of(live),
    hasPassword: (id) => hasPassword(metalake, id),
    invitation: (id) => invitationStatus(actor, requester.live, id),
  };
}

/** The same through a lens. Refuses an actor who is not an enabled user of the metalake. */
export async function contextFor(
  actor: Actor,
  metalake: string,
  signal?: AbortSignal,
  { draft, revision }: z.output<typeof Lens> = {},
): Promise<Context> {
  const requester = await Requester.open(actor, metalake);
  const context = liveContext(requester, signal);
  if (revision !== undefined) {
    requireViewAccess(context.rights, 'see the history');
    return { ...context, state: await requester.stateAt(revision), now: (await requester.entryAt(revision)).at };
  }
  if (draft === undefined) return context;
  const { state } = await context.draft(draft);
  return { ...context, state, preview: (changes) => previewStep(requester, state, changes) };
}
