import { z } from 'zod';
import { nameIn } from '../../changes/edits';
import { isSame, itemsOf } from '../../changes/undo/merge';
import { visibleDefinition, visiblePairings } from '../../changes/visible-definitions';
import { renamesBetween } from '../../engine';
import type { ColumnDef, ObjectDef, PolicyDef } from '../../model/definitions';
import { conditionsOfSql, type RowConditions } from '../../model/row-conditions';
import { checkFilter } from '../../model/sql';
import { distinct, isMapping, type Mapping } from '../../model/values';
import { listParams, mapPage, searched } from '../paging';
import { view } from '../view';
import { fieldLabel, plainValue } from './field-words';
import { type FieldEdit, originEdits } from './origin-edits';
import { PlanSource, sidesFor } from './source';

/** As a bundle would have it on one line, without the quotes. */
function spelled(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spelled).join(', ')}]`;
  if (!isMapping(value)) return String(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${key}: ${spelled(inner)}`)
    .join(', ')} }`;
}

/** With `isPlain`, a value is put in words where it has some. */
function fieldEdits(field: string, was: unknown, is: unknown, isPlain: boolean): FieldEdit[] {
  if (field === 'origins' || isSame(was, is, field)) return [];
  const present = [was, is].filter((value) => value !== undefined);
  const text = (item: unknown): string | undefined =>
    item === undefined
      ? undefined
      : ((isPlain || field === 'enabled' ? plainValue(field, item) : undefined) ?? spelled(item));
  const whole = [{ field, was: text(was), is: text(is) }];
  if (present.every(Array.isArray)) {
    const [old, now] = [itemsOf(field, was), itemsOf(field, is)];
    const items = distinct([...old.keys(), ...now.keys()]).filter((id) => !isSame(old.get(id), now.get(id)));
    if (items.length === 0) return field === 'allowedValues' || present.length === 2 ? whole : [];
    return items.flatMap((id): FieldEdit | FieldEdit[] => {
      const [before, after] = [old.get(id), now.get(id)];
      if (!isPlain || field !== 'columns' || !before || !after) return { field, was: text(before), is: text(after) };
      return fieldEdits('', before, after, isPlain).map((edit) => ({ ...edit, column: (after as ColumnDef).name }));
    });
  }
  if (!present.every(isMapping) || field === 'scope' || field === 'mask') return whole;
  const [old, now] = [was, is].map((value) => new Map(Object.entries((value ?? {}) as Mapping)));
  const prefix = field === '' || field === 'content' ? '' : `${field} `;
  return distinct(present.flatMap(Object.keys)).flatMap((key) =>
    fieldEdits(key, old?.get(key), now?.get(key), isPlain).map((edit) => ({ ...edit, field: prefix + edit.field })),
  );
}

/** An object's definition with its columns under their later names, so that a rename is not listed as a drop too. */
function withColumnsRenamed(definition: unknown, renamed: ReadonlyMap<string, string>): unknown {
  if (renamed.size === 0) return definition;
  const object = definition as ObjectDef;
  const columns = object.columns?.map((column) => ({ ...column, name: renamed.get(column.name) ?? column.name }));
  return { ...object, columns };
}

/** What a policy's sentence is made from. */
function forSentence(definition: unknown): { policy: PolicyDef; rows?: RowConditions } | undefined {
  const policy = definition as PolicyDef | undefined;
  const checked = policy?.policyType === 'system_row_filter' ? checkFilter(policy.content.filter) : '';
  return policy && { policy, rows: typeof checked === 'string' ? undefined : conditionsOfSql(checked.tree) };
}

/** What was edited, thing by thing. A new or deleted thing lists its fields too, but for its name. */
export const planEdits = view('members', z.object({ source: PlanSource, ...listParams }), async (context, asked) => {
  const { before, after } = await sidesFor(context, asked.source);
  const renames = renamesBetween(before.state, after.state);
  const pairings = visiblePairings(context.rights, before.state, after.state);
  return mapPage(
    searched(pairings, ({ kind, old, now }) => `${kind} ${nameIn(now ?? old)}`, asked, 8),
    ({ kind, old, now }) => {
      const was = visibleDefinition(context.rights, before.state, kind, old);
      const is = visibleDefinition(context.rights, after.state, kind, now);
      const name = nameIn(now ?? old);
      const columns = kind === 'object' && old && now ? renames.columnsOf(nameIn(old)) : new Map<string, string>();
      const edits = [
        ...Array.from(columns, ([from, to]) => ({ field: 'column renamed', was: from, is: to })),
        ...fieldEdits('', withColumnsRenamed(was, columns), is, kind !== 'policy'),
        ...originEdits(was, is),
      ];
      return {
        kind,
        name,
        // Before its first revision a metalake has no name.
        verb: !old || nameIn(old) === '' ? 'created' : !now ? 'deleted' : nameIn(old) === name ? 'changed' : 'renamed',
        /** A policy on both sides, for its sentences. Its fields are then as a bundle has them. */
        policy: kind === 'policy' ? { was: forSentence(was), is: forSentence(is) } : undefined,
        fields: edits
          .filter(({ field }) => (old && now) || (field !== 'name' && field !== 'fullName'))
          .map((edit) => (kind === 'policy' ? edit : { ...edit, field: fieldLabel(edit.field) })),
      };
    },
  );
});
