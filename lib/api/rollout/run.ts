/** The one way in which the server changes an engine. Call it in the target's turn. */
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { type Compiled, type Failed, stepNoun } from '../../model/targets';
import { counted, isEqual, quote } from '../../model/values';
import type { Actor, InForce, Progress } from '../../store';
import { nextChange } from '../../targets/intended';
import { isInDoubt } from '../../targets/target';
import { narrowing, type Source } from '../../targets/timed';
import { compiled, digestAt, driverFor, liveSource, mappingIn, removal } from './compile';
import type { Opened } from './opening';

export type Job = NonNullable<Progress['begun']>;

export const latest = ({ live, target }: Opened): Pick<Job, 'revision' | 'mapping'> => ({
  revision: live.revision,
  mapping: target.settings.mapping,
});

async function sourceOf(opened: Opened, { revision, mapping }: Job, now: number): Promise<Source> {
  const { store, live, target } = opened;
  const { state } = await store.history.stateAt(live, revision);
  const source = { state, mapping: mappingIn(state, mapping) };
  if (revision === live.revision && isEqual(mapping, target.settings.mapping)) return source;
  const liveDigest = await digestAt(liveSource(opened), now);
  if ((await digestAt(source, now)) === liveDigest) return source;
  const { inForce } = target.progress;
  // A revision that was asked for and cut short is newer than the one in force.
  const since = inForce?.revision === revision ? (inForce.heldAt ?? inForce.asOf) : now;
  return narrowing(source, since, live.state, now);
}

export function failed(message: string, { failure }: Progress): Failed {
  const [at, attempts] = [Date.now(), (failure?.attempts ?? 0) + 1];
  const seconds = Math.min(LIMITS.firstRetrySeconds * 2 ** (attempts - 1), LIMITS.longestRetrySeconds);
  return { at, message, attempts, retryAt: at + seconds * 1000 };
}

export function inForceAfter(job: Job, source: Source, done: Pick<Compiled, 'at' | 'digest'>, steps: number): InForce {
  const { revision, mapping, cause, by } = job;
  const dueAt = nextChange(source.state, mapping.catalog, done.at);
  const { heldAt } = source;
  return { revision, mapping, cause, by, steps, at: Date.now(), asOf: done.at, digest: done.digest, heldAt, dueAt };
}

/** Notes a rollout, or with no `inForce` a removal, after which nothing may bring the access back unasked. */
export async function noteDone(opened: Opened, inForce: InForce | undefined, actor?: Actor): Promise<void> {
  const { store, target } = opened;
  const detail = inForce
    ? `Revision ${inForce.revision} to the target ${quote(target.name)}: ${counted(inForce.steps, stepNoun(target.settings.kind))}.`
    : `All access was removed from the target ${quote(target.name)}.`;
  const event = { kind: 'ROLLED_OUT', metalakeId: target.metalakeId, actor, detail } as const;
  await store.targets.note(target.id, { inForce }, ...(inForce?.steps === 0 ? [] : [event]));
  if (!inForce) await store.targets.noteVerified(target.id);
}

export async function run(opened: Opened & { lost?: AbortSignal }, job: Job, actor?: Actor): Promise<Compiled> {
  const { store, target } = opened;
  await store.targets.note(target.id, { ...target.progress, begun: job });
  let done: Compiled;
  let inForce: InForce | undefined;
  try {
    const driver = await driverFor(opened);
    if (job.remove) done = removal(await driver.remove({ dryRun: false }), job.revision);
    else {
      const at = Date.now();
      const source = await sourceOf(opened, job, at);
      done = await compiled(driver, 'apply', source, { revision: job.revision, at, isUrgent: job.cause === 'time' });
      inForce = inForceAfter(job, source, done, done.steps.length);
    }
  } catch (error) {
    const message = isRefusal(error) ? error.message : 'The server ran into a fault. Its log has the details.';
    // Access that may be in the engine must not be forgotten, or it would never run out.
    const begun = isInDoubt(error) ? job : target.progress.begun;
    // Without the lock, the progress is another process's to write.
    if (!opened.lost?.aborted)
      await store.targets.note(target.id, { ...target.progress, begun, failure: failed(message, target.progress) });
    throw error;
  }
  opened.lost?.throwIfAborted();
  await noteDone(opened, inForce, actor);
  return done;
}
