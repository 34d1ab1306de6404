import { stringify } from 'csv-stringify/sync';
import type { Review } from '../engine';

/** A name such as `=1+1` gets a leading `'`, so that a spreadsheet does not run it. */
const OPTIONS = { escape_formulas: true, quoted_match: /[\r\n]/ };

/** A header, then a row for each (change, action, user, object). Each piece is whole rows, made when it is asked for. */
export function* planCsv({ plan }: Pick<Review, 'plan'>): Iterable<string> {
  yield stringify([['change', 'action', 'user', 'object']]);
  for (const { kind, action, users, objects } of plan.changes) {
    const names = users.names();
    for (const object of objects) {
      const rows = names.map((user) => [kind, action, user, object]);
      yield stringify(rows, OPTIONS);
    }
  }
}

/** What an import had to say of its input. */
export const notesCsv = (notes: Record<'kind' | 'place' | 'reason', string>[]): string =>
  stringify(notes, { ...OPTIONS, header: true, columns: ['kind', 'place', 'reason'] });
