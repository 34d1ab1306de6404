/** What is known of whether an engine does what the simulator says. None of it calls the engine. */
import { LIMITS } from '../../model/limits';
import type { Failed, Standing, TargetSummary } from '../../model/targets';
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

const WRITE_THEM = 'Run "tagwarden rollout --watch" beside Trino.';

/** Trino's rules give more than they should, and no watch is about to write new ones. */
function undelivered({ watchedAt = 0, progress }: StoredTarget, revoking: boolean, now: number): Failed | undefined {
  const { inForce, owed, needsRules } = progress;
  if (!inForce || !(revoking || needsRules)) return undefined;
  const at = owed?.since ?? now;
  const isWatched = watchedAt >= inForce.asOf && now - watchedAt < HEARD_MS;
  if (isWatched && now - at < LIMITS.watchGraceSeconds * 1000) return undefined;
  const what = revoking
    ? 'Access has been taken away, but Trino still gives the old access'
    : "Trino's tables have changed, and its rules do not fit them any more";
  return { at, message: `${what}: nothing has written the new rules. ${WRITE_THEM}`, attempts: 1 };
}

/** A watch that has died reports nothing. It counts only if it wrote the last rules. */
function silence({ watchedAt = 0, progress: { inForce } }: StoredTarget, now: number): Failed | undefined {
  if (!inForce || watchedAt < inForce.asOf || now < watchedAt + SILENCE_MS) return undefined;
  const message = `Its watch was last heard from at ${formatTime(watchedAt)}, so Trino still gives the old access. Start the watch again.`;
  return { at: watchedAt + SILENCE_MS, message, attempts: 1 };
}

function contactWith({
  checked,
  progress: { inForce, confirmedAt = 0 },
}: StoredTarget): Pick<Status, 'checkedAt' | 'unreachable'> {
  if (!inForce) return {};
  const checkedAt = Math.max(checked?.at ?? 0, confirmedAt);
  const problem = checked?.problem;
  return { checkedAt: checkedAt || undefined, unreachable: problem && problem.at >= checkedAt ? problem : undefined };
}

function verifiedOf(target: StoredTarget, now: number): Status['verified'] {
  if (!target.verified) return undefined;
  const { fingerprint: _fingerprint, ...verified } = target.verified;
  return { ...verified, isOutdated: isOutdated(target, now) };
}

export type Status = Pick<
  TargetSummary,
  'standing' | 'digest' | 'failure' | 'revoking' | 'checkedAt' | 'unreachable' | 'verified' | 'verifyFailure'
>;

export async function statusOf(opened: Opened, now: number): Promise<Status> {
  const { target } = opened;
  const { inForce, owed, needsRules, failure: noted } = target.progress;
  const digest = await digestAt(await liveSource(opened), now);
  const isBehind = inForce?.digest !== digest || Boolean(needsRules);
  const revoking = (await waitingOn(opened, now)).losses.length > 0;
  const isTrino = target.settings.kind === 'trino';
  const failure = noted
    ? { ...noted, retryAt: isRetried(target) ? noted.retryAt : undefined }
    : isTrino && isBehind
      ? (undelivered(target, revoking, now) ?? silence(target, now))
      : undefined;

  const contact = contactWith(target);
  const isSeen = !contact.unreachable && now - (contact.checkedAt ?? 0) <= LIMITS.confirmedSeconds * 1000;
  const standing = (): Standing => {
    if (!inForce) return 'new';
    if (isBehind) return inForce.digest !== digest && changesAt(opened) <= now ? 'overdue' : 'pending';
    return isSeen && !failure && (isTrino || !owed) ? 'current' : 'unknown';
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

export const isTroubled = ({ failure, unreachable, verified, verifyFailure, standing }: Status): boolean =>
  Boolean(failure ?? unreachable ?? verifyFailure) ||
  Boolean(verified?.errors || verified?.unchecked) ||
  standing === 'overdue';
