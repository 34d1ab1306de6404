/** What the server does by itself to a target that it applies. Call it in the target's turn. */
import { runInSlices } from '../../changes/slices';
import type { RolloutCause } from '../../model/targets';
import { isEqual } from '../../model/values';
import type { InForce, Progress } from '../../store';
import { grantedOf, withQueryNames } from '../../targets/granted';
import { leftWithNothing } from '../../targets/narrowing';
import { isInDoubt } from '../../targets/target';
import { type Allowed, allowedNow } from './approved';
import { connect, survey } from './compile';
import type { InTurn, Opened } from './opening';
import { type Approved, approvedAt, changesAt, faultsIn, isOut, isRetried, noteDone, noteFailed } from './progress';
import { remove } from './run';
import { digestAt, latest, liveSource } from './source';

type Owed = NonNullable<Progress['owed']>;

const mayRetry = ({ failure }: Progress, now: number): boolean => (failure?.retryAt ?? 0) <= now;

/** Most revisions leave a target as it is, which its digest tells without reading what it was given. */
async function isUntouched(opened: Opened, now: number): Promise<boolean> {
  const { approved, begun } = opened.target.progress;
  if (!approved || begun || (approved.dueAt ?? Infinity) <= now) return false;
  return approved.digest === (await digestAt(await liveSource(opened), now));
}

const hasMoved = (opened: Opened, { revision, mapping }: Approved): boolean =>
  opened.target.settings.automatic && !isEqual({ revision, mapping }, latest(opened));

/** Whether `follow` has nothing to do, so that the target's turn need not be taken. */
export async function isFollowed(opened: Opened, now: number): Promise<boolean> {
  const { target } = opened;
  const { approved } = target.progress;
  if (!isOut(target)) return !target.settings.automatic;
  if (!approved || isRetried(target) || hasMoved(opened, approved) || changesAt(opened) <= now) return false;
  return isUntouched(opened, now);
}

function owedFor(opened: Opened, isChanged: boolean, now: number): Owed {
  const { settings, progress } = opened.target;
  const { begun, owed, approved } = progress;
  if (begun) return { since: now, cause: begun.cause, by: begun.by };
  if (owed && !(isChanged && owed.cause === 'restore')) return owed;
  if (!isChanged || (!approved && progress.inForce)) return { since: now, cause: 'restore' };
  const cause: RolloutCause = changesAt(opened) <= now ? 'time' : settings.automatic ? 'revision' : 'revocation';
  return { since: now, cause };
}

/** Notes that the target has been compared with a later revision, or a later date, and needed nothing. */
async function noteUnchanged(opened: InTurn, held: Approved, now: number): Promise<void> {
  const { id, settings, progress } = opened.target;
  const { inForce, owed } = progress;
  const isMoved = hasMoved(opened, held);
  const approved = isMoved ? approvedAt(latest(opened), await liveSource(opened), now, held.digest) : held;
  if (isEqual(approved, progress.approved) && (owed || changesAt(opened) > now)) return;
  const moved = inForce &&
    !owed && { ...inForce, ...(settings.automatic && latest(opened)), asOf: now, dueAt: approved.dueAt };
  await opened.store.targets.note(id, { ...progress, approved, inForce: moved || inForce });
}

/** It is stored before the engine is asked, so that no later rollout of the server's can give back what it takes. */
async function owing(opened: InTurn, { access, losses, approved }: Allowed, owed: Owed): Promise<InTurn> {
  const { store, target, lost } = opened;
  const progress = { ...target.progress, begun: undefined, approved, owed };
  const granted = await runInSlices(grantedOf(access, losses));
  lost?.throwIfAborted();
  await store.targets.note(target.id, progress, { granted });
  return { ...opened, target: { ...target, progress } };
}

