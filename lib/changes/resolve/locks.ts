import { columnName } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import type { Assignment, DataObject, Id, Tag } from '../../model/state';
import { walk } from '../../model/tree';
import { listed, quote } from '../../model/values';

export const carries = ({ tags }: { readonly tags: readonly Assignment[] }, tag: Id): boolean =>
  tags.some((assignment) => assignment.tag === tag);

/** The full names of the objects and columns below `object` that carry the tag. */
export function carriersBelow(object: Pick<DataObject, 'fullName' | 'columns' | 'children'>, tag: Id): string[] {
  const names: string[] = [];
  const addColumns = ({ fullName, columns }: typeof object): void => {
    for (const column of columns) if (carries(column, tag)) names.push(columnName(fullName, column.name));
  };
  addColumns(object);
  for (const inner of walk(object.children)) {
    if (carries(inner, tag)) names.push(inner.fullName);
    addColumns(inner);
  }
  return names;
}

/** Checks a locked tag that is about to be assigned between the objects `above` and the carriers `below`. */
export function checkLock(
  tag: Tag,
  above: readonly Pick<DataObject, 'fullName' | 'tags'>[],
  below: readonly string[],
  node: InputNode,
): void {
  const others = [...above.filter((object) => carries(object, tag.id)).map(({ fullName }) => fullName), ...below];
  if (others.length === 0) return;
  node.fault(
    `The tag ${quote(tag.name)} is locked, so it can stand only once on a chain, and it is already on ${listed(others.map(quote))}.`,
  );
}
