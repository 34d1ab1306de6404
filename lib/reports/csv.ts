import { stringify } from 'csv-stringify/sync';
import type { Review } from '../engine';

/** A name such as `=1+1` gets a leading `'`, so that a spreadsheet does not run it. */
export const csvOf = (rows: (readonly unknown[])[]): string =>
  stringify(rows, { escape_formulas: true, quoted_match: /[\r\n]/ });

/** A header, then a row for each (change, action, user, object). Each piece is whole rows, made when it is asked for. */
export function* planCsv({ plan }: Pick<Review, 'plan'>): Iterable<string> {
  yield csvOf([['change', 'action', 'user', 'object']]);
  for (const { kind, action, users, objects } of plan.changes) {
    const names = users.names();
    for (const object of objects) {
      const rows = names.map((user) => [kind, action, user, object]);
      yield csvOf(rows);
    }
  }
}

/** What an import had to say of its input. */
export const notesCsv = (notes: Record<'kind' | 'place' | 'reason', string>[]): string =>
  csvOf([['kind', 'place', 'reason'], ...notes.map(({ kind, place, reason }) => [kind, place, reason])]);
