import { z } from 'zod';
import { type Actor, hasPassword } from '../../auth';
import { requireViewAccess } from '../../changes';
import { runInSlices } from '../../changes/slices';
import { listDrafts, openDraft, previewStep } from '../drafts';
import { entryOf } from '../history/views';
import { ProposalReader } from '../proposals/reader';
import { Requester } from '../requester';
import { targetsSeenBy } from '../rollout';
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
    revision: live.revision,
    now: Date.now(),
    rights,
    viewer: viewerOf(rights, actor),
    run: (task) => runInSlices(task, signal),
    preview: (changes) => store.preview(actor, metalake, changes),
    history: (query) => store.history.entries(live, query),
    stateAt: (past) => requester.stateAt(past),
    drafts: () => listDrafts(requester),
    draft: (id) => openDraft(requester, id),
    proposals: new ProposalReader(requester),
    targets: targetsSeenBy(store, actor, metalake),
    tagPatterns: () => store.patterns.of(live),
    hasPassword: (id) => hasPassword(metalake, id),
  };
}

/** The same through a lens. Refuses an actor who is not an enabled user of the metalake. */
export async function contextFor(
  actor: Actor,
  metalake: string,
  signal?: AbortSignal,
  { draft, revision }: z.output<typeof Lens> = {},
): Promise<Context> {
  const context = liveContext(await Requester.open(actor, metalake), signal);
  if (revision !== undefined) {
    requireViewAccess(context.rights, 'see the history');
    return { ...context, state: await context.stateAt(revision), now: (await entryOf(context, revision)).at };
  }
  if (draft === undefined) return context;
  const { state } = await context.draft(draft);
  return { ...context, state, preview: (changes) => previewStep(context.requester, state, changes) };
}
