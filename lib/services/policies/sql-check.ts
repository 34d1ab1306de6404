/** What is wrong or doubtful in a filter or a mask expression, while it is typed. */
import { z } from 'zod';
import type { Covered, Task } from '../../engine';
import { append } from '../../model/maps';
import { conditionsOfSql, type RowConditions } from '../../model/row-conditions';
import { checkFilter, checkMask } from '../../model/sql';
import { type Expression, expressionOf, missingColumns, unresolvedTags } from '../../model/sql/expression';
import { quote } from '../../model/values';
import { view } from '../view';
import { coveredAt, type Place, place } from './place';

export interface SqlNote {
  readonly message: string;
  /** The whole expression, written so that the note no longer holds. */
  readonly rewrite?: string;
}

export interface SqlCheck {
  /** A filter as conditions, if it has that form. */
  readonly rows?: RowConditions;
  /** Why it could not be saved. */
  readonly refusal?: string;
  readonly notes: readonly SqlNote[];
}

const CAUSES_SHOWN = 3;

const OUTCOMES = { FILTER: 'Its people would be refused there.', MASK: 'The mask would give NULL there.' };

/** For each way in which the expression does not fit, the names of the tables. */
function* misfitsIn(sql: Expression, covered: readonly Covered[]): Task<Map<string, string[]>> {
  const tablesOf = new Map<string, string[]>();
  for (const [at, { object }] of covered.entries()) {
    const { fullName, columns } = object;
    for (const name of missingColumns(sql, columns)) append(tablesOf, `There is no column ${quote(name)}.`, fullName);
    for (const tag of unresolvedTags(sql, columns))
      append(tablesOf, `Not exactly one column is tagged ${quote(tag)}.`, fullName);
    if (at % 200 === 0) yield;
  }
  return tablesOf;
}

function misfitNotes(tablesOf: ReadonlyMap<string, readonly string[]>, kind: Place['kind']): SqlNote[] {
  const notes = Array.from(tablesOf, ([cause, [first, ...rest]]) => {
    const others = rest.length > 0 ? ` and ${rest.length.toLocaleString('en')} more` : '';
    return { message: `It does not fit ${first}${others}. ${cause} ${OUTCOMES[kind]}` };
  });
  const more = notes.length - CAUSES_SHOWN;
  return more > 1 ? [...notes.slice(0, CAUSES_SHOWN), { message: `It does not fit in ${more} more ways.` }] : notes;
}

export const sqlCheck = view(
  'members',
  z.object({ sql: z.string(), place }),
  async (context, { sql: text, place: at }): Promise<SqlCheck> => {
    const { state } = context;
    const checked = (at.kind === 'FILTER' ? checkFilter : checkMask)(text);
    if (typeof checked === 'string') return { notes: [], refusal: checked };
    const sql = expressionOf(checked, (tag) => state.tags.byName.get(tag)?.id);
    const misfits = await context.run(misfitsIn(sql, await coveredAt(state, at)));
    return { rows: at.kind === 'FILTER' ? conditionsOfSql(sql.tree) : undefined, notes: misfitNotes(misfits, at.kind) };
  },
);
