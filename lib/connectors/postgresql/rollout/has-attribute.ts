/**
 * The SQL for `has_attribute`. A test of a column is written in three forms that mean the same, because none is quick
 * in every case, and the planner keeps those that suit the login and the table:
 * - an array that is read as the query starts can use an index, but without one each row is compared with every element;
 * - an array that is read as the query is planned is hashed like a list typed by hand, but a cached plan outlives it;
 * - a subquery is hashed too, and never out of date, but slower.
 */
import { identifier, literal } from '../dialect';
import { attributeTableName, IS_OWN_ROW } from './attribute-table';
import type { Installed, PgColumn, PgRelation } from './installed';
import { regclass } from './names';
import { defineFunction, functionName, PLAN_FUNCTION } from './own-functions';

/** From this many values, PostgreSQL hashes a list that is typed by hand. */
const MANY_VALUES = 9;

/** A column that a filter tests as it is. */
export interface TestedColumn {
  readonly relation: PgRelation;
  readonly column: PgColumn;
  /** The columns that must all have an index for one to serve this test. Empty if none can. */
  readonly indexed: readonly PgColumn[];
}

/**
 * The function gives the login's values of an attribute ($1) that match a pattern ($2). It gives NULL if they need no
 * hashing, because they are few or because the columns ($4) of the table ($3) have indexes. It is declared immutable so
 * that the planner calls it. A query checks its result before use, so an old one can cost time, but never changes a row.
 */
export function definePlanFunction(installed: Installed): string[] {
  const indexed = [
    'SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] AND attcollation = indcollation[0]',
    "WHERE indrelid = $3 AND indisvalid AND indpred IS NULL AND pg_index_column_has_property(indexrelid, 1, 'search_array')",
  ];
  const query = [
    `SELECT ARRAY(SELECT value FROM unnest(value_list) AS value WHERE value ~ $2) FROM ${attributeTableName(installed)}`,
    `WHERE ${IS_OWN_ROW} AND attribute = $1 AND cardinality(value_list) >= ${MANY_VALUES}`,
    `AND NOT (cardinality($4) > 0 AND $4 <@ ARRAY(${indexed.join(' ')}))`,
  ];
  return defineFunction(installed, PLAN_FUNCTION, 'text[] IMMUTABLE', `(${query.join(' ')})`);
}

const ownRow = (attribute: string): string => `${IS_OWN_ROW} AND attribute = ${literal(attribute)}`;

/** Whether the table has the login's row for an attribute. It has none after `SET ROLE`, or if someone has emptied it. */
export const isKnownSql = (installed: Installed, attribute: string): string =>
  `EXISTS (SELECT FROM ${attributeTableName(installed)} WHERE ${ownRow(attribute)})`;

/** How to compare a column in its own type, which is quicker than making text of each row, and can use an index. */
interface Comparison {
  readonly operand: string;
  readonly type: string;
  /** Whether a `value` is the text of any value of the type. No other may be converted, as that could fail. */
  readonly fits: string;
  /** Matches the usual values that fit, and no others. Absent for a type to which the planner does not convert text. */
  readonly pattern?: string;
  /** Values that the type takes to be equal can differ as text. */
  readonly isLoose?: boolean;
}

/** The most repetitions that a regular expression can ask for. */
const LONGEST_REPEAT = 255;
const DIGITS = '(0|[1-9][0-9]*)';

const matching = (whole: string): Pick<Comparison, 'fits' | 'pattern'> => ({
  fits: `value ~ '^(${whole})$'`,
  pattern: `^(${whole})$`,
});

/** PostgreSQL may evaluate the two sides of an `AND` in any order. */
const matchingAnd = (whole: string, test: string): string => `CASE WHEN ${matching(whole).fits} THEN ${test} END`;

