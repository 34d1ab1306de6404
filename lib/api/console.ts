import { type Actor, hasPassword, openMetalake } from '../auth';
import { isMetalakeOwner, seesEveryone } from '../changes';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { getStore } from '../store';
import { runInSlices } from '../views/slices';
import type { Context } from '../views/view';

/** What the views may read on this actor's behalf. Refuses someone who is not an enabled user of the metalake. */
export async function contextFor(actor: Actor, metalake: string, signal?: AbortSignal): Promise<Context> {
  const { state, revision, user } = await openMetalake(actor, metalake);
  const store = await getStore();
  return {
    state,
    revision,
    now: Date.now(),
    viewer: {
      name: user?.name ?? actor.name,
      isAdministrator: actor.isAdministrator,
      canWrite: isMetalakeOwner(state, user?.id),
      seesEveryone: seesEveryone(state, user),
    },
    run: (task) => runInSlices(task, signal),
    preview: (changes) => store.preview(actor, metalake, changes),
    recentRevisions: (most) => store.recentLog(metalake, most),
    hasPassword: (id) => hasPassword(metalake, id),
  };
}

/** A body must state its length, so that one past the limit is refused unread. */
export async function jsonBody(request: Request): Promise<unknown> {
  if (!(Number(request.headers.get('content-length') ?? NaN) <= LIMITS.requestBytes)) {
    throw new Refusal('invalid', `A request needs a Content-Length of at most ${LIMITS.requestBytes} bytes.`);
  }
  return parseJson(await request.text());
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal('invalid', 'What was sent is not JSON.');
  }
}
