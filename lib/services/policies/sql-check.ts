/** What is wrong or doubtful in a filter or a mask expression, while it is typed. */
import { z } from 'zod';
import type { Covered, Task } from '../../engine';
import { append, remember } from '../../model/maps';
import { columnName } from '../../model/names';
import { notFound } from '../../model/nearest';
import { conditionsOfSql, type RowConditions } from '../../model/row-conditions';
import { checkFilter, checkMask } from '../../model/sql';
import { expressionOf, missingColumns, refersTo, unresolvedTags } from '../../model/sql/expression';
import type { Expression } from '../../model/sql/tree';
import { misfitOf } from '../../model/sql/misfit';
import { type SqlWarning, warningsOf } from '../../model/sql/warnings';
import type { Column } from '../../model/state';
import { numberText, quote } from '../../model/values';
import { view } from '../view';
import { coveredAt, type Place, place } from './place';

export interface SqlCheck {
  /** Why it could not be saved. */
  readonly refusal?: string;
  /** A filter as conditions, if it has that form. */
  readonly rows?: RowConditions;
  readonly attributes?: readonly string[];
  readonly notes: readonly SqlWarning[];
}

const CAUSES_SHOWN = 3;

const OUTCOMES = { FILTER: 'Its people would read nothing there.', MASK: 'The mask would give NULL there.' };

interface Fit {
  /** For each way in which the expression does not fit, the tables or masked columns. */
  readonly misfits: Map<string, string[]>;
  /** The columns that it names and some table has, or else any one column, to tell that columns are known. */
  readonly columns: Column[];
}

function* fitOf(sql: Expression, covered: readonly Covered[], kind: Place['kind']): Task<Fit> {
  const misfits = new Map<string, string[]>();
  const seen = new Map<string, Column>();
  // Checking types is slow, and most tables agree in the few columns that an expression reads.
  const causes = new Map<string, string>();
  const tagsRead = ({ tags }: Column): number[] =>
    sql.tags.flatMap(({ id }) => (tags.some(({ tag }) => tag === id) ? id : []));
  for (const [at, { object, columns: masked = [] }] of covered.entries()) {
    const { fullName, columns } = object;
    for (const name of missingColumns(sql, columns)) append(misfits, `there is no column ${quote(name)}`, fullName);
    for (const tag of unresolvedTags(sql, columns))
      append(misfits, `it needs exactly one column tagged ${quote(tag)}`, fullName);
    const read = columns.filter((each) => sql.columns.some((ref) => refersTo(ref, each)) || tagsRead(each).length > 0);
    for (const column of read.length > 0 ? read : columns.slice(0, 1)) seen.set(column.name, column);
    for (const own of kind === 'MASK' ? masked : [undefined]) {
      const signature = JSON.stringify([own?.dataType, read.map((each) => [each.name, each.dataType, tagsRead(each)])]);
      const cause = remember(causes, signature, () => misfitOf(sql, read, own && { ...own, name: 'value' }) ?? '');
      if (cause) append(misfits, cause, own ? columnName(fullName, own.name) : fullName);
    }
    if (at % 200 === 0) yield;
  }
  return { misfits, columns: [...seen.values()] };
}

function misfitNotes({ misfits }: Fit, kind: Place['kind']): SqlWarning[] {
  const notes = Array.from(misfits, ([cause, [first, ...rest]]) => {
    const others = rest.length > 0 ? ` and ${numberText(rest.length)} more` : '';
    return { message: `It does not fit ${first}${others}: ${cause}. ${OUTCOMES[kind]}` };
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
    const unknown = checked.tagNames.find((tag) => !state.tags.byName.has(tag));
    if (unknown !== undefined) return { notes: [], refusal: notFound('tag', unknown, state.tags.byName.keys()) };
    const sql = expressionOf(checked, (tag) => state.tags.byName.get(tag)?.id);
    const fit = await context.run(fitOf(sql, await coveredAt(state, at), at.kind));
    return {
      rows: at.kind === 'FILTER' ? conditionsOfSql(sql.tree) : undefined,
      attributes: sql.attributes,
      notes: [...warningsOf(sql, fit.columns), ...misfitNotes(fit, at.kind)],
    };
  },
);
