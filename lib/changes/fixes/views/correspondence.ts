/** Where a view may show what a restriction keeps back. The catalog has no lineage of columns, so this goes by names. */
import { type Engine, lists, type SourceRestriction, sourcesOf } from '../../../engine';
import { groupBy } from '../../../model/maps';
import { columnsTagged, fitsColumns, missingColumns } from '../../../model/sql/expression';
import type { Assignment, Column, DataObject, FilterPolicy } from '../../../model/state';
import { placeOf } from './review';

/** Where on the view a restriction must be effective. */
export interface Counterpart {
  /** `undefined` is the view itself. */
  readonly places: readonly (Column | undefined)[];
  /** For a filter: the tags that its `column_tagged` must find on the view's columns. */
  readonly columnTags?: readonly (readonly [Column, Assignment])[];
  /** Why the restriction on those places would not be enough. */
  readonly warning?: string;
}

const isAlike = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

const typesAgree = ({ dataType: one }: Column, { dataType: other }: Column): boolean =>
  one === undefined || other === undefined || isAlike(one, other);

/** The columns of a source that a filter finds by their tags. */
const taggedOn = ({ columns }: DataObject, { sql }: FilterPolicy): { name: string; assignment: Assignment }[] =>
  sql.tags.flatMap(({ id }) =>
    columnsTagged(columns, id).flatMap(({ name, tags }) =>
      tags.filter(({ tag }) => tag === id).map((assignment) => ({ name, assignment })),
    ),
  );

export class Correspondence {
  /** The columns that the view reads of each source. Those that a source does not list have only a name. */
  private readonly read: ReadonlyMap<DataObject, readonly Column[]>;
  /** The view's columns for which it reads none of the same name and type. Anything may have gone into them. */
  readonly computed: readonly Column[];

  constructor(
    engine: Engine,
    private readonly view: DataObject,
    /** Whether the computed columns are to be restricted as all that they could come from. */
    private readonly coversComputed: boolean,
  ) {
    const named = sourcesOf(engine, view).map(({ object, columns }) => {
      const listed = columns.filter((column): column is Column => column.name !== undefined);
      return [object, listed] as const;
    });
    this.read = new Map(named);
    const byName = groupBy([...this.read.values()].flat(), ({ name }) => name.toLowerCase());
    this.computed = view.columns.filter(
      (column) => !byName.get(column.name.toLowerCase())?.some((other) => typesAgree(column, other)),
    );
  }

  /** `all` are the restrictions that the view would show. */
  of(restriction: SourceRestriction, all: readonly SourceRestriction[]): Counterpart {
    const { policy, isOnColumn, source } = restriction;
    if (policy.type === 'system_access_control' && !lists(policy, 'SELECT_VIEW'))
      return {
        places: [],
        warning: `${policy.name} does not deny reading views, so no tag can make it hold on a view.`,
      };
    const isLeafDenied = all.some((each) => each.policy === policy && each.source === source && !each.isOnColumn);
    if (policy.type === 'system_access_control' && isLeafDenied) return { places: [undefined] };
    if (this.view.columns.length === 0) return { places: [], warning: 'It lists no columns.' };
    if (isOnColumn || policy.type === 'system_access_control' || policy.type === 'system_column_mask')
      return this.ofColumn(restriction);
    const warning = this.warningFor(policy, source, all);
    // The tag alone would clear a filter, so it is not assigned if there is a warning.
    if (warning) return { places: [], warning };
    const columnTags = taggedOn(source, policy).flatMap(({ name, assignment }) =>
      this.view.columns.filter((column) => isAlike(column.name, name)).map((column) => [column, assignment] as const),
    );
    return { places: [undefined], columnTags };
  }

  private ofColumn(restriction: SourceRestriction): Counterpart {
    const { view, computed, coversComputed } = this;
    const { column } = restriction;
    if (column === undefined) return { places: view.columns };
    const same = view.columns.filter(({ name }) => isAlike(name, column));
    const places = coversComputed ? [...new Set([...same, ...computed])] : same;
    const other = computed.find((each) => !places.includes(each));
    if (other) return { places, warning: `Its column ${other.name} may be computed from ${placeOf(restriction)}.` };
    if (places.length > 0) return { places };
    return { places, warning: `It reads ${placeOf(restriction)}, and may show that under the name of another column.` };
  }

  private warningFor(filter: FilterPolicy, source: DataObject, all: readonly SourceRestriction[]): string | undefined {
    if (!fitsColumns(filter.sql, source.columns)) return `${filter.name} cannot find its column on ${source.fullName}.`;
    const columns = [...filter.sql.columns, ...taggedOn(source, filter).map(({ name }) => ({ name, quoted: false }))];
    const [missing] = missingColumns({ columns }, this.view.columns);
    if (missing !== undefined) return `It has no column ${missing}, which ${filter.name} filters on.`;
    const second = all.find((each) => each.policy === filter && each.source !== source)?.source;
    if (second)
      return `${filter.name} filters both ${source.fullName} and ${second.fullName}, and one filter on a join of them would not do.`;
    for (const { name } of columns) {
      const origins = [...this.read].filter(([, read]) => read.some((column) => isAlike(column.name, name)));
      const isComputed = this.computed.some((column) => isAlike(column.name, name));
      if (isComputed || origins.length !== 1 || origins[0]?.[0] !== source)
        return `Its column ${name}, which ${filter.name} filters on, may not be that of ${source.fullName}.`;
    }
    const computed = this.coversComputed ? undefined : this.computed[0];
    return computed && `Its column ${computed.name} may be computed from rows that ${filter.name} keeps back.`;
  }
}
