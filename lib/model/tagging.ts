/** Tags with their values, as the console and the history speak of them. */
import type { Change } from './change';
import { type Assignment, type Id, SYSTEM_ALL } from './state';
import { counted, distinct } from './values';

export interface TagValue {
  readonly tag: string;
  readonly values: readonly string[];
}

export const tagText = ({ tag, values }: TagValue): string => (values.length > 0 ? `${tag}=${values.join(', ')}` : tag);

/** Nothing if the object or column does not have the tag itself. */
export const valuesOn = (holder: { tags: readonly Assignment[] }, id: Id | undefined): readonly string[] | undefined =>
  holder.tags.find(({ tag }) => tag === id)?.values;

/** In any order. */
export const sameValues = (a: readonly string[] | undefined, b: readonly string[] | undefined): boolean =>
  a && b ? a.length === b.length && a.every((value) => b.includes(value)) : a === b;

/** Such as `2 objects and 1 column`. `columns` are among `total`. */
export const objectsInWords = (total: number, columns: number): string =>
  [total > columns && counted(total - columns, 'object'), columns > 0 && counted(columns, 'column')]
    .filter(Boolean)
    .join(' and ');

/** What the console calls the built-in tag. */
export const EVERY_OBJECT = 'Every object';

export const isBuiltIn = ({ kind, name }: { kind: string; name: string }): boolean =>
  kind === 'tag' && name === SYSTEM_ALL.name;

/** An object or a column with its own values of one tag. Without `values`, it does not have the tag itself. */
export interface Holder {
  readonly name: string;
  readonly values?: readonly string[];
}

export interface ValueEdit {
  readonly add: string[];
  readonly drop: string[];
}

/** Gives each holder the tag, keeping the values that the edit does not name. One that is right already gets no change. */
export const assigning = (tag: string, holders: readonly Holder[], { add, drop }: ValueEdit): Change[] =>
  holders.flatMap(({ name: object, values: old }): Change[] => {
    const values = distinct([...(old ?? []).filter((value) => !drop.includes(value)), ...add]);
    // A value that is only carried over stays its import's to remove.
    return sameValues(old, values) ? [] : [{ op: 'tag.assign', object, tag, values, given: old && add }];
  });

export const unassigning = (tag: string, holders: readonly Holder[]): Change[] =>
  holders.flatMap(({ name: object, values }): Change[] => (values ? [{ op: 'tag.unassign', object, tag }] : []));
