/** Where a view stops showing a restriction, which opens the restricted data as lifting it on the source would. */
import {
  either,
  engineOf,
  NOBODY,
  readersBySource,
  sameAttributes,
  type Task,
  type UserSet,
  variesByObject,
  viewsIn,
} from '../../../engine';
import { editedIn } from '../../../model/edited';
import { lineageOf } from '../../../model/names';
import type { Renames } from '../../../model/renames';
import type { DataObject, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { isLeafType } from '../../../model/vocabulary';
import type { ObjectDiff } from '../object-diff';
import type { PrincipalDiff } from './principal-diff';
import { bare } from './pairs';
import { type Exposure, Exposures } from './exposures';

export interface LostExposure extends Exposure {
  /** The view's name before the write, if it had one. */
  readonly view: string;
}

const keyOf = ({ policy, on, source, column }: Pick<Exposure, 'policy' | 'on' | 'source' | 'column'>): string =>
  [policy.id, on, source, ...(column === undefined ? [] : [column])].join('\0');

export class ViewDiff {
  private readonly old: Exposures;
  private readonly now: Exposures;

  constructor(
    private readonly diff: ObjectDiff,
    private readonly principalDiff: PrincipalDiff,
  ) {
    this.old = new Exposures(diff.before, principalDiff.old);
    this.now = new Exposures(diff.after, principalDiff.now);
  }

  /** Every exposure that the write removes. A view that reads a listed view loses no others, and is left out. */
  *all(): Task<LostExposure[]> {
    const { before, after, differing } = this.diff;
    if (viewsIn(before.catalogs).length + viewsIn(after.catalogs).length === 0) return [];
    const found: LostExposure[][] = [];
    const dropped = new Set(differing.flatMap(({ old, now }) => (old && !now ? old : [])));
    for (const old of this.candidates()) {
      const now = dropped.has(old) ? undefined : findObject(after, this.diff.newName(old.fullName))?.object;
      found.push(this.between(old, now));
      yield;
    }
    for (const { old, now } of differing) {
      if (old || !now?.reads || !hasFilter(after, now.fullName)) continue;
      const bareExposures = this.now.of({ ...bare(now, before), reviewed: now.reviewed });
      found.push(this.lost(now, bareExposures, this.now.of(now), after, undefined));
      yield;
    }
    return found.flat();
  }

  /** What one view showed before the write, and another does not after it. A view that is missing shows nothing. */
  between(old: DataObject, now: DataObject | undefined): LostExposure[] {
    const { before, renames } = this.diff;
    const shown = this.old.of(old);
    return shown.length === 0 ? [] : this.lost(old, shown, now ? this.now.of(now) : [], before, renames);
  }

  private lost(
    view: DataObject,
    was: Exposure[],
    is: Exposure[],
    home: State,
    renames: Renames | undefined,
  ): LostExposure[] {
    const kept = new Map<string, UserSet>();
    const keep = (key: string, users: UserSet): unknown => kept.set(key, either(kept.get(key) ?? NOBODY, users));
    for (const exposure of is) {
      keep(keyOf(exposure), exposure.users);
      // A view that reads a whole source reads a dropped column again when it is back.
      if (exposure.on === 'column' && exposure.isWhole) keep(keyOf({ ...exposure, column: undefined }), exposure.users);
    }
    const isLost = (exposure: Exposure): boolean => {
      if (exposure.on === 'new leaf' && engineOf(home).locate(exposure.source)) return false;
      // A leaf that is renamed to a missing source's name would take the view along with its next rename.
      if (exposure.on === 'new leaf' && renames?.formerName(exposure.source) !== undefined) return true;
      const source = renames?.leaves.get(exposure.source) ?? exposure.source;
      const column = exposure.column && (renames?.columnsOf(exposure.source).get(exposure.column) ?? exposure.column);
      const [exact, whole] = [column, undefined].map((name) => kept.get(keyOf({ ...exposure, source, column: name })));
      const users = exact ?? whole;
      return users === undefined || this.principalDiff.anyLeave(exposure.users, users);
    };
    return was.filter(isLost).map((exposure) => ({ ...exposure, view: view.fullName }));
  }

  /** The views that differ or read a leaf that does, and those on which a filter may stand for other people. */
  private candidates(): Set<DataObject> {
    const { before, after, differing } = this.diff;
    const readers = readersBySource(before);
    const candidates = new Set<DataObject>();
    const containers = new Set<string>();
    for (const { old, now } of differing) {
      if (!old) continue;
      if (old.reads) candidates.add(old);
      if (!isLeafType(old.type) && now && !sameAttributes(old, now)) containers.add(old.fullName);
      for (const name of [old, now].flatMap((leaf) => (leaf && readers.get(leaf.fullName)) ?? [])) {
        const reader = engineOf(before).locate(name);
        if (reader) candidates.add(reader.object);
      }
    }
    const isAnywhere = this.filtersMayMove();
    for (const view of isAnywhere || containers.size > 0 ? viewsIn(before.catalogs) : []) {
      const isReached = isAnywhere || lineageOf(view.fullName).some((name) => containers.has(name));
      if (isReached && hasFilter(after, view.fullName)) candidates.add(view);
    }
    return candidates;
  }

  /** Only through owners and tags' values can one filter take in other people on a view than on its source. */
  private filtersMayMove(): boolean {
    const { before, after } = this.diff;
    if (editedIn(before.policies, after.policies).some(({ now }) => now?.type === 'system_row_filter')) return true;
    if (this.principalDiff.old === this.principalDiff.now && before.collections === after.collections) return false;
    return engineOf(after).root.policyIndex.policies.some(
      (policy) => policy.type === 'system_row_filter' && variesByObject(policy),
    );
  }
}

const hasFilter = (state: State, fullName: string): boolean =>
  !!engineOf(state).locate(fullName)?.context.policyGroups.filters.length;
