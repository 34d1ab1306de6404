/** What is known of whether an engine does what the simulator says. None of it calls the engine. */
import { ENGINES, isAppliedByServer } from '../../model/engines';
import { LIMITS } from '../../model/limits';
import type { Failed, TargetStatus, TargetSummary } from '../../model/targets';
import { formatTime } from '../../model/time';
import type { StoredTarget } from '../../store';
import { waitingOn } from './approved';
import type { Opened } from './opening';
import { changesAt, isRetried } from './progress';
import { digestAt, liveSource } from './source';
import { isOutdated } from './verify';

/** A watch is heard from every minute, unless it is waiting for rules. */
const HEARD_MS = 90_000;
const SILENCE_MS = 5 * 60_000;

/** The written rules give more than they should, and no watch is about to write new ones. */
function undelivered(target: StoredTarget, revoking: boolean, now: number): Failed | undefined {
  const { watchedAt = 0, progress, settings } = target;
  const { inForce, owed, needsRules } = progress;
  if (!inForce || !(revoking || needsRules)) return undefined;
  const at = owed?.since ?? now;
  const isWatched = watchedAt >= inForce.asOf && now - watchedAt < HEARD_MS;
  if (isWatched && now - at < LIMITS.watchGraceSeconds * 1000) return undefined;
  const { name } = ENGINES[settings.kind];
  const what = revoking
    ? `Access has been taken away, but ${name} still gives the old access`
    : `${name}'s tables have changed, and its rules do not fit them any more`;
  const message = `${what}: nothing has written the new rules. Run "tagwarden rollout --watch" beside ${name}.`;
  return { at, message, attempts: 1 };
}

/** A watch that has died reports nothing. It counts only if it wrote the last rules. */
function silence({ watchedAt = 0, progress: { inForce }, settings }: StoredTarget, now: number): Failed | undefined {
  if (!inForce || watchedAt < inForce.asOf || now < watchedAt + SILENCE_MS) return undefined;
  const message = `Its watch was last heard from at ${formatTime(watchedAt)}, so ${ENGINES[settings.kind].name} still gives the old access. Start the watch again.`;
  return { at: watchedAt + SILENCE_MS, message, attempts: 1 };
}

function contactWith({
  checked,
  progress: { inForce, confirmedAt = 0 },
}: StoredTarget): Pick<TargetState, 'checkedAt' | 'unreachable'> {
  if (!inForce) return {};
  const checkedAt = Math.max(checked?.at ?? 0, confirmedAt);
  const problem = checked?.problem;
  return { checkedAt: checkedAt || undefined, unreachable: problem && problem.at >= checkedAt ? problem : undefined };
}

function verifiedOf(target: StoredTarget, now: number): TargetState['verified'] {
  if (!target.verified) return undefined;
  const { fingerprint: _fingerprint, ...verified } = target.verified;
  return { ...verified, isOutdated: isOutdated(target, now) };
}

export type TargetState = Pick<
  TargetSummary,
  'standing' | 'digest' | 'failure' | 'revoking' | 'checkedAt' | 'unreachable' | 'verified' | 'verifyFailure'
>;

export async function statusOf(opened: Opened, now: number): Promise<TargetState> {
  const { target } = opened;
  const { inForce, owed, needsRules, failure: noted } = target.progress;
  const digest = await digestAt(await liveSource(opened), now);
  const isBehind = inForce?.digest !== digest || Boolean(needsRules);
  const revoking = (await waitingOn(opened, now)).losses.length > 0;
  const isByCommand = !isAppliedByServer(target.settings);
  const failure = noted
    ? { ...noted, retryAt: isRetried(target) ? noted.retryAt : undefined }
    : isByCommand && isBehind
      ? (undelivered(target, revoking, now) ?? silence(target, now))
      : undefined;

  const contact = contactWith(target);
  const isSeen = !contact.unreachable && now - (contact.checkedAt ?? 0) <= LIMITS.confirmedSeconds * 1000;
  const standing = (): TargetStatus => {
    if (!inForce) return 'new';
    if (isBehind) return inForce.digest !== digest && changesAt(opened) <= now ? 'overdue' : 'pending';
    return isSeen && !failure && (isByCommand || !owed) ? 'current' : 'unknown';
  };
  const { verifyFailure } = target;
  return {
    standing: standing(),
    digest,
    failure,
    revoking,
    ...contact,
    verified: verifiedOf(target, now),
    verifyFailure,
  };
}

export const isTroubled = ({ failure, unreachable, verified, verifyFailure, standing }: TargetState): boolean =>
  Boolean(failure ?? unreachable ?? verifyFailure) ||
  Boolean(verified?.errors || verified?.unchecked) ||
  standing === 'overdue';
