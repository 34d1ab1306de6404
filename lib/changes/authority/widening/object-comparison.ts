import { inScope, type Rewrite } from '../../../engine';
import { fitsColumns } from '../../../model/sql/expression';
import type { Expression } from '../../../model/sql/tree';
import type { FilterPolicy } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { distinct, quote } from '../../../model/values';
import { carries } from '../../resolve/locks';
import type { ObjectDiff, Move } from '../object-diff';
import type { Demands } from '../demand';
import type { PrincipalDiff } from './principal-diff';
import { ADDING, demandLifting } from './lifting';
import { demandGains, essential, type Gain, hasFull } from './gains';
import { demandUndenying } from './grants';
import { columnsByName, reusedColumnNames, readsOtherColumns, type NameReuse } from './names';
import { type ColumnPair, columnsOf, type Contexts, type ObjectPair } from './pairs';
import { relocation } from './relocation';
import { othersOfDimension, outcomesGained, type PolicyChange, PolicyChanges } from './matches';
import { type LostExposure, ViewDiff } from './views';

const REUSING = 'reuse a name that was under the restriction';

/** Compares one object with what it was, or with what had its name. */
export class ObjectComparison {
  private readonly changes: PolicyChanges;
  private readonly writtenViews: ViewDiff;

  constructor(
    private readonly write: ObjectDiff,
    /** The write without its changes to delegated tags. */
    private readonly diff: ObjectDiff,
    private readonly principalDiff: PrincipalDiff,
    private readonly at: number,
    /** A user is enabled or a denying grant is lifted, which can show in the outcome on any object. */
    readonly affectsAnyObject: boolean,
    private readonly demands: Demands,
  ) {
    this.changes = new PolicyChanges(principalDiff, at);
    this.writtenViews = new ViewDiff(write, principalDiff);
  }

  /** Adds a demand for each lifted restriction, and returns the gains. With `isFull`, no further gain could add a demand. */
  compare(pair: ObjectPair, contexts: Contexts, known: readonly Gain[], isFull: boolean, hasMoved = false): Gain[] {
    const [was, is] = [pair.old.columns, pair.now.columns];
    const columns = columnsOf(pair, this.write.before);
    const { lifted, addedTo, gains: given } = this.policiesOn(contexts, columns);
    for (const policy of lifted) demandLifting(this.demands, this.write.before, policy);
    for (const policy of addedTo) demandLifting(this.demands, this.write.before, policy, ADDING);
    if (was !== is) this.otherColumnsRead(pair, contexts, columns);
    const gains = essential([...known, ...given, ...this.renamedColumns(pair, contexts)]);
    // Access that no allow explains comes from a restriction that goes, a user who is enabled, other columns or a move.
    if (isFull || hasFull(gains) || !(this.affectsAnyObject || was !== is || lifted.length > 0 || hasMoved))
      return gains;
    return essential([...gains, ...outcomesGained(pair, contexts, this.principalDiff, this.at)]);
  }

  /** Adds a demand for each filter or mask whose text stays, but comes to read another column. */
  private otherColumnsRead({ old, now }: ObjectPair, contexts: Contexts, columns: readonly ColumnPair[]): void {
    const demand = (policy: Rewrite, how: string): void => demandLifting(this.demands, this.write.before, policy, how);
    const masks = distinct(columns.map(([was]) => contexts[0].columnClass(was.tags).policyGroups)).flatMap(
      (onColumn) => onColumn.perPolicy().masks,
    );
    const changed = new Set<Rewrite>();
    for (const { policy } of [...contexts[0].matches.filters, ...masks]) {
      const { sql } = policy;
      if (!sql) continue;
      // Engines go by the name, so under a new one the tag may point at another of the database's columns.
      const isMoved = ({ id }: Expression['tags'][number]): boolean =>
        columns.some(([was, is]) => carries(was, id) && !(carries(is, id) && is.name === was.name));
      const kind = policy.type === 'system_row_filter' ? 'row filter' : 'mask';
      // A filter that stops being broken shows as gained access. A mask that stops giving NULL does not.
      const startsToFit = kind === 'mask' && !fitsColumns(sql, old.columns) && fitsColumns(sql, now.columns);
      if (readsOtherColumns(sql, old.columns, now.columns))
        demand(policy, `give another column a name that is used by the ${kind}`);
      else if (sql.tags.some(isMoved) || startsToFit) demand(policy, `change which columns are read by the ${kind}`);
      else continue;
      changed.add(policy);
    }
    const isNewlyFit = ({ sql }: FilterPolicy): boolean =>
      !fitsColumns(sql, old.columns) && fitsColumns(sql, now.columns);
    for (const policy of othersOfDimension(
      contexts[1].matches,
      ({ policy }) => changed.has(policy) || isNewlyFit(policy),
    ))
      demand(policy, ADDING);
  }

