/** What can be done with any list of changes: plan it, propose it or write it. */
import { LIMITS } from '../model/limits';
import { type Changes, getStore, type Preview, type Provenance, type Snapshot } from '../store';
import { type DryRun, dryRunOf } from './plans/dry-run';
import { sendRehearsed } from './proposals';
import type { Requester } from './requester';
import { touchedBy } from './rollout';

export interface WriteOptions extends Omit<Provenance, 'approver'> {
  readonly dryRun?: boolean;
  /** If the write needs approval, it is sent as a proposal with this reason. */
  readonly propose?: string;
  /** What a proposal without a message is called. By default that is the route. */
  readonly title?: string;
}

export type Submitted = { readonly preview: Preview } | { readonly proposal: number } | { readonly written: Snapshot };

export async function submit(
  requester: Requester,
  changes: Changes,
  { dryRun, propose, title, ...provenance }: WriteOptions,
): Promise<Submitted> {
  const { store, actor, metalake } = requester;
  const { route, message = title ?? route, basis, atRevision } = provenance;
  if (dryRun || propose !== undefined) {
    const preview = await store.preview(actor, metalake, changes, atRevision);
    if (dryRun) return { preview };
    if (preview.refusal)
      return { proposal: await sendRehearsed(requester, preview, { basis, message, reason: propose ?? '' }) };
  }
  return { written: await store.write(actor, metalake, changes, provenance) };
}

/** The answer to a dry run, with the targets that the write would touch. `shorten` leaves out very long lists. */
export async function planOf(preview: Preview, signal?: AbortSignal, shorten?: boolean): Promise<DryRun> {
  const { before, after, revision, rights } = preview;
  const [store, at] = [getStore(), Date.now()];
  // A metalake that is being created has neither targets nor patterns.
  const live = revision > 0 && before !== after ? await store.current(before.name) : undefined;
  const targets =
    live && (await touchedBy(store, live.metalakeId, rights, { state: before, at }, { state: after, at }));
  const patterns = live && before.catalogs !== after.catalogs ? (await store.patterns.of(live)).patterns : undefined;
  const plan = await dryRunOf(preview, { signal, patterns, mostNames: shorten ? LIMITS.planNames : undefined });
  return { targets: targets?.length ? targets : undefined, ...plan };
}
