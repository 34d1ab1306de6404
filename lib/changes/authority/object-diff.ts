/** Pairs each object after a write with its version before the write, across renames. */
import { renamesBetween } from '../../engine';
import type { Versions } from '../../model/edited';
import type { Renames } from '../../model/renames';
import type { DataObject, State } from '../../model/state';
import { findObject } from '../../model/tree';
import { versionsDiffering } from './differences';

/** A leaf that has another full name after the write. */
export type Move = Required<Versions<DataObject>>;

export class ObjectDiff {
  readonly renames: Renames;
  readonly moves: readonly Move[];
  /** The objects that differ, with their ancestors. A renamed leaf comes once, in both its versions. */
  readonly differing: readonly Versions<DataObject>[];
  private readonly newNames: ReadonlyMap<string, string>;
  private readonly oldNames: ReadonlyMap<string, string>;

  constructor(
    readonly before: State,
    readonly after: State,
  ) {
    this.renames = renamesBetween(before, after);
    this.moves = [...this.renames.leaves].flatMap(([from, to]) => {
      const [old, now] = [findObject(before, from)?.object, findObject(after, to)?.object];
      return old && old.type === now?.type ? { old, now } : [];
    });
    this.newNames = new Map(this.moves.map(({ old, now }) => [old.fullName, now.fullName]));
    this.oldNames = new Map(this.moves.map(({ old, now }) => [now.fullName, old.fullName]));
    const inPlace = [...versionsDiffering(before.catalogs, after.catalogs)].filter((each) => !this.isMoved(each));
    this.differing = [...inPlace, ...this.moves];
  }

  /** Whether this is one half of a move, which a comparison by name takes for a dropped object or a new one. */
  isMoved({ old, now }: Versions<DataObject>): boolean {
    return old ? !now && this.newNames.has(old.fullName) : !!now && this.oldNames.has(now.fullName);
  }

  newName(oldName: string): string {
    return this.newNames.get(oldName) ?? oldName;
  }

  oldName(newName: string): string {
    return this.oldNames.get(newName) ?? newName;
  }
}
