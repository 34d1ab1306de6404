/** Where a view stops showing a restriction, which opens the restricted data as lifting it on the source would. */
import {
  either,
  engineOf,
  NOBODY,
  readersBySource,
  sameTraits,
  type Task,
  type UserSet,
  viewsIn,
} from '../../../engine';
import { editedIn } from '../../../model/edited';
import { lineageOf } from '../../../model/names';
import type { Renames } from '../../../model/renames';
import type { DataObject, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { isLeafType } from '../../../model/vocabulary';
import type { Counterparts } from '../counterparts';
import type { Crowds } from './crowds';
import { bare } from './pairs';
import { type Showing, Showings } from './showings';

export interface Unshown extends Showing {
  /** Its name before the write, if it had one. */
  readonly view: string;
}

const keyOf = ({ policy, on, source, column }: Pick<Showing, 'policy' | 'on' | 'source' | 'column'>): string =>
  [policy.id, on, source, ...(column === undefined ? [] : [column])].join('\0');

export class ViewContrast {
  private readonly old: Showings;
  private readonly now: Showings;

  constructor(
    private readonly counterparts: Counterparts,
    private readonly crowds: Crowds,
  ) {
    this.old = new Showings(counterparts.before, crowds.old);
    this.now = new Showings(counterparts.after, crowds.now);
  }

  /** A view that reads one of these through others is not listed: it stops showing nothing that they do not. */
  *all(): Task<Unshown[]> {
    const { before, after, differing } = this.counterparts;
    if (viewsIn(before.catalogs).length + viewsIn(after.catalogs).length === 0) return [];
    const found: Unshown[][] = [];
    const dropped = new Set(differing.flatMap(({ old, now }) => (old && !now ? old : [])));
    for (const old of this.suspects()) {
      const now = dropped.has(old) ? undefined : findObject(after, this.counterparts.newName(old.fullName))?.object;
      found.push(this.between(old, now));
      yield;
    }
    for (const { old, now } of differing) {
      if (old || !now?.reads || !hasFilter(after, now.fullName)) continue;
      const born = this.now.of({ ...bare(now, before), reviewed: now.reviewed });
      found.push(this.lost(now, born, this.now.of(now), after, undefined));
      yield;
    }
    return found.flat();
  }

  /** What one view showed before the write, and another does not after it. A view that is missing shows nothing. */
  between(old: DataObject, now: DataObject | undefined): Unshown[] {
    const { before, renames } = this.counterparts;
    const shown = this.old.of(old);
    return shown.length === 0 ? [] : this.lost(old, shown, now ? this.now.of(now) : [], before, renames);
  }

  private lost(view: DataObject, was: Showing[], is: Showing[], home: State, renames: Renames | undefined): Unshown[] {
    const kept = new Map<string, UserSet>();
    const keep = (key: string, users: UserSet): unknown => kept.set(key, either(kept.get(key) ?? NOBODY, users));
    for (const showing of is) {
      keep(keyOf(showing), showing.users);
      // A view that reads a whole source reads a dropped column again when it is back.
      if (showing.on === 'column' && showing.isWhole) keep(keyOf({ ...showing, column: undefined }), showing.users);
    }
    const isLost = (showing: Showing): boolean => {
      if (showing.on === 'new leaf' && engineOf(home).locate(showing.source)) return false;
      // A leaf that is renamed to a missing source's name would take the view along with its next rename.
      if (showing.on === 'new leaf' && renames?.formerName(showing.source) !== undefined) return true;
      const source = renames?.leaves.get(showing.source) ?? showing.source;
      const column = showing.column && (renames?.columnsOf(showing.source).get(showing.column) ?? showing.column);
      const [exact, whole] = [column, undefined].map((name) => kept.get(keyOf({ ...showing, source, column: name })));
      const users = exact ?? whole;
      return users === undefined || this.crowds.leaving(showing.users, users) !== NOBODY;
    };
    return was.filter(isLost).map((showing) => ({ ...showing, view: view.fullName }));
  }

  /** The views that differ or read a leaf that does, and those on which a filter may stand for other people. */
  private suspects(): Set<DataObject> {
    const { before, after, differing } = this.counterparts;
    const readers = readersBySource(before);
    const suspects = new Set<DataObject>();
    const containers = new Set<string>();
    for (const { old, now } of differing) {
      if (!old) continue;
      if (old.reads) suspects.add(old);
      if (!isLeafType(old.type) && now && !sameTraits(old, now)) containers.add(old.fullName);
      for (const name of [old, now].flatMap((leaf) => (leaf && readers.get(leaf.fullName)) ?? [])) {
        const reader = engineOf(before).locate(name);
        if (reader) suspects.add(reader.object);
      }
    }
    const isAnywhere = this.filtersMayMove();
    for (const view of isAnywhere || containers.size > 0 ? viewsIn(before.catalogs) : []) {
      const isReached = isAnywhere || lineageOf(view.fullName).some((name) => containers.has(name));
      if (isReached && hasFilter(after, view.fullName)) suspects.add(view);
    }
    return suspects;
  }

  /** Only through owners can one filter take in other people on a view than on its source. */
  private filtersMayMove(): boolean {
    const { before, after } = this.counterparts;
    if (editedIn(before.policies, after.policies).some(({ now }) => now?.type === 'system_row_filter')) return true;
    if (this.crowds.old === this.crowds.now && before.collections === after.collections) return false;
    return engineOf(after).root.rulebook.policies.some(
      ({ type, subjects, except }) => type === 'system_row_filter' && subjects.owners.length + except.owners.length > 0,
    );
  }
}

const hasFilter = (state: State, fullName: string): boolean =>
  !!engineOf(state).locate(fullName)?.site.blocs.filters.length;