function comparisonOf({ name, kind, type, collation }: PgColumn, text: string): Comparison | undefined {
  const operand = identifier(name);
  switch (kind) {
    case 'text': {
      const isLoose = collation !== null;
      if (/^(character(\(|$)|bpchar)/.test(type)) return { operand, type: 'bpchar', ...matching('.*[^ ]'), isLoose };
      return { operand: isLoose ? `CAST(${operand} AS text)` : text, type: 'text', fits: 'TRUE', pattern: '', isLoose };
    }
    case 'label': {
      if (type === 'uuid') return { operand, type, ...matching('[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}') };
      const fits = `value = ANY (CAST(enum_range(CAST(NULL AS ${type})) AS text[]))`;
      // A domain over an enum has no operators of its own.
      return { operand: `CAST(${operand} AS ${type})`, type, fits };
    }
    case 'integer': {
      const limit = 2n ** (type === 'smallint' ? 15n : type === 'integer' ? 31n : 63n);
      const fits = matchingAnd('0|-?[1-9][0-9]*', `CAST(value AS numeric) BETWEEN -${limit} AND ${limit - 1n}`);
      return { operand, type, ...matching(`0|-?[1-9][0-9]{0,${String(limit).length - 2}}`), fits };
    }
    case 'decimal': {
      const scale = Number(/,(\d+)\)$/.exec(type)?.[1] ?? Infinity);
      const isLoose = scale > LONGEST_REPEAT;
      const fraction = isLoose ? '([.][0-9]+)?' : scale > 0 ? `[.][0-9]{${scale}}` : '';
      return { operand, type: 'numeric', ...matching(`NaN|-?Infinity|(?!-[0.]*$)-?${DIGITS}${fraction}`), isLoose };
    }
    case 'date': {
      const lastDay = "extract(day FROM CAST(left(value, -2) || '01' AS date) + interval '1 month -1 day')";
      const isDay = `CAST(right(value, 2) AS integer) BETWEEN 1 AND ${lastDay}`;
      return { operand, type, fits: matchingAnd('(?!0000)([1-9][0-9]{4}|[0-9]{4})-(0[1-9]|1[0-2])-[0-9]{2}', isDay) };
    }
    default:
      return undefined;
  }
}

/** Whether a column holds one of the login's values. It can be FALSE where `has_attribute` is NULL. */
function columnTest(installed: Installed, attribute: string, tested: TestedColumn, comparison: Comparison): string {
  const { operand, type, fits, pattern } = comparison;
  // With a join in place of a subquery of its own, a parallel worker can run it.
  const values = `SELECT CAST(value AS ${type}) FROM ${attributeTableName(installed)}, unnest(value_list) AS value WHERE ${ownRow(attribute)} AND ${fits}`;
  const columns = `CAST(ARRAY[${tested.indexed.map(({ name }) => literal(name)).join(', ')}] AS name[])`;
  const asked = [literal(attribute), literal(pattern ?? ''), regclass(tested.relation), columns];
  const planned = `${functionName(installed, PLAN_FUNCTION)}(${asked.join(', ')})`;
  const list = `CAST(${planned} COLLATE "default" AS ${type}[])`;
  const hashed = `WHEN (SELECT ARRAY(${values}) = ${list}) THEN ${operand} = ANY (${list})`;
  const forms = [
    `WHEN ${planned} IS NULL THEN ${operand} = ANY (ARRAY(${values}))`,
    ...(pattern === undefined ? [] : [hashed]),
  ];
  return `CASE ${forms.join(' ')} ELSE ${operand} IN (${values}) END`;
}

/** `text` is SQL for the operand as text. The result is NULL if that is, or if the login has no value. */
export function hasAttributeSql(installed: Installed, attribute: string, text: string, tested?: TestedColumn): string {
  const list = `(SELECT value_list FROM ${attributeTableName(installed)} WHERE ${ownRow(attribute)} AND cardinality(value_list) > 0)`;
  const asText = `(${text} IN (SELECT unnest(coalesce(${list}, '{NULL}'))))`;
  const comparison = tested && comparisonOf(tested.column, text);
  if (!comparison) return asText;
  const test = columnTest(installed, attribute, tested, comparison);
  // Where NULL shows no more than FALSE does, the planner drops this term, and can then use an index.
  const unknown = `NULL AND (${text} IS NULL OR ${list} IS NULL)`;
  return `(${test}${comparison.isLoose ? ` AND ${asText}` : ''} OR ${unknown})`;
}