/** A rollout that ran nothing keeps the time, cause and author of the last one that ran something. */
function inForceAfter(
  { live, target }: Opened,
  { approved, gains }: Allowed,
  owed: Owed,
  steps: number,
  now: number,
): InForce {
  const { inForce: last } = target.progress;
  const { cause, by } = owed;
  const shown = last && steps === 0 && cause !== 'asked' ? last : { cause, by, steps, at: Date.now() };
  return {
    ...approved,
    revision: gains.length > 0 ? approved.revision : live.revision,
    heldAt: gains.length > 0 ? approved.asOf : undefined,
    asOf: now,
    at: shown.at,
    cause: shown.cause,
    by: shown.by,
    steps: shown.steps,
  };
}

async function deliver(start: InTurn, planned: Allowed | undefined, now: number, fingerprint?: string): Promise<void> {
  const { target } = start;
  const isChange = (allowed: Allowed, { target }: Opened): boolean =>
    Boolean(target.progress.begun) || allowed.approved.digest !== target.progress.approved?.digest;
  const isChanged = planned !== undefined && isChange(planned, start);
  let owed = owedFor(start, isChanged, now);
  let opened = isChanged ? await owing(start, planned, owed) : start;
  try {
    // At thousands of tables the whole rollout takes seconds, for which a leaver need not wait.
    const leavers = planned ? leftWithNothing(planned) : [];
    const cut = leavers.length > 0 ? await (await connect(opened)).driver.cutOff?.(leavers) : undefined;
    const { driver, intend, opened: surveyed } = await survey(opened);
    const isSame = surveyed.target.surveyDigest === target.surveyDigest;
    const allowed = (isSame && planned) || (await allowedNow(surveyed, now));
    if (!allowed) return;
    opened = surveyed;
    if (isChange(allowed, opened)) {
      owed = owedFor(opened, true, now);
      opened = await owing(opened, allowed, owed);
    }

    const intended = await intend(allowed.access);
    const rollout = await driver.apply({ ...intended, isUrgent: true });
    const steps = (cut?.length ?? 0) + rollout.steps.length;
    const progress = {
      inForce: inForceAfter(opened, allowed, owed, steps, now),
      approved: allowed.approved,
      confirmedAt: now,
      // Statements change the fingerprint, so the next check compares once more.
      fingerprint: steps === 0 ? fingerprint : undefined,
      // The failure of a rollout that someone asked for stands while its gains wait.
      failure: allowed.gains.length > 0 && !isRetried(target) ? target.progress.failure : undefined,
      ...faultsIn(rollout.reports, target.progress),
    };
    const granted = withQueryNames(await runInSlices(grantedOf(allowed.access)), intended, rollout);
    await noteDone(opened, progress, { steps, granted });
  } catch (error) {
    const isInEngine = isOut(target) || isInDoubt(error);
    await noteFailed(opened, error, isInEngine ? { ...opened.target.progress, owed } : target.progress);
    throw error;
  }
}

/**
 * Delivers what has been revoked, what a date or the switch gives, and what a failure has left. A change never waits
 * for the retry of an earlier failure. With the engine's `fingerprint`, it also restores what the engine has lost.
 */
export async function follow(opened: InTurn, fingerprint?: string): Promise<void> {
  const { target } = opened;
  const { progress } = target;
  const now = Date.now();
  const isDue = mayRetry(progress, now);
  if (progress.begun?.remove) return isDue ? void (await remove(opened)) : undefined;
  if (!isOut(target) && !(target.settings.automatic && isDue)) return;

  const isAltered = fingerprint !== undefined && fingerprint !== progress.fingerprint;
  const needsEngine = isAltered || (isRetried(target) && isDue);
  const planned = (await isUntouched(opened, now))
    ? undefined
    : await allowedNow(opened, now).catch(async (error: unknown) => {
        if (isDue) await noteFailed(opened, error, progress);
        throw error;
      });
  const approved = planned?.approved ?? progress.approved;
  if (needsEngine || progress.begun || approved?.digest !== progress.approved?.digest)
    return deliver(opened, planned, now, fingerprint);
  if (approved) await noteUnchanged(opened, approved, now);
}
