import { text } from '../../model/definitions/fields';
import { type Item, keyOf } from '../../model/origins';
import type { Placed } from '../inventory';
import type { SyncReport } from './report';
import type { ViewSource } from '../../model/state';

export interface DesiredItem extends Placed {
  readonly item: Item;
  readonly source: string;
  /** The source only names this object or column on the way to something else. It gives it only if it is new. */
  readonly isPassing?: boolean;
}

export interface DesiredComment extends Placed {
  readonly text: string;
  readonly source: string;
}

const tagKey = (ref: string, column?: string): string => keyOf({ list: 'tags', ref, column });

/** What the sources of one import say of one thing, in our names. */
export class DesiredState {
  list: DesiredItem[] = [];
  /** The descriptions by column. The thing's own is under `undefined`. */
  comments?: Map<string | undefined, DesiredComment>;
  private held?: Set<string>;

  add(item: Item | undefined, source: string, place: string, isPassing?: boolean): void {
    if (item) this.list.push({ item, source, place, isPassing });
  }

  /** The first description counts. */
  describe(
    report: SyncReport,
    { comment, place }: Placed & { comment?: string },
    source: string,
    column?: string,
  ): void {
    if (!comment?.trim() || this.comments?.has(column)) return;
    const valid = report.checked(text, comment, 'description', place);
    if (valid) (this.comments ??= new Map()).set(column, { text: valid, source, place });
  }

  /** A tag that had to be skipped stays as the source gave it before: a slip in a value must not take a mask off. */
  hold(tag: string, column?: string): void {
    (this.held ??= new Set()).add(tagKey(tag, column));
  }

  holds({ list, ref, column }: Item): boolean {
    return list === 'tags' && (this.held?.has(tagKey(ref, column)) ?? false);
  }
}

/** What one source says of a view, in our names. */
export interface DesiredView {
  readonly source: string;
  readonly reads: readonly ViewSource[];
  /** `reads` is the whole list. Otherwise it adds to what the source gave before, and `removed` is taken back. */
  readonly isWhole: boolean;
  readonly removed: readonly string[];
  readonly definitionHash?: string;
  readonly isExact: boolean;
}
