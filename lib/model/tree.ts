import { NONE, remember } from './maps';
import { columnName, lineage, parseName } from './names';
import type { Column, DataObject, Objects, State } from './state';

export interface Found {
  /** From the catalog down to the object; for a column, down to its leaf. */
  readonly path: readonly DataObject[];
  /** The last of `path`. */
  readonly object: DataObject;
  readonly column?: Column;
}

/** Looks up an object or a column by its full name, canonical or not. */
export function findObject(state: Pick<State, 'catalogs'>, fullName: string): Found | undefined {
  const parts = parseName(fullName);
  if (typeof parts === 'string') return undefined;
  const path: DataObject[] = [];
  let object: DataObject | undefined;
  for (const name of lineage({ ...parts, column: undefined })) {
    object = (object?.children ?? state.catalogs).get(name);
    if (!object) return undefined;
    path.push(object);
  }
  if (!object) return undefined;
  if (parts.column === undefined) return { path, object };
  const column = object.columns.find(({ name }) => name === parts.column);
  return column && { path, object, column };
}

export const fullNameOf = ({ object, column }: Omit<Found, 'path'>): string =>
  column ? columnName(object.fullName, column.name) : object.fullName;

/** What an object or a column inherits from, the catalog first. */
export const ancestorsOf = ({ path, column }: Found): readonly DataObject[] => (column ? path : path.slice(0, -1));

/** Makes a search for the objects that pass a test, at any depth. A catalog or schema that states share is searched once. */
export function cachedSearch(test: (object: DataObject) => boolean): (objects: Objects) => readonly DataObject[] {
  const known = new WeakMap<Objects, readonly DataObject[]>();
  const search = (objects: Objects): readonly DataObject[] =>
    remember(known, objects, () => {
      const found: DataObject[] = [];
      for (const object of objects.values()) {
        if (test(object)) found.push(object);
        if (object.children.size > 0) for (const inner of search(object.children)) found.push(inner);
      }
      return found.length > 0 ? found : NONE;
    });
  return search;
}

/** These objects and all below them, parents first. */
export function* walk(objects: ReadonlyMap<string, DataObject>): Generator<DataObject> {
  for (const object of objects.values()) {
    yield object;
    if (object.children.size > 0) yield* walk(object.children);
  }
}
