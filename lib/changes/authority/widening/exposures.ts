/** What views would show, by the rules: dates are ignored, nothing is set aside, and a missing source is an untagged leaf. */
import {
  bearsOn,
  engineOf,
  isReviewed,
  lists,
  type Match,
  type Matches,
  minus,
  NOBODY,
  type People,
  type ResourceContext,
  sourcesOf,
  type UserSet,
  viewsFrom,
} from '../../../engine';
import { remember } from '../../../model/maps';
import type { DataObject, State, SystemPolicy } from '../../../model/state';
import { distinct } from '../../../model/values';
import { hasColumns, LEAF_TYPES, type NodeType, readActionOf } from '../../../model/vocabulary';
import { hypothetical, contextAt, UNTAGGED } from './pairs';

/** A restriction on something that a view reads, which nothing clears. */
export interface Exposure {
  readonly policy: SystemPolicy;
  readonly users: UserSet;
  readonly source: string;
  /**
   * `leaf` and `column` refuse the view today. The others would refuse it later: `new column` if the view reads
   * all of its source's columns, and `new leaf` if something untagged were made under the source's name.
   */
  readonly on: 'leaf' | 'column' | 'new column' | 'new leaf';
  /** The empty name stands for the columns of a source that lists none. */
  readonly column?: string;
  /** The view names no columns of this source, and so reads them all. */
  readonly isWhole: boolean;
}

function restrictionsOf(policyGroups: Matches, type: NodeType): Match[] {
  const action = readActionOf(type);
  const isRelevant = (policy: SystemPolicy): boolean =>
    policy.type === 'system_access_control' ? !!action && lists(policy, action) : hasColumns(type);
  return policyGroups.perPolicy().all.filter(({ policy, reading }) => reading === 'restriction' && isRelevant(policy));
}

export class Exposures {
  private readonly known = new Map<DataObject, readonly Exposure[]>();
  private readonly newLeaves = new Map<string, readonly Match[]>();
  private readonly restrictions = new Map<NodeType, Map<Matches, readonly Match[]>>();

  constructor(
    readonly state: State,
    private readonly people: People,
  ) {}

  /** Through sources at any depth. The view itself need not be in the state. */
  of(view: DataObject): Exposure[] {
    const views = viewsFrom(engineOf(this.state), [view]);
    return [...views.keys()].flatMap((each) => remember(this.known, each, () => this.own(each)));
  }

  private own(view: DataObject): Exposure[] {
    if (!view.reads) return [];
    const { state, people } = this;
    const { filters } = contextAt(state, view.fullName, view).matches;
    const existing = new Map(sourcesOf(engineOf(state), view).map((source) => [source.object.fullName, source]));
    const exposures: Exposure[] = [];
    for (const { object: source, columns: named } of view.reads) {
      const add = (on: Exposure['on'], matches: readonly Match[], column?: string): void => {
        for (const match of matches) {
          const { policy } = match;
          const filter = filters.find((own) => own.policy === policy);
          const users = minus(people.reach(match), filter ? people.reach(filter) : NOBODY);
          if ((filter && users === NOBODY) || isReviewed(view, policy, source, column)) continue;
          exposures.push({ policy, users, source, on, column, isWhole: !named });
        }
      };
      add('new leaf', this.onNewLeaf(source));
      const found = existing.get(source);
      if (!found) continue;
      const { context, object, columns } = found;
      add('leaf', this.onLeaf(context, object.type));
      for (const { name = '', tags } of columns) add('column', this.onColumn(context, object.type, tags), name);
      if (!named && hasColumns(object.type)) add('new column', this.onColumn(context, object.type));
    }
    return exposures;
  }

  private onNewLeaf(fullName: string): readonly Match[] {
    const ofType = (type: NodeType): Match[] => {
      const context = contextAt(this.state, fullName, hypothetical(type));
      return [...this.onLeaf(context, type), ...(hasColumns(type) ? this.onColumn(context, type) : [])];
    };
    return remember(this.newLeaves, fullName, () => distinct(LEAF_TYPES.flatMap(ofType)));
  }

  private onLeaf({ policyGroups }: ResourceContext, type: NodeType): Match[] {
    return this.among(policyGroups, type).filter(({ policy }) => bearsOn(policy, type));
  }

  private onColumn(context: ResourceContext, type: NodeType, tags = UNTAGGED.tags): readonly Match[] {
    return this.among(context.columnClass(tags).policyGroups, type);
  }

  private among(policyGroups: Matches, type: NodeType): readonly Match[] {
    const byMatches = remember(this.restrictions, type, () => new Map<Matches, readonly Match[]>());
    return remember(byMatches, policyGroups, () => restrictionsOf(policyGroups, type));
  }
}
