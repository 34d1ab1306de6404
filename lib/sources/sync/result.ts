import type { Change } from '../../model/change';
import type { Dropped } from '../../model/dropped';
import type { ObjectType } from '../../model/vocabulary';
import type { Note } from '../inventory';

export interface SyncOptions {
  /** The name of the source, for all the inventories. Otherwise each has its own. */
  readonly source?: string;
  /** Drops what is `gone`. */
  readonly dropMissing?: boolean;
  /** Also removes, and drops, what is otherwise kept because that lifts a restriction. */
  readonly liftRestrictions?: boolean;
  /** What a server remembers of dropped things. Without it, nothing that has a restricting tag is dropped. */
  readonly dropped?: readonly Dropped[];
  /** A restriction that has expired by then does not count. By default, now. */
  readonly at?: number;
}

/** An object or column that the source gave before and gives no longer. What is below it is not listed. */
export interface Gone {
  readonly fullName: string;
  readonly type: ObjectType;
  /** Why it stays even with `dropMissing`, such as `"dbt:shop" also gives it`. */
  readonly keptBecause?: string;
  /** It stays only for a restriction's sake, so `liftRestrictions` drops it. */
  readonly isRestricted?: boolean;
}

export const COUNTED = [
  'objects',
  'columns',
  'tags',
  'assignments',
  'owners',
  'collections',
  'placements',
  'users',
  'groups',
  'members',
  'attributes',
  'roles',
  'policies',
] as const;
/**
 * `assignments`: a tag, or one value of it, on a thing. `placements`: a thing in a collection. `members`: of groups and
 * roles. `attributes`: one value of a user or group.
 */
export type Counted = (typeof COUNTED)[number];

export interface Count {
  /** How many the input has, without those that are skipped. */
  readonly read: number;
  readonly added: number;
  readonly removed: number;
}

export interface SyncResult {
  /** The names under which the import is remembered. */
  readonly sources: readonly string[];
  /** These make one write, and so one step of a draft. There are none if there is nothing to change. */
  readonly changes: Change[];
  /** The notes of the readers and of the sync. */
  readonly notes: readonly Note[];
  readonly gone: readonly Gone[];
  readonly counts: Readonly<Record<Counted, Count>>;
}
