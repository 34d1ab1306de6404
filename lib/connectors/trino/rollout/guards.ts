/*
 * A rule can only name the columns to refuse, and Trino lets a reader do more than read. These conditions go into a
 * rule's filter and close those gaps. Each is true of every row of a table that is as the rollout found it.
 */
import { trinoName, trinoText } from '../session';
import { fold } from './catalog';
import type { Pair } from './match';
import { exactly } from './patterns';

/** Trino refuses `ALTER TABLE … EXECUTE` under any filter, and otherwise lets every reader run it. */
export const NO_PROCEDURES = 'TRUE';

/**
 * `SHOW STATS` gives the planner's estimates, which keep each column's extremes through any plain filter. The planner
 * has none for a join with a table function, whatever the query adds to it and whatever the session's properties are.
 * Trino plans `= ANY` after every other kind of subquery, which `testedFirst` relies on, and `IN` before them.
 */
export const NO_STATISTICS = 'IF(rand() < 2, 1) = ANY (SELECT * FROM TABLE(sequence(1, 1)))';

/** Trino resolves the names before it drops the rest, so a query fails once one of these columns has another name. */
export const namesGuard = (names: readonly string[]): string =>
  `(TRUE OR ${names.map((name) => `${trinoName(name)} IS NULL`).join(' OR ')})`;

/** A list of aliases must be as long as the row, so a query fails once the table has another number of columns. */
export const countGuard = ({ theirs }: Pair): string =>
  `(TRUE OR EXISTS (SELECT 1 FROM (SELECT ${trinoName(theirs.name)}.*) t (${theirs.columns.map(() => '_').join()})))`;

/** Matches text whose brackets pair up, to that depth. */
const balanced = (depth: number): string => (depth > 0 ? `(?:[^()]|\\(${balanced(depth - 1)}\\))*` : '[^()]*');

function depthOf(type: string): number {
  let [depth, most] = [0, 1];
  for (const character of type) most = Math.max(most, (depth += Number(character === '(') - Number(character === ')')));
  return most;
}

/**
 * True while each of these columns has its spelling, and directly follows the column that it follows now. A renamed
 * column keeps its place, so this notices one whose old name has gone to another. Trino works it out from the row's
 * type as it plans. It gives no rows where it could fail, as a failure on a row would tell that the row exists.
 */
export function orderGuard({ theirs, spellings }: Pair, names: ReadonlySet<string>): string {
  const fields = [{ name: '_', type: 'integer' }, ...theirs.columns];
  const isGuarded = (i: number): boolean => i > 0 && names.has(fields[i]?.name ?? '');
  const parts = fields.map(({ name, type }, i) => {
    if (!isGuarded(i) && !isGuarded(i + 1)) return '';
    const start = i === 0 ? '^row\\(' : isGuarded(i) ? ', ' : '.*, ';
    const field = `${start}"?${exactly((i > 0 && spellings?.get(fold(name))?.[0]) || name)}"? `;
    return isGuarded(i + 1) ? `${field}[^,(]*(?:\\(${balanced(depthOf(type) - 1)}\\)[^,(]*)?` : field;
  });
  const row = `typeof(IF(FALSE, (SELECT 0 _, ${trinoName(theirs.name)}.*)))`;
  return `regexp_like(${row}, ${trinoText(`(?s)${parts.join('').replace(/^\.\*/, '')}`)})`;
}
