import type { Matches, Site } from '../../../engine';
import { IdentityCache } from '../../../model/maps';
import type { SystemPolicy } from '../../../model/state';
import type { Crowds } from './crowds';
import { essential, type Gain } from './gains';
import type { ColumnPair } from './pairs';
import { policiesGained, restrictionsLifted } from './sites';

/** What the policies on an object or column give, and which stop restricting. */
export interface Shift {
  readonly gains: readonly Gain[];
  readonly lifted: readonly SystemPolicy[];
}

export type Sites = readonly [Site, Site];

/** Compares the policies that match before and after, once for each pair of lists. */
export class Contrast {
  private readonly shifts = new IdentityCache<Shift>();

  constructor(
    readonly crowds: Crowds,
    readonly at: number,
  ) {}

  /** The object's shift, and then each different one of its columns. */
  of([old, now]: Sites, columns: readonly ColumnPair[]): Shift[] {
    const below = columns.map(([was, is]) => this.shift(old.kindOf(was.tags).blocs, now.kindOf(is.tags).blocs));
    return [...new Set([this.shift(old.blocs, now.blocs), ...below])];
  }

  private shift(was: Matches, is: Matches): Shift {
    return this.shifts.get([was, is], () => {
      const [old, now] = [was.apart(), is.apart()];
      return {
        gains: essential(policiesGained(old, now, this.crowds, this.at)),
        lifted: restrictionsLifted(old, now, this.crowds, this.at),
      };
    });
  }
}
