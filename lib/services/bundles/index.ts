/**
 * Bundles that leave the server and come back. The log notes the fingerprint under which a revision was exported, and
 * that of the file that made it. A file knows the latest revision that has its fingerprint in either way.
 */
import { createHash } from 'node:crypto';
import { requireViewAccess } from '../../changes';
import { CLASH, isSame, merge } from '../../changes/undo/merge';
import type { Change } from '../../model/change';
import type { BundleDef } from '../../model/definitions';
import { exportBundle, exportedParts, sameContent } from '../../model/export';
import { isRefusal, Refusal } from '../../model/faults';
import type { HistoryEntry } from '../../model/history';
import { emptyState, type State } from '../../model/state';
import { formatTime } from '../../model/time';
import { distinct, isEqual, listed, quote } from '../../model/values';
import { type Actor, ADMINISTRATOR_NAME, getStore, type Provenance, requireRevision } from '../../store';
import { Requester } from '../requester';
import { submit, type Submitted, type WriteOptions } from '../write';

/** How many revisions a refusal names. It counts the rest. */
const NAMED_REVISIONS = 10;

/** The fingerprint leaves out the metalake's name, because a file can be applied under any name. */
const fingerprintOf = (bundle: BundleDef): string =>
  createHash('sha256')
    .update(JSON.stringify({ ...bundle, metalake: undefined }))
    .digest('hex')
    .slice(0, 32);

/** The `fingerprint` in the file that `loadBundle` made these changes from. */
export const basisOf = (changes: readonly Change[]): string | undefined =>
  changes.find((change) => change.op === 'bundle.load')?.bundle.fingerprint;

/** A bundle's changes, keeping the metalake's name whatever the file calls it. */
export const underName = (changes: readonly Change[], name: string): Change[] => [
  ...changes,
  { op: 'metalake.update', value: { name } },
];

/** Whether a state holds no more than a new metalake does. */
function isEmpty(state: State): boolean {
  if (state.catalogs.size > 0 || [...state.users.byName.keys()].some((name) => name !== ADMINISTRATOR_NAME))
    return false;
  const { owners, users, comment } = state;
  return sameContent(state, { ...emptyState(state.name), owners, users, comment });
}

/**
 * What the file lacks of the server's state. Since `known`, that is any part that it does not have just as it is.
 * Between `exported` and `known` the edits may be the file's own, and it may edit them again, but not drop them: that
 * is what a second copy of the same export would do.
 */
function wipedOut(exported: State, known: State, live: State, after: State): string[] {
  const [first, now, next] = [exportedParts(exported), exportedParts(live), exportedParts(after)];
  const last = known === exported ? first : known === live ? now : exportedParts(known);
  return distinct([...first.keys(), ...last.keys(), ...now.keys()]).filter((part) => {
    if (isEqual(now.get(part), next.get(part))) return false;
    if (!isEqual(last.get(part), now.get(part))) return true;
    const merged = merge(first.get(part), next.get(part), now.get(part));
    return merged !== CLASH && !isSame(merged, next.get(part));
  });
}

const entrySentence = ({ revision, actor, route, at, message }: HistoryEntry): string =>
  `Revision ${revision} was made by ${quote(actor)} (${route}, ${formatTime(at)})${message ? `: ${quote(message)}` : ''}.`;

/** The metalake as it is now, with its `fingerprint`. */
export async function exportMetalake(requester: Requester): Promise<BundleDef> {
  const { store, live, rights } = requester;
  requireViewAccess(rights, 'export the bundle');
  const bundle = exportBundle(live.state);
  const fingerprint = fingerprintOf(bundle);
  await store.history.noteExport(live, fingerprint);
  await requester.recordExport(`The bundle, at revision ${live.revision}`);
  const { version, metalake, ...content } = bundle;
  return { version, metalake, fingerprint, ...content };
}

/** What a file would change, and who changed that last, tell as much as the bundle and the history do. */
const requireMayApply = ({ rights }: Requester): void => requireViewAccess(rights, 'apply a bundle');

/**
 * Refuses a file that would wipe out what was changed on the server since the file was exported or last applied.
 * `changes` come from `loadBundle`. The answer belongs in the write's provenance, even with `force`: it ties the write
 * to the revision that was checked, and lets the same file be edited and applied again.
 */
export async function refuseIfStale(
  requester: Requester,
  changes: readonly Change[],
  force?: boolean,
): Promise<Pick<Provenance, 'basis' | 'atRevision'>> {
  const { store, actor, metalake, live } = requester;
  requireMayApply(requester);
  const basis = basisOf(changes);
  if (basis === undefined || force) return { basis };
  const passed = { basis, atRevision: live.revision };
  const { exports, applies } = await store.history.revisionsOf(live, basis);
  const known = exports.length + applies.length > 0 ? Math.max(exports.at(-1) ?? 0, applies.at(-1) ?? 0) : undefined;
  // For a file from elsewhere, its first apply here stands in for its export.
  const exported = exports.at(-1) ?? applies[0];
  if (exported === live.revision || isEmpty(live.state)) return passed;
  // The file was exported from another server or metalake that had this very content.
  if (known === undefined && fingerprintOf(exportBundle(live.state)) === basis) return passed;

  const { after } = await store.preview(actor, metalake, changes);
  const lost = wipedOut(await requester.stateAt(exported ?? 0), await requester.stateAt(known ?? 0), live.state, after);
  if (lost.length === 0) return passed;

  const since = live.revision - (exported ?? 0);
  const { entries } = await store.history.entries(live, { take: Math.min(since, NAMED_REVISIONS) });
  const sentences = [
    known === undefined
      ? `The file was not exported from this metalake, and would wipe out what is there: ${listed(lost)}.`
      : `The file would wipe out what was changed on the server since revision ${exported}: ${listed(lost)}.`,
    ...entries.map(entrySentence),
    ...(since > entries.length ? [`Earlier revisions since then: ${since - entries.length}.`] : []),
  ];
  const faults = sentences.map((message) => ({ message, path: ['fingerprint'] }));
  throw new Refusal('stale', faults);
}

/**
 * Replaces a metalake with a bundle, or creates it. `load` reads the bundle, and is called only for an actor who may
 * apply one.
 */
export async function applyBundle(
  actor: Actor,
  metalake: string,
  load: (onto: State | undefined) => Promise<Change[]>,
  { force, ...options }: WriteOptions & { readonly force?: boolean },
): Promise<Submitted> {
  // Only the administrator is told that a metalake is missing.
  const opened = await Requester.open(actor, metalake).catch((error: unknown) => {
    if (!isRefusal(error) || error.kind !== 'missing') throw error;
  });
  if (opened) requireMayApply(opened);
  requireRevision(options.atRevision, opened?.live.revision);
  const loaded = await load(opened?.live.state);
  const changes = underName(loaded, metalake);
  if (!opened) {
    if (options.dryRun) return { preview: await getStore().previewMetalake(actor, changes) };
    const provenance = { ...options, basis: basisOf(loaded) };
    return { written: await getStore().createMetalake(actor, metalake, loaded, provenance), changed: true };
  }
  const requester = await opened.reopen();
  const { basis, atRevision = options.atRevision } = await refuseIfStale(requester, changes, force);
  requireRevision(options.atRevision, atRevision);
  return submit(requester, changes, { ...options, title: 'Apply a bundle', basis, atRevision });
}
