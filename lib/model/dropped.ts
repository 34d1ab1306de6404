import type { Assignment } from './state';
import type { ObjectType } from './vocabulary';

/**
 * What is remembered of a name that has gone, until something has it again. That is every column of a leaf that
 * stays, and every object that had a tag of its own or on a column. A tag may have been deleted since.
 */
export interface Dropped {
  /** Canonical. A column's follows the renames of its leaf. */
  readonly fullName: string;
  readonly type: ObjectType;
  readonly tags: readonly Assignment[];
  /** The columns of a leaf. */
  readonly columns: readonly { readonly name: string; readonly tags: readonly Assignment[] }[];
  /** It was not dropped, and goes on under another name. */
  readonly isRenamed?: boolean;
  /** The revision that took it away. */
  readonly revision: number;
}
