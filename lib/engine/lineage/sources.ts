import { NONE, remember } from '../../model/maps';
import type { Column, DataObject } from '../../model/state';
import { type Action, hasColumns, readActionOf } from '../../model/vocabulary';
import type { Engine, Resource } from '../engine';

/** A column that a view reads. One without a name stands for all those of a source that lists none. */
export interface ReadColumn {
  readonly name?: string;
  readonly tags: Column['tags'];
}

/** A leaf that a view reads, and that exists. */
export interface ResolvedSource extends Resource {
  /** The source's read action. */
  readonly action: Action;
  readonly columns: readonly ReadColumn[];
}

const UNLISTED: readonly ReadColumn[] = [{ tags: NONE }];

/** A column that the source does not list counts as an untagged one. */
function columnsRead({ type, columns }: DataObject, names: readonly string[] | undefined): readonly ReadColumn[] {
  if (!hasColumns(type)) return NONE;
  if (!names) return columns.length > 0 ? columns : UNLISTED;
  const listed = new Map(columns.map((column) => [column.name, column]));
  return names.map((name) => listed.get(name) ?? { name, tags: NONE });
}

type SourceCache = WeakMap<DataObject, readonly ResolvedSource[]>;

const caches = new WeakMap<Engine, SourceCache>();
const cacheOf = (engine: Engine): SourceCache => remember(caches, engine, () => new WeakMap());

/** A view outlives the state in which its sources were looked up, so they are cached for each engine. */
export const sourcesOf = (engine: Engine, view: DataObject): readonly ResolvedSource[] =>
  remember(cacheOf(engine), view, () =>
    (view.reads ?? NONE).flatMap(({ object: name, columns }) => {
      const located = engine.locate(name);
      const action = located && readActionOf(located.object.type);
      if (!action) return [];
      return {
        context: located.context,
        object: located.object,
        action,
        columns: columnsRead(located.object, columns),
      };
    }),
  );

/** The sources of a view that are views themselves. */
export const viewsReadBy = (engine: Engine, view: DataObject): ResolvedSource[] =>
  sourcesOf(engine, view).filter(({ object }) => object.reads);