  /** Adds a demand for each restriction that a column's new name lifts, and returns the gains from new names. */
  private renamedColumns({ old, now }: ObjectPair, contexts: Contexts): readonly Gain[] {
    const { demands } = this;
    const { before } = this.write;
    if (old.columns === now.columns) return [];
    // A delegated tag that the write puts on a column counts here, since it can keep a restriction on the name.
    const { columns } = findObject(this.write.after, now.fullName ?? '')?.object ?? now;
    const reuses = reusedColumnNames(old.columns, columns);
    if (reuses.length === 0) return [];
    const { lifted, gains } = this.policiesOn(contexts, reuses);
    for (const policy of lifted) demandLifting(demands, before, policy, REUSING);
    return gains;
  }

  /** The change on the object and on its columns together. Each pair of lists of policies is compared once. */
  private policiesOn([old, now]: Contexts, columns: readonly ColumnPair[]): PolicyChange {
    const below = columns.map(([was, is]) =>
      this.changes.between(old.columnClass(was.tags).policyGroups, now.columnClass(is.tags).policyGroups),
    );
    const all = distinct([this.changes.between(old.policyGroups, now.policyGroups), ...below]);
    return {
      gains: all.flatMap(({ gains }) => gains),
      lifted: all.flatMap(({ lifted }) => lifted),
      addedTo: all.flatMap(({ addedTo }) => addedTo),
    };
  }

  /** A renamed leaf is compared with itself, under all that stands above it on either side. */
  move({ old, now }: Move): void {
    const { contexts, undenied, gains: known } = relocation(this.diff, { old, now }, this.principalDiff, this.at);
    for (const rule of undenied) demandUndenying(this.demands, this.diff.before, rule);
    const gains = this.compare({ old, now, existed: true }, contexts, known, false, true);
    demandGains(this.demands, { type: old.type, name: old.fullName }, gains);
  }

  reuse(reuse: NameReuse): void {
    const { demands, write, principalDiff, at } = this;
    const { old, now, isRenamed } = reuse;
    const { contexts, undenied, gains: known } = relocation(write, reuse, principalDiff, at);
    // A rule that the former holder came under by moving to another schema never stood on the name.
    const guardedName = (place?: string): boolean => place === old.fullName || inScope(place, now.fullName);
    const columns = columnsByName(reuse, write.before);
    const { lifted, addedTo, gains: given } = this.policiesOn(contexts, columns);
    for (const policy of [...lifted, ...addedTo])
      if (guardedName(policy.scope)) demandLifting(demands, write.before, policy, REUSING);
    for (const rule of undenied) if (guardedName(rule.fullName)) demandUndenying(demands, write.before, rule);
    this.demandForLost(this.writtenViews.between(old, now));
    if (!isRenamed) return;
    const outcomes = outcomesGained(reuse, contexts, principalDiff, at);
    demandGains(demands, { type: old.type, name: old.fullName }, essential([...known, ...given, ...outcomes]));
  }

  demandForLost(lost: readonly LostExposure[]): void {
    for (const { policy, view } of lost)
      demandLifting(this.demands, this.write.before, policy, `free the view ${quote(view)} from the restriction`);
  }
}
