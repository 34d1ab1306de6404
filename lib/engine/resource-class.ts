import { NONE } from '../model/maps';
import { columnName } from '../model/names';
import type { Column, DataObject } from '../model/state';
import { hasColumns } from '../model/vocabulary';
import { NO_MATCHES } from './match';
import type { ColumnClass, ResourceClass, ResourceContext } from './resource-context';

/** The column classes of some leaves of one context. A table or view that lists no columns has the untagged class. */
export function columnClassesIn(
  context: ResourceContext,
  leaves: readonly Pick<DataObject, 'columns'>[],
): readonly ColumnClass[] {
  if (!hasColumns(context.type)) return NONE;
  let tagged: Set<ColumnClass> | undefined;
  let anyUntagged = false;
  for (const { columns } of leaves) {
    anyUntagged ||= columns.length === 0;
    for (const { tags } of columns) {
      if (tags.length === 0) anyUntagged = true;
      else (tagged ??= new Set()).add(context.columnClass(tags));
    }
  }
  if (!tagged) return [context.columnClass()];
  return [...(anyUntagged ? tagged.add(context.columnClass()) : tagged)];
}

export const columnClassesOf = (resourceClass: ResourceClass): readonly ColumnClass[] =>
  (resourceClass.columnClasses ??= columnClassesIn(resourceClass.context, resourceClass.objects));

export const namesOf = ({ objects }: ResourceClass): string[] => objects.map(({ fullName }) => fullName);

/** The full names of the columns in one column class. A leaf that lists no columns stands for its untagged ones. */
export function columnsOfClass({ context, objects }: ResourceClass, columnClass: ColumnClass): string[] {
  const names: string[] = [];
  for (const { fullName, columns } of objects) {
    if (columns.length === 0 && columnClass.tags.length === 0) names.push(fullName);
    for (const { name, tags } of columns) {
      if (tags.length === columnClass.tags.length && context.columnClass(tags) === columnClass)
        names.push(columnName(fullName, name));
    }
  }
  return names;
}

export interface RuledColumn {
  readonly name: string;
  readonly columnClass: ColumnClass;
}

/** The columns of a leaf that any policy matches, in order. The other columns are clear. */
export function ruledColumns(leaf: ResourceContext, columns: readonly Column[]): readonly RuledColumn[] {
  const untagged = leaf.columnClass();
  let ruled: RuledColumn[] | undefined;
  for (const { name, tags } of columns) {
    const columnClass = tags.length > 0 ? leaf.columnClass(tags) : untagged;
    if (columnClass.policyGroups !== NO_MATCHES) (ruled ??= []).push({ name, columnClass });
  }
  return ruled?.slice() ?? NONE;
}
