import type { Column, DataObject, Id, State } from '../../model/state';
import { walk } from '../../model/tree';

/** The objects and columns that a tag is assigned to, each with its values there. Any member may know these. */
export function* assignmentsOf(
  state: State,
  id: Id,
): Generator<{ object: DataObject; column?: Column; values: readonly string[] }> {
  for (const object of walk(state.catalogs)) {
    for (const { tag, values } of object.tags) if (tag === id) yield { object, values };
    for (const column of object.columns.filter(({ tags }) => tags.length > 0))
      for (const { tag, values } of column.tags) if (tag === id) yield { object, column, values };
  }
}
