import { remember } from '../../model/maps';
import { columnName } from '../../model/names';
import type { DataObject } from '../../model/state';
import { type Action, actionsOf, isDataAction } from '../../model/vocabulary';
import { columnClassesOf, namesOf } from '../resource-class';
import { readsRows } from '../evaluator';
import type { ViewClosure } from '../lineage/closure';
import { type ShownPolicies, shownPolicies } from '../lineage/restrictions';
import { bitOf, type Match } from '../match';
import type { ObjectEvaluator } from '../object-evaluator';
import type { ColumnClass, ResourceClass, ResourceContext } from '../resource-context';
import { withoutDimensions } from '../row-filters';
import type { Task } from '../task';
import { both, minus, NOBODY, type UserSet } from '../user-set';
import { refusedFor, type Verdict } from '../verdict';
import type { PolicyResult } from '../policy-result';
import { RuleOverlaps } from './rule-overlaps';
import { BrokenFilters } from './broken-filters';
import { Disagreements } from './disagreements';
import type { FindingKind } from './finding';
import type { FindingCollector } from './collector';

/** The users who reach the allows and denies, and those who lack traversal. */
interface Traversal {
  readonly reaching: UserSet;
  readonly unreachable: UserSet;
}

const disagree = (matches: readonly Match[]): boolean => matches.some(({ text }) => text !== matches[0]?.text);
const hasDifferentMasks = ({ policyGroups }: ColumnClass): boolean =>
  policyGroups.masks.length > 1 && disagree(policyGroups.masks);

/** The given users for whom a result is not set aside. */
const effectiveAmong = (users: UserSet, { applicableUsers, effectiveUsers }: PolicyResult): UserSet =>
  effectiveUsers === applicableUsers ? users : both(users, effectiveUsers);

/** Traces the refusals that are findings back to the rules that cause them. */
export class RefusalTracer {
  private readonly overlaps = new Map<FindingKind, Map<Action, RuleOverlaps>>();
  private readonly filters = new Disagreements('AMBIGUOUS_FILTER');
  private readonly brokenFilters = new BrokenFilters();
  private readonly masks = new Disagreements('AMBIGUOUS_MASK');
  /** The traversal of the last schema. */
  private lastTraversal: Traversal | undefined;
  private readonly shown: ViewClosure<ShownPolicies>;

  constructor(
    private readonly collector: FindingCollector,
    private readonly evaluator: ObjectEvaluator,
  ) {
    this.shown = shownPolicies(evaluator);
  }

  trace(resourceClass: ResourceClass): void {
    const { context, objects } = resourceClass;
    if (context.type === 'COLUMN') return;
    for (const action of actionsOf(context.type)) {
      if (context.policyGroups.actions & bitOf(action)) this.traceAccess(resourceClass, action);
      if (!readsRows(context.type, action)) continue;
      // Most leaves have nothing that could fail a read, and then no verdict is needed.
      const isFiltered = context.policyGroups.filters.length > 0;
      const hasDifferent = columnClassesOf(resourceClass).some(hasDifferentMasks);
      let access: Verdict | undefined;
      for (const leaf of objects) {
        const mayFail =
          isFiltered ||
          leaf.reads ||
          leaf.columns.length === 0 ||
          (hasDifferent &&
            leaf.columns.some(({ tags }) => tags.length > 0 || hasDifferentMasks(context.columnClass())));
        if (mayFail) this.traceRead(context, (access ??= this.evaluator.access(context, action)), leaf);
      }
    }
  }

  /** Reports the remaining findings to the collector. */
  *finish(): Task<void> {
    for (const byAction of this.overlaps.values()) {
      for (const overlaps of byAction.values()) yield* overlaps.reportTo(this.collector, this.evaluator.principals);
    }
    yield* this.filters.reportTo(this.collector, this.evaluator);
    yield* this.brokenFilters.reportTo(this.collector, this.evaluator);
    yield* this.masks.reportTo(this.collector, this.evaluator);
  }

  private overlapsOf(kind: FindingKind, action: Action): RuleOverlaps {
    const byAction = remember(this.overlaps, kind, () => new Map<Action, RuleOverlaps>());
    return remember(byAction, action, () => new RuleOverlaps(kind, action));
  }

  private traceAccess(resourceClass: ResourceClass, action: Action): void {
    const { context } = resourceClass;
    const results = this.evaluator.resultsOn(context, action);
    const { reaching, unreachable } = this.traversalTo(context, action);
    const objects = this.collector.numbered(namesOf(resourceClass));
    const denyingGrants = context.granted(action).rules.filter(({ effect }) => effect === 'DENY');
    const [noTraversal, conflicts] = [this.overlapsOf('NO_TRAVERSAL', action), this.overlapsOf('CONFLICT', action)];
    for (const allow of results) {
      if (allow.match.reading !== 'allow') continue;
      noTraversal.note(allow.match, allow.match, unreachable, objects);
      const among = effectiveAmong(reaching, allow);
      for (const grant of denyingGrants) conflicts.note(allow.match, grant, among, objects);
      for (const deny of results) {
        if (deny.match.reading !== 'allow')
          conflicts.note(allow.match, deny.match, effectiveAmong(among, deny), objects);
      }
    }
  }

  private traversalTo(context: ResourceContext, action: Action): Traversal {
    const { evaluator } = this;
    const { enabled } = evaluator;
    if (!isDataAction(action))
      return { reaching: minus(enabled, evaluator.administrators(context)), unreachable: NOBODY };
    const reaching = evaluator.traversal(context).allowed;
    if (reaching !== this.lastTraversal?.reaching)
      this.lastTraversal = { reaching, unreachable: minus(enabled, reaching) };
    return this.lastTraversal;
  }

  private traceRead(context: ResourceContext, access: Verdict, leaf: DataObject): void {
    const { collector, evaluator } = this;
    const { fullName, columns } = leaf;
    const { action } = access;
    const verdict = evaluator.verdictOn(context, leaf, action, access);
    if (verdict.rejection !== access.rejection) {
      const hit = { objects: collector.numbered([fullName]), action };
      const refusedViews = refusedFor(verdict, 'RESTRICTED_SOURCE');
      for (const [policy, shownTo] of refusedViews ? this.shown.of({ context, object: leaf }) : []) {
        const users = both(shownTo, refusedViews);
        if (users) collector.add('RESTRICTED_SOURCE', [policy], { ...hit, users });
      }
      const ambiguous = refusedFor(verdict, 'AMBIGUOUS_FILTER');
      if (ambiguous) this.filters.note(withoutDimensions(verdict.filters), action, ambiguous, hit.objects);
      const broken = refusedFor(verdict, 'BROKEN_FILTER');
      if (broken) this.brokenFilters.note(verdict.filters, columns, action, broken, hit.objects[0]!);
      const unknown = refusedFor(verdict, 'UNKNOWN_COLUMNS');
      const { denies, masks } = evaluator.column(context.columnClass(), access);
      const overlaps = this.overlapsOf('UNKNOWN_COLUMNS', action);
      for (const result of [...denies, ...masks])
        overlaps.note(result.match, result.match, effectiveAmong(unknown, result), hit.objects);
    }

    const untagged = context.columnClass();
    for (const { name, tags } of columns) {
      const columnClass = tags.length > 0 ? context.columnClass(tags) : untagged;
      if (!hasDifferentMasks(columnClass)) continue;
      const { masks, ambiguous } = evaluator.column(columnClass, verdict);
      const among = both(ambiguous, verdict.allowed);
      if (among) this.masks.note(masks, action, among, collector.numbered([columnName(fullName, name)]));
    }
  }
}
