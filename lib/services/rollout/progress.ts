/** What is noted of a rollout. Write progress only in the target's turn. */
import { isAppliedByServer } from '../../model/engines';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { type Failed, type Report, stepNoun } from '../../model/targets';
import { counted, quote } from '../../model/values';
import type { Actor, Basis, InForce, Progress, StoredTarget } from '../../store';
import type { Granted } from '../../targets/granted';
import { nextChange } from '../../targets/intended';
import type { InTurn, Opened } from './opening';
import type { RolloutSource } from './source';

export type Approved = NonNullable<Progress['approved']>;

/** Whether the engine may have access of ours. */
export const isOut = ({ progress }: StoredTarget): boolean =>
  Boolean(progress.inForce ?? progress.begun ?? progress.approved);

/** Whether the server has a reason of its own to go to the engine again. */
export function isRetried({ settings, progress: { begun, owed, faults, failure } }: StoredTarget): boolean {
  return isAppliedByServer(settings) && Boolean(begun ?? owed ?? faults ?? (settings.automatic && failure));
}

export const messageOf = (error: unknown): string =>
  isRefusal(error) ? error.message : 'The server ran into a fault. Its log has the details.';

export const retryAfter = (attempts: number): number =>
  Date.now() + Math.min(LIMITS.firstRetrySeconds * 2 ** (attempts - 1), LIMITS.longestRetrySeconds) * 1000;

export function failed(message: string, { failure }: Progress): Failed {
  const attempts = (failure?.attempts ?? 0) + 1;
  return { at: Date.now(), message, attempts, retryAt: retryAfter(attempts) };
}

export const approvedAt = (
  { revision, mapping }: Basis,
  { state }: RolloutSource,
  asOf: number,
  digest: string,
): Approved => ({
  revision,
  mapping,
  asOf,
  dueAt: nextChange(state, mapping.catalog, asOf),
  digest,
});

/** When a policy next starts or runs out after the last rollout, by its revision's dates or by today's. */
export function changesAt({ live, target }: Opened): number {
  const { inForce } = target.progress;
  if (!inForce) return Infinity;
  return Math.min(inForce.dueAt ?? Infinity, nextChange(live.state, inForce.mapping.catalog, inForce.asOf) ?? Infinity);
}

/** Without the lock, the progress is another process's to write. */
export async function noteFailed({ store, target, lost }: InTurn, error: unknown, progress: Progress): Promise<void> {
  if (!lost?.aborted) await store.targets.note(target.id, { ...progress, failure: failed(messageOf(error), progress) });
}

/** A rollout that the engine refused in part is a failure, which is tried again. */
export function faultsIn(reports: readonly Report[], before: Progress): Pick<Progress, 'faults' | 'failure'> {
  const faults = reports.filter(({ isFault }) => isFault);
  const [first] = faults;
  if (!first) return {};
  const place = first.object === undefined || first.message.includes(first.object) ? '' : `${first.object}: `;
  const more = faults.length > 1 ? ` It has ${counted(faults.length - 1, 'more fault')}.` : '';
  const message = `A part of it did not go out. ${place}${first.message}${more}`;
  return { faults: faults.slice(0, LIMITS.keptDrift), failure: failed(message, before) };
}

const CAUSE_TEXTS: Record<InForce['cause'], (revision: number) => string> = {
  asked: (revision) => `Revision ${revision}`,
  revision: (revision) => `Revision ${revision}`,
  time: () => "A policy's date or a user's end date",
  revocation: () => 'A revocation',
  restore: () => 'The access of the last rollout, restored',
};

/** Notes a rollout. One that changed the engine, by so many `steps`, goes to the security log. */
export async function noteDone(
  { store, target, lost }: InTurn,
  progress: Progress & { readonly inForce: InForce },
  { steps, granted, actor }: { steps: number; granted?: Granted; actor?: Actor },
): Promise<void> {
  lost?.throwIfAborted();
  const { cause, revision } = progress.inForce;
  const detail = `${CAUSE_TEXTS[cause](revision)} to the target ${quote(target.name)}: ${counted(steps, stepNoun(target.settings.kind))}.`;
  const event = { kind: 'ROLLED_OUT', metalakeId: target.metalakeId, actor, detail } as const;
  await store.targets.note(target.id, progress, { granted, event: steps > 0 ? event : undefined });
}

/** After a removal, nothing may bring the access back unasked. */
export async function noteRemoved({ store, target, lost }: InTurn, actor?: Actor): Promise<void> {
  lost?.throwIfAborted();
  const detail = `All access was removed from the target ${quote(target.name)}.`;
  await store.targets.note(
    target.id,
    {},
    { event: { kind: 'ROLLED_OUT', metalakeId: target.metalakeId, actor, detail } },
  );
  await store.targets.noteVerified(target.id);
}
