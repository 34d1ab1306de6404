import { createHash } from 'node:crypto';
import { requireViewAccess } from '../changes';
import { CLASH, isSame, merge } from '../changes/undo/merge';
import type { Change } from '../model/change';
import type { BundleDef } from '../model/definitions';
import { exportBundle, exportedParts, sameContent } from '../model/export';
import { Refusal } from '../model/faults';
import type { HistoryEntry } from '../model/history';
import { emptyState, type State } from '../model/state';
import { formatTime } from '../model/time';
import { distinct, isEqual, listed, quote } from '../model/values';
import { ADMINISTRATOR_NAME, type Actor, rightsIn } from './actor';
import type { Database, Snapshot } from './database';
import type { Prisma } from './generated/client';
import type { Provenance } from './log';
import type { Store } from './store';

/** How many revisions a refusal names. It counts the rest. */
const NAMED_REVISIONS = 10;

/** The metalake's name is no part of it, as a file can be applied under any. */
const fingerprintOf = (bundle: BundleDef): string =>
  createHash('sha256')
    .update(JSON.stringify({ ...bundle, metalake: undefined }))
    .digest('hex')
    .slice(0, 32);

/** The `fingerprint` in the file that `loadBundle` made these changes from. */
export const basisOf = (changes: readonly Change[]): string | undefined =>
  changes.find((change) => change.op === 'bundle.load')?.bundle.fingerprint;

/** Whether it holds no more than a new metalake does. */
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

/**
 * Files that leave the server and come back. The log notes which fingerprint a revision was exported under, and which
 * one the file that made it had. The latest such revision is what a file with that fingerprint knows of.
 */
export class Bundles {
  constructor(
    private readonly database: Database,
    private readonly store: Store,
  ) {}

  /** The metalake as it is now, with its `fingerprint`. */
  async export(actor: Actor, metalake: string): Promise<BundleDef> {
    const live = await this.store.open(actor, metalake);
    const { metalakeId, revision, state } = live;
    requireViewAccess(rightsIn(actor, live), 'export the bundle');
    const bundle = exportBundle(state);
    const fingerprint = fingerprintOf(bundle);
    await this.database.use((prisma) =>
      prisma.logEntry.updateMany({ where: { metalakeId, revision }, data: { exportedAs: fingerprint } }),
    );
    await this.store.securityLog.record({
      kind: 'EXPORTED',
      metalakeId,
      actor,
      detail: `The bundle, at revision ${revision}`,
    });
    const { version, metalake: name, ...content } = bundle;
    return { version, metalake: name, fingerprint, ...content };
  }

  /** What a file would change, and who changed it last, tell as much as the bundle and the history do. */
  async openToApply(actor: Actor, metalake: string): Promise<Snapshot> {
    const live = await this.store.open(actor, metalake);
    requireViewAccess(rightsIn(actor, live), 'apply a bundle');
    return live;
  }

  /**
   * Throws a Refusal 'stale' if a file would wipe out what was changed on the server since it was exported or last
   * applied. `changes` come from `loadBundle`. Spread the answer into the write's provenance, even when forced: it ties
   * the write to the revision that was checked, and lets the same file be edited and applied again.
   */
  async refuseIfStale(
    actor: Actor,
    metalake: string,
    changes: readonly Change[],
    { force = false } = {},
  ): Promise<Pick<Provenance, 'basis' | 'atRevision'>> {
    const basis = basisOf(changes);
    const live = await this.openToApply(actor, metalake);
    if (basis === undefined || force) return { basis };
    const passed = { basis, atRevision: live.revision };
    const known = await this.revisionWhere(live, { OR: [{ basis }, { exportedAs: basis }] }, 'desc');
    // For a file from elsewhere, its first apply here stands in for its export.
    const exported =
      (await this.revisionWhere(live, { exportedAs: basis }, 'desc')) ??
      (await this.revisionWhere(live, { basis }, 'asc'));
    if (exported === live.revision || isEmpty(live.state)) return passed;
    // Exported from another server, or another metalake, with this very content.
    if (known === undefined && fingerprintOf(exportBundle(live.state)) === basis) return passed;

    const { after } = await this.store.preview(actor, metalake, changes);
    const stateAt = async (revision = 0): Promise<State> => (await this.store.history.stateAt(live, revision)).state;
    const lost = wipedOut(await stateAt(exported), await stateAt(known), live.state, after);
    if (lost.length === 0) return passed;

    const since = live.revision - (exported ?? 0);
    const { entries } = await this.store.history.entries(live, { take: Math.min(since, NAMED_REVISIONS) });
    const sentences = [
      known === undefined
        ? `The file was not exported from this metalake, and would wipe out what is there: ${listed(lost)}.`
        : `The file would wipe out what was changed on the server since revision ${exported}: ${listed(lost)}.`,
      ...entries.map(entrySentence),
      ...(since > entries.length ? [`Earlier revisions since then: ${since - entries.length}.`] : []),
    ];
    throw new Refusal(
      'stale',
      sentences.map((message) => ({ message, path: ['fingerprint'] })),
    );
  }

  private async revisionWhere(
    { metalakeId, revision }: Snapshot,
    marks: Prisma.LogEntryWhereInput,
    order: 'asc' | 'desc',
  ): Promise<number | undefined> {
    const where = { metalakeId, revision: { lte: revision }, ...marks };
    const entry = await this.database.use((prisma) =>
      prisma.logEntry.findFirst({ where, orderBy: { revision: order }, select: { revision: true } }),
    );
    return entry?.revision;
  }
}
