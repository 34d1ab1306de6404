import { z } from 'zod';
import { type Actor, credentialsOf, hasPassword, openMetalake, readSecurityLog } from '../../auth';
import { requireViewAccess } from '../../changes';
import { getStore, rightsIn } from '../../store';
import { runInSlices } from '../../changes/slices';
import { entryOf } from '../history/views';
import { type Context, viewerOf } from '../view';
import { targetsSeenBy } from '../rollout';

/** What to look at in place of the live state. */
export const Lens = z.object({
  draft: z.coerce.number().pipe(z.int32()).optional(),
  revision: z.coerce.number().pipe(z.int32()).optional(),
});

/** What the views may read on this actor's behalf. Refuses someone who is not an enabled user of the metalake. */
export async function contextFor(
  actor: Actor,
  metalake: string,
  signal?: AbortSignal,
  lens: z.output<typeof Lens> = {},
): Promise<Context> {
  const live = await openMetalake(actor, metalake);
  const { state, revision } = live;
  const rights = rightsIn(actor, live);
  const store = await getStore();
  const context: Context = {
    state,
    live: state,
    revision,
    now: Date.now(),
    rights,
    viewer: viewerOf(rights, actor),
    run: (task) => runInSlices(task, signal),
    preview: (changes) => store.preview(actor, metalake, changes),
    history: (query) => store.history.entries(live, query),
    stateAt: async (past) => (await store.history.stateAt(live, past)).state,
    drafts: () => store.drafts.list(actor, live),
    draft: (id) => store.drafts.open(actor, live, id),
    proposals: store.proposals.seenBy(actor, live),
    imports: store.imports.seenBy(actor, live),
    connections: () => store.connections.list(actor, live),
    targets: targetsSeenBy(store, actor, state.name),
    tagPatterns: () => store.patterns.of(live),
    hasPassword: (id) => hasPassword(metalake, id),
    credentials: (user) => credentialsOf(actor, metalake, user),
    securityLog: (query) => readSecurityLog(actor, metalake, query),
  };
  if (lens.revision !== undefined) {
    requireViewAccess(rights, 'see the history');
    return { ...context, state: await context.stateAt(lens.revision), now: (await entryOf(context, lens.revision)).at };
  }
  if (lens.draft === undefined) return context;
  const before = (await context.draft(lens.draft)).state;
  return {
    ...context,
    state: before,
    preview: async (changes) => ({ before, ...(await store.drafts.preview(actor, live, before, changes)) }),
  };
}
