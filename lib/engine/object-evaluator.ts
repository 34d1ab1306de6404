import { NONE } from '../model/maps';
import { byText, columnName } from '../model/names';
import type { Column, DataObject, SystemPolicy } from '../model/state';
import { type Action, hasColumns, readActionOf } from '../model/vocabulary';
import type { Engine, Resource } from './engine';
import { Evaluator, readsRows } from './evaluator';
import { ViewClosure } from './lineage/closure';
import { type ReadColumn, type ResolvedSource, sourcesOf } from './lineage/sources';
import type { Principals } from './principals';
import type { Rule } from './policy-index';
import type { ResourceContext } from './resource-context';
import { both, either, minus, NOBODY, type UserSet } from './user-set';
import { DecisionBuilder, refusedFor, type Verdict } from './verdict';
import { effectiveUsersOf, type PolicyResult } from './policy-result';

/** `FILTER`: it is a row filter that also stands on the view. */
export type Clearance = 'REVIEWED' | 'FILTER';

/** A deny, a row filter or a mask that stands on something that a view reads directly. */
export interface SourceRestriction {
  readonly policy: SystemPolicy;
  readonly view: DataObject;
  readonly source: DataObject;
  /** Absent if it stands on the source itself, or on the columns of a source that lists none. */
  readonly column?: string;
  /** Whether it stands on a column, be it one without a name. */
  readonly isOnColumn: boolean;
  /** The users for whom it is effective, whether or not they are enabled or may read the view. */
  readonly users: UserSet;
  /** Absent: the view would show it. */
  readonly clearedBy?: Clearance;
}

/** The principals' access to reading one leaf. */
export interface Read {
  readonly allowed: UserSet;
  /** The users who are refused a view because of restrictions on its sources. */
  refusedForSources(): UserSet;
  /** The allowed users who get a row filter. */
  filtered(): UserSet;
  /** The allowed users for whom this column is neither masked nor hidden. */
  inClear(column: Column): UserSet;
}

const NO_READ: Read = {
  allowed: NOBODY,
  refusedForSources: () => NOBODY,
  filtered: () => NOBODY,
  inClear: () => NOBODY,
};

export const isReviewed = ({ reviewed }: DataObject, { id }: SystemPolicy, leaf: string, column?: string): boolean =>
  !!reviewed?.some(
    ({ policy, source }) =>
      policy === id && (source === leaf || (column !== undefined && source === columnName(leaf, column))),
  );

/** Evaluates the objects of one state. A context does not know what a view reads, so this adds the sources' restrictions. */
export class ObjectEvaluator extends Evaluator {
  private shown: ViewClosure<UserSet> | undefined;
  private lastRead: { context: ResourceContext; access: Verdict } | undefined;

  constructor(
    readonly engine: Engine,
    principals: Principals,
    at: number,
    omitted?: Rule,
  ) {
    super(principals, at, omitted);
  }

  /** The verdict on one object. Pass `access` to share it among the leaves of one context. */
  verdictOn(
    context: ResourceContext,
    object: DataObject,
    action: Action,
    access = this.access(context, action),
  ): Verdict {
    if (!object.reads || !access.allowed || !readsRows(context.type, action))
      return this.verdict(context, object.columns, action, access);
    const builder = new DecisionBuilder(access.allowed, access.rejection);
    builder.refuse('RESTRICTED_SOURCE', this.wouldShow({ context, object }));
    return this.verdict(context, object.columns, action, {
      ...access,
      allowed: builder.allowed,
      rejection: builder.rejection,
    });
  }

  /** Nobody reads what is not a leaf. The last context is cached, as leaves come a context at a time. */
  read(context: ResourceContext, leaf: DataObject): Read {
    const action = readActionOf(context.type);
    if (!action) return NO_READ;
    if (this.lastRead?.context !== context) this.lastRead = { context, access: this.access(context, action) };
    const { access } = this.lastRead;
    const { allowed, filters, rejection } = this.verdictOn(context, leaf, action, access);
    return {
      allowed,
      refusedForSources: () => refusedFor({ rejection }, 'RESTRICTED_SOURCE'),
      filtered: () => both(allowed, effectiveUsersOf(filters)),
      inClear: ({ tags }) => minus(allowed, this.column(context.columnClass(tags), access).obscured),
    };
  }

  /** The users to whom a view would show what a restriction keeps from them, through sources at any depth. */
  wouldShow(view: Resource): UserSet {
    this.shown ??= new ViewClosure(
      this.engine,
      (each) => {
        let shown = NOBODY;
        if (each.object.reviewed || this.filtersOn(each.context).length > 0) {
          for (const { users, clearedBy } of this.restrictionsUnder(each)) if (!clearedBy) shown = either(shown, users);
        } else {
          // Nothing can clear a restriction, so the policies need not be told apart.
          for (const source of sourcesOf(this.engine, each.object))
            this.visitResults(source, (results) => (shown = either(shown, effectiveUsersOf(results))));
        }
        return shown;
      },
      either,
    );
    return this.shown.of(view);
  }

  /** The restrictions on a view's own sources. */
  restrictionsUnder({ context, object: view }: Resource): SourceRestriction[] {
    const found: SourceRestriction[] = [];
    const split = (results: readonly PolicyResult[]): readonly PolicyResult[] =>
      this.perPolicy(results).toSorted((a, b) => byText(a.policy.name, b.policy.name));
    const ownFilters = new Map<SystemPolicy, UserSet>(
      this.perPolicy(this.filtersOn(context)).map(({ policy, effectiveUsers }) => [policy, effectiveUsers]),
    );
    for (const read of sourcesOf(this.engine, view)) {
      const source = read.object;
      this.visitResults(read, (results, on) => {
        const [column, isOnColumn] = [on?.name, !!on];
        for (const { policy, effectiveUsers } of split(results)) {
          const add = (users: UserSet, clearedBy?: Clearance): void => {
            if (users) found.push({ policy, view, source, column, isOnColumn, users, clearedBy });
          };
          const filtered = both(effectiveUsers, ownFilters.get(policy) ?? NOBODY);
          add(filtered, 'FILTER');
          add(
            minus(effectiveUsers, filtered),
            isReviewed(view, policy, source.fullName, column) ? 'REVIEWED' : undefined,
          );
        }
      });
    }
    return found;
  }

  /** Visits the results of the restrictions on a source, and then on each of its columns that is read. */
  private visitResults(
    source: ResolvedSource,
    visit: (results: readonly PolicyResult[], column?: ReadColumn) => void,
  ): void {
    const { context, action, columns } = source;
    const read = { action, results: this.resultsOn(context, action) };
    visit(read.results.filter(({ match }) => match.reading !== 'allow'));
    visit(hasColumns(context.type) ? this.filtersOn(context) : NONE);
    for (const column of columns) {
      const { denies, masks, obscured } = this.column(context.columnClass(column.tags), read);
      if (obscured) visit([...denies, ...masks], column);
    }
  }
}
