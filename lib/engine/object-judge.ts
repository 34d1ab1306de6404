import { NONE } from '../model/maps';
import { byText, columnName } from '../model/names';
import type { DataObject, SystemPolicy } from '../model/state';
import { type Action, hasColumns } from '../model/vocabulary';
import type { Engine, Target } from './engine';
import { Judge, readsRows } from './judge';
import { Closure } from './lineage/closure';
import { type ReadColumn, type Source, sourcesOf } from './lineage/sources';
import type { Crowd } from './party';
import type { Rule } from './rulebook';
import type { Site } from './site';
import { both, either, minus, NOBODY, type UserSet } from './user-set';
import { Sieve, type Verdict } from './verdict';
import type { Vote } from './votes';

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
  /** Those for whom it stands, whether or not they are enabled or may read the view. */
  readonly users: UserSet;
  /** Absent: the view would show it. */
  readonly clearedBy?: Clearance;
}

export const isReviewed = ({ reviewed }: DataObject, { id }: SystemPolicy, leaf: string, column?: string): boolean =>
  !!reviewed?.some(
    ({ policy, source }) =>
      policy === id && (source === leaf || (column !== undefined && source === columnName(leaf, column))),
  );

/** Judges the objects of one state. A site cannot tell what a view reads, so this adds that to the verdict on it. */
export class ObjectJudge extends Judge {
  private shown: Closure<UserSet> | undefined;

  constructor(
    readonly engine: Engine,
    crowd: Crowd,
    at: number,
    omitted?: Rule,
  ) {
    super(crowd, at, omitted);
  }

  /** The verdict on one object. Pass `access` to share it among the leaves of one site. */
  verdictOn(site: Site, object: DataObject, action: Action, access = this.access(site, action)): Verdict {
    if (!object.reads || !access.allowed || !readsRows(site.type, action))
      return this.verdict(site, object.columns, action, access);
    const sieve = new Sieve(access.allowed, access.rejection);
    sieve.refuse('RESTRICTED_SOURCE', this.wouldShow({ site, object }));
    return this.verdict(site, object.columns, action, {
      ...access,
      allowed: sieve.allowed,
      rejection: sieve.rejection,
    });
  }

  /** Those to whom a view would show what a restriction keeps from them, through sources at any depth. */
  wouldShow(view: Target): UserSet {
    this.shown ??= new Closure(
      this.engine,
      (each) => {
        let shown = NOBODY;
        // Only `reviewed` can tell the policies of a bloc apart.
        for (const { users, clearedBy } of this.restrictionsUnder(each, !!each.object.reviewed))
          if (!clearedBy) shown = either(shown, users);
        return shown;
      },
      either,
    );
    return this.shown.of(view);
  }

  /** The restrictions on a view's own sources. Unless `isApart`, the first policy of a bloc stands for all of them. */
  restrictionsUnder({ site, object: view }: Target, isApart = true): SourceRestriction[] {
    const found: SourceRestriction[] = [];
    const split = (votes: readonly Vote[]): readonly Vote[] =>
      isApart ? this.apart(votes).toSorted((a, b) => byText(a.policy.name, b.policy.name)) : votes;
    const ownFilters = new Map(split(this.filtersOn(site)).map(({ policy, stands }) => [policy, stands]));
    for (const read of sourcesOf(this.engine, view)) {
      const source = read.object;
      this.visitVotes(read, (votes, on) => {
        const [column, isOnColumn] = [on?.name, !!on];
        for (const { policy, stands } of split(votes)) {
          const add = (users: UserSet, clearedBy?: Clearance): void => {
            if (users) found.push({ policy, view, source, column, isOnColumn, users, clearedBy });
          };
          const filtered = both(stands, ownFilters.get(policy) ?? NOBODY);
          add(filtered, 'FILTER');
          add(minus(stands, filtered), isReviewed(view, policy, source.fullName, column) ? 'REVIEWED' : undefined);
        }
      });
    }
    return found;
  }

  /** Visits the votes of the restrictions on a source, and then on each column of it that is read. */
  private visitVotes(source: Source, visit: (votes: readonly Vote[], column?: ReadColumn) => void): void {
    const { site, action, columns } = source;
    const read = { action, votes: this.votesOn(site, action) };
    visit(read.votes.filter(({ match }) => match.reading !== 'allow'));
    visit(hasColumns(site.type) ? this.filtersOn(site) : NONE);
    for (const column of columns) {
      const { denies, masks, obscured } = this.column(site.kindOf(column.tags), read);
      if (obscured) visit([...denies, ...masks], column);
    }
  }
}
