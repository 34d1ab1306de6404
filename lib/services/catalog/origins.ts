import { BY_HAND, claimsOf, sourceNamesOf, type Holder, type Item } from '../../model/origins';
import type { Assignment, Id } from '../../model/state';
import { isEqual } from '../../model/values';

/** Who gave something. Absent where a person alone did. */
export interface Origin {
  readonly sources: readonly string[];
  readonly byHand: boolean;
}

export interface ValueOrigin extends Origin {
  /** Absent: the tag with all its values. */
  readonly value?: string;
}

/** Tells who gave each part of one thing. */
export class Origins {
  private readonly claims;

  constructor(holder: Holder) {
    this.claims = claimsOf(holder.origins);
  }

  of(item: Item<Id>): Origin | undefined {
    const sourceNames = sourceNamesOf(item, this.claims);
    const sources = sourceNames.filter((sourceName) => sourceName !== BY_HAND);
    return sources.length > 0 ? { sources, byHand: sourceNames.includes(BY_HAND) } : undefined;
  }

  /** One entry, unless the values have different sources. None if no source gave any. */
  ofTag({ tag, values }: Assignment, column?: string): ValueOrigin[] {
    const details = values.length > 0 ? values : [undefined];
    const all = details.map((detail) => this.of({ list: 'tags', ref: tag, detail, column }));
    const [first] = all;
    if (all.every((origin) => isEqual(origin, first))) return first ? [first] : [];
    return all.map((origin, at) => ({ value: values[at], sources: [], byHand: true, ...origin }));
  }
}
