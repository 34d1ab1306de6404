/** Tags with their values, as the console and the history speak of them. */
import type { Assignment, Id } from './state';
import { counted } from './values';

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
