import type { Matches } from '../../../engine';
import { IdentityCache } from '../../../model/maps';
import type { SystemPolicy } from '../../../model/state';
import type { PrincipalDiff } from './principal-diff';
import { essential, type Gain } from './gains';
import type { ColumnPair, Contexts } from './pairs';
import { policiesGained, restrictionsLifted } from './matches';

/** What the policies on an object or column give, and which stop restricting. */
export interface PolicyChange {
  readonly gains: readonly Gain[];
  readonly lifted: readonly SystemPolicy[];
}

/** Compares the policies that match before and after, once for each pair of lists. */
export class PolicyDiff {
  private readonly changes = new IdentityCache<PolicyChange>();

  constructor(
    private readonly principalDiff: PrincipalDiff,
    private readonly at: number,
  ) {}

  /** The change on the object, and then each distinct change on its columns. */
  of([old, now]: Contexts, columns: readonly ColumnPair[]): PolicyChange[] {
    const below = columns.map(([was, is]) =>
      this.change(old.columnClass(was.tags).policyGroups, now.columnClass(is.tags).policyGroups),
    );
    return [...new Set([this.change(old.policyGroups, now.policyGroups), ...below])];
  }

  private change(was: Matches, is: Matches): PolicyChange {
    return this.changes.get([was, is], () => {
      const [old, now] = [was.perPolicy(), is.perPolicy()];
      return {
        gains: essential(policiesGained(old, now, this.principalDiff, this.at)),
        lifted: restrictionsLifted(old, now, this.principalDiff, this.at),
      };
    });
  }
}
