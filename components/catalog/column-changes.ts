import type { Change } from '@/lib/model/change';
import type { ColumnDef, ObjectDef } from '@/lib/model/definitions';
import { columnName, freeName } from '@/lib/model/names';
import { inSafeOrder, type RenamePair } from '@/lib/model/renames';
import { patchFor } from '@/lib/model/values';

/** An object in its form, where each column that was there at the start remembers its name. */
export type ObjectValues = Omit<ObjectDef, 'columns'> & { columns?: (ColumnDef & { was?: string })[] };

export const toValues = (definition: ObjectDef): ObjectValues => ({
  ...definition,
  columns: definition.columns?.map((column) => ({ ...column, was: column.name })),
});

/** A column whose name was typed over is renamed, so that the views that read it follow. */
export function editChanges(definition: ObjectDef, values: ObjectValues, seen?: string): Change[] {
  const { fullName: name, columns: before = [] } = definition;
  const rows = values.columns ?? [];
  const value = patchFor(definition, { ...values, columns: values.columns?.map(({ was: _was, ...column }) => column) });
  const names = rows.map((row) => row.name);
  const pairs = rows.flatMap(({ was, name: now }): RenamePair[] =>
    was === undefined || was === now ? [] : [[was, now]],
  );
  // The update alone refuses an empty or repeated name, and does so at its field.
  if (pairs.length === 0 || names.some((each, at) => each.trim() === '' || names.indexOf(each) !== at))
    return [{ op: 'object.update', name, value, seen }];
  const staying = before.filter((column) => rows.some(({ was }) => was === column.name));
  const isTaken = (wanted: string): boolean => [...before, ...rows].some((column) => column.name === wanted);
  const steps = inSafeOrder(pairs, (_from, at) => freeName(`renaming ${at}`, isTaken));
  return [
    { op: 'object.update', name, value: { columns: staying }, seen },
    ...steps.map(([from, to]): Change => ({
      op: 'object.rename',
      name: columnName(name, from),
      to: columnName(name, to),
    })),
    { op: 'object.update', name, value },
  ];
}
