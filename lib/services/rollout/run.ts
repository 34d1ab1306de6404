/** Rollouts and removals that someone asks for. Call them in the target's turn. */
import { runInSlices } from '../../changes/slices';
import { isRefusal, Refusal } from '../../model/faults';
import type { Compiled, Rollout } from '../../model/targets';
import { quote } from '../../model/values';
import type { Actor, Progress } from '../../store';
import { hashOf } from '../../targets/hash';
import { grantedOf, withQueryNames } from '../../targets/granted';
import { isInDoubt } from '../../targets/target';
import { compiled, connect, digestsIn, REMOVAL, survey } from './compile';
import type { InTurn } from './opening';
import { approvedAt, faultsIn, noteDone, noteFailed, noteRemoved } from './progress';
import { accessAt, digestAt, latest, liveSource } from './source';

type Job = NonNullable<Progress['begun']>;

const stale = (what: string): Refusal =>
  new Refusal('stale', `${what} as in that preview, so nothing was run. Look at it again.`);

/** Refuses any other statements than those of the preview that gave `shown`. */
export const approving =
  ({ target }: InTurn, shown: string | undefined) =>
  ({ steps }: Rollout): void => {
    const expected = shown === undefined ? undefined : digestsIn(shown).steps;
    if (expected !== undefined && expected !== hashOf(steps))
      throw stale(`The SQL for ${quote(target.name)} is not the same`);
  };

/** `work` calls `begin` before it changes the engine, so that another process can finish what a dead one left. */
async function attempt<T>(opened: InTurn, job: Job, work: (begin: () => Promise<void>) => Promise<T>): Promise<T> {
  const { id, progress } = opened.target;
  const note = (noted: Progress): Promise<void> => opened.store.targets.note(id, noted);
  try {
    return await work(() => note({ ...progress, begun: job }));
  } catch (error) {
    if (isRefusal(error) && error.kind === 'stale' && !opened.lost?.aborted) await note(progress);
    // Access that may be in the engine must not be forgotten, or it would never run out.
    else await noteFailed(opened, error, isInDoubt(error) ? { ...progress, begun: job } : progress);
    throw error;
  }
}

/** `shown` is the digest of the preview that was read. */
export async function run(opened: InTurn, actor: Actor, shown?: string): Promise<Compiled> {
  const { target, live } = opened;
  const job: Job = { ...latest(opened), cause: 'asked', by: actor.name };
  const { done, approved, access, intended, rollout } = await attempt(opened, job, async (begin) => {
    const { driver, intend, opened: surveyed } = await survey(opened);
    const [source, at] = [await liveSource(surveyed), Date.now()];
    const [access, digest] = [await accessAt(source, at), await digestAt(source, at)];
    if (shown !== undefined && digestsIn(shown).access !== digest)
      throw stale(`What ${quote(target.name)} should give is not the same`);
    const intended = await intend(access);
    await begin();
    const rollout = await driver.apply(intended, approving(opened, shown));
    const done = compiled(opened, { revision: live.revision, at, digest }, rollout, intended);
    return { done, access, intended, rollout, approved: approvedAt(job, source, at, digest) };
  });
  const steps = done.steps.length;
  const inForce = { ...job, ...approved, at: Date.now(), steps };
  const progress = { inForce, approved, confirmedAt: done.at, ...faultsIn(done.reports, target.progress) };
  const granted = withQueryNames(await runInSlices(grantedOf(access)), intended, rollout);
  await noteDone(opened, progress, { steps, actor, granted });
  return done;
}

/** A removal that the engine refuses in part stays begun, so the server tries the rest again and restores nothing. */
export async function remove(opened: InTurn, actor?: Actor, shown?: string): Promise<Compiled> {
  const { store, target, live } = opened;
  const job: Job = { ...latest(opened), cause: 'asked', by: actor?.name, remove: true };
  const rollout = await attempt(opened, job, async (begin) => {
    const { driver } = await connect(opened);
    await begin();
    return driver.remove({ dryRun: false, approve: approving(opened, shown) });
  });
  const { failure } = faultsIn(rollout.reports, target.progress);
  if (failure) await store.targets.note(target.id, { ...target.progress, begun: job, failure });
  else await noteRemoved(opened, actor);
  return compiled(opened, { revision: live.revision, at: Date.now(), digest: REMOVAL }, rollout);
}
