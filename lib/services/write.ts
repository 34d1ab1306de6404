/** What can be done with any list of changes: plan it, propose it or write it. */
import { summaryOf } from '../changes/summary';
import type { Change } from '../model/change';
import { LIMITS } from '../model/limits';
import { type Actor, type Changes, getStore, type Preview, type Provenance, type Snapshot } from '../store';
import { type DryRun, dryRunOf } from './plans/dry-run';
import { sendRehearsed } from './proposals';
import type { Requester } from './requester';
import { touchedBy } from './rollout';

export interface WriteOptions extends Omit<Provenance, 'approver'> {
  readonly dryRun?: boolean;
  /** If the write needs approval, it is sent as a proposal with this reason. */
  readonly propose?: string;
  /** What a proposal without a message is called. By default its changes are put in words. */
  readonly title?: string;
}

/** A write that has changed nothing has made no revision: `written` is then the one that was there. */
export interface Committed {
  readonly written: Snapshot;
  readonly changed: boolean;
}

export type Submitted = { readonly preview: Preview } | { readonly proposal: number } | Committed;

async function commit(
  { store, actor, metalake }: Pick<Requester, 'store' | 'actor' | 'metalake'>,
  changes: Changes,
  provenance: Provenance,
): Promise<Committed> {
  let base: number | undefined;
  const inTurn: Changes = (before) => {
    base = before.revision;
    return typeof changes === 'function' ? changes(before) : changes;
  };
  const written = await store.write(actor, metalake, inTurn, provenance);
  return { written, changed: written.revision !== base };
}

export interface Outcome {
  /** A write can change the metalake's name. */
  readonly metalake: string;
  /** What was done, as the history has it. Absent: nothing changed, and there is no new revision. */
  readonly done?: string;
}

/** A write from a form. Without a message, the difference that it makes is put in words. */
export async function writeForm(
  actor: Actor,
  metalake: string,
  changes: readonly Change[],
  { message, reason }: Pick<Provenance, 'message' | 'reason'>,
  store = getStore(),
): Promise<Outcome> {
  let done = message;
  const describe: Provenance['describe'] = (...write) => (done = summaryOf(...write));
  const { written, changed } = await commit({ store, actor, metalake }, changes, {
    route: 'console',
    message,
    reason,
    describe,
  });
  return { metalake: written.state.name, done: changed ? done : undefined };
}

export async function submit(
  requester: Requester,
  changes: Changes,
  { dryRun, propose, title, ...provenance }: WriteOptions,
): Promise<Submitted> {
  const { store, actor, metalake } = requester;
  const { message = title, basis, atRevision } = provenance;
  if (dryRun || propose !== undefined) {
    const preview = await store.preview(actor, metalake, changes, atRevision);
    if (dryRun) return { preview };
    if (preview.refusal)
      return {
        proposal: await sendRehearsed(requester, preview, {
          basis,
          message,
          reason: propose ?? '',
          breakReason: provenance.reason,
        }),
      };
  }
  return commit(requester, changes, { describe: summaryOf, ...provenance });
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
