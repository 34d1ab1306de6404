/*
 * Trino treats a row filter like any other condition, so it may test a query's own condition on a row first. If that
 * fails, the error can quote the row. Each of the two barriers here keeps a query's expressions from filtered rows.
 */
import { distinct } from '../../../model/values';
import { trinoName } from '../session';
import type { EngineTable } from './catalog';
import { KEY_CATALOG } from './key';

const QUOTED = /'[^']*'|(?:"[^"]*")+/g;

/**
 * The filter, with its columns inside a subquery, where Trino cannot replace them by what the query says they equal.
 * A subquery with a lambda or `TRY` would stay behind the query's conditions, so then it holds only the columns.
 */
function shielded(filter: string): string {
  const columns = distinct(filter.match(QUOTED) ?? []).filter((token) => token.startsWith('"'));
  if (columns.length === 0) return filter;
  if (!/->|TRY\(/.test(filter.replace(QUOTED, ''))) return `(SELECT IF(${filter}, TRUE, FALSE))`;
  const onFields = filter.replace(QUOTED, (token) =>
    columns.includes(token) ? `fields[${columns.indexOf(token) + 1}]` : token,
  );
  return `any_match((SELECT repeat(ROW(${columns.join(', ')}), 1)), fields -> ${onFields})`;
}

/**
 * The conditions that make Trino test a filter first where it scans a table. They must start the rule's filter.
 * Trino keeps conditions with `rand()` in their order, and puts only comparisons with constants before them. `AND` goes
 * on after a NULL, so the first is never NULL. The second is the one that a connector can take.
 */
export const testedFirst = (filter: string): string[] => [
  `coalesce(IF(rand() < 2, ${shielded(filter)}), FALSE)`,
  filter,
];

/** Whether a filter joins with the table of attribute values. */
export const looksUp = (filter = ''): boolean => filter.includes(`${trinoName(KEY_CATALOG)}.`);

/** A query's conditions would pass a join before the filter does, be it the filter's own or one inside a view. */
export const needsMasks = ({ isView }: EngineTable, filter: string | undefined): boolean =>
  filter !== undefined && filter !== 'FALSE' && (isView || looksUp(filter));

/** A mask that gives the same value. Masks come after the filter, and Trino moves no condition past one with `rand()`. */
export const afterFilter = (value: string): string => `IF(rand() < 2, ${value})`;
