/** What one import notes for the next among an object's `ids`. The database holds these, so their form must stay. */
import { fingerprint } from '../../model/fingerprint';
import { type Item, keyOf } from '../../model/origins';
import type { Sourced } from '../../model/state';

/** The table was partitioned or inherited from. */
export const PARENT: Item = { list: 'ids', ref: 'parent' };

/** The source documented this column, and its list of all the columns lacked it. */
export const unlistedMark = (column: string): Item => ({ list: 'ids', ref: `unlisted ${fingerprint({ column })}` });

/** The leaf has been taken for the successor of this one. */
export const successorMark = (fullName: string): Item => ({ list: 'ids', ref: `after ${fingerprint({ fullName })}` });

export const hasMark = ({ origins }: Sourced, mark: Item): boolean =>
  origins?.some(({ gives }) => gives.includes(keyOf(mark))) ?? false;
