/** JSON in pieces, since the whole may be too long for one string. */
import type { ReviewJson } from './json';

/** The inside of a JSON list, an item a line. */
function* jsonItems(items: readonly unknown[]): Generator<string> {
  for (const [i, item] of items.entries()) yield JSON.stringify(item) + (i < items.length - 1 ? ',' : '');
}

/** `{ ...fields, [key]: items }` with an item a line. */
export function* jsonWithList(fields: object, key: string, items: readonly unknown[]): Generator<string> {
  const empty = JSON.stringify({ ...fields, [key]: [] });
  if (items.length === 0) return yield empty;
  yield empty.slice(0, -2);
  yield* jsonItems(items);
  yield ']}';
}

/** A review as JSON, with any other fields that it has. Each risk, move, new column and change takes a line of its own. */
export function* reviewJsonLines({ risks, moves, newColumns, changes, ...fields }: ReviewJson): Generator<string> {
  yield JSON.stringify(fields).slice(0, -1);
  for (const [key, items] of Object.entries({ risks, moves, newColumns, changes })) {
    yield `,"${key}":[`;
    yield* jsonItems(items);
    yield ']';
  }
  yield '}';
}
