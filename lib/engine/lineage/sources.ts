import { NONE, reachable, remember } from '../../model/maps';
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

const caches = new WeakMap<Engine, WeakMap<DataObject, readonly ResolvedSource[]>>();

/** A view outlives the state in which its sources were looked up, so they are cached for each engine. */
export function sourcesOf(engine: Engine, view: DataObject): readonly ResolvedSource[] {
  const cache = remember(caches, engine, () => new WeakMap());
  return remember(cache, view, () =>
    (view.reads ?? NONE).flatMap(({ object: name, columns }) => {
      const located = engine.locate(name);
      const action = located && readActionOf(located.object.type);
      if (!action) return [];
      const { context, object } = located;
      return { context, object, action, columns: columnsRead(object, columns) };
    }),
  );
}

/** The sources of a view that are views themselves. */
export const viewsReadBy = (engine: Engine, view: DataObject): ResolvedSource[] =>
  sourcesOf(engine, view).filter(({ object }) => object.reads);

/** These views, and then all that they read through, nearest first. Each comes with the view that reads it. */
export const viewsFrom = (engine: Engine, starts: readonly DataObject[]): Map<DataObject, DataObject | undefined> =>
  reachable(starts, (view) => viewsReadBy(engine, view).map(({ object }) => object));

/** The same for views that are given by name, each with its context. */
export function viewsBehind(engine: Engine, names: readonly string[]): Resource[] {
  const starts = names.flatMap((name) => engine.locate(name)?.object ?? []);
  return [...viewsFrom(engine, starts).keys()].flatMap(({ fullName }) => engine.locate(fullName) ?? []);
}
