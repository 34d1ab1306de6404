/**
 * The SQL for `has_attribute`. PostgreSQL can look up an array in an index, but without one it compares each row with
 * every element. It hashes a subquery, but never looks that up in an index. So a test of a column is written both ways,
 * and a function chooses between them while the query is planned.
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
 * It is declared immutable so that the planner calls it, and keeps only one of the two forms. They mean the same, so
 * a cached plan with an old answer can be slower, but never wrong.
 */
export function definePlanFunction(installed: Installed): string[] {
  const hasMany = `EXISTS (SELECT FROM ${attributeTableName(installed)} WHERE ${IS_OWN_ROW} AND attribute = $1 AND cardinality(value_list) >= ${MANY_VALUES})`;
  const indexed = [
    'SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] AND attcollation = indcollation[0]',
    'WHERE indrelid = $2 AND indisvalid AND indpred IS NULL',
    "AND pg_index_column_has_property(indexrelid, 1, 'search_array')",
  ].join(' ');
  const result = `NOT ${hasMany} OR (cardinality($3) > 0 AND $3 <@ ARRAY(${indexed}))`;
  return defineFunction(installed, PLAN_FUNCTION, 'boolean IMMUTABLE', result);
}

const ownRow = (attribute: string): string => `${IS_OWN_ROW} AND attribute = ${literal(attribute)}`;

/** Whether the table has the login's row for an attribute. It has none after `SET ROLE`, or if someone has emptied it. */
export const isKnownSql = (installed: Installed, attribute: string): string =>
  `EXISTS (SELECT FROM ${attributeTableName(installed)} WHERE ${ownRow(attribute)})`;

/** How to compare a column in its own type, which is quicker than making text of each row, and can use an index. */
interface Comparison {
  readonly operand: string;
  /** A `value` in the column's type. */
  readonly converted: string;
  /** Whether a `value` is the text of any value of that type. No other may be converted, as that could fail. */
  readonly fits: string;
  /** Values that the type takes to be equal can differ as text. */
  readonly isLoose?: boolean;
}

/** The most repetitions that a regular expression can ask for. */
const LONGEST_REPEAT = 255;
const DIGITS = '(0|[1-9][0-9]*)';
const matches = (pattern: string): string => `value ~ '^(${pattern})$'`;
/** PostgreSQL may evaluate the two sides of an `AND` in any order. */
const andThen = (first: string, second: string): string => `CASE WHEN ${first} THEN ${second} END`;

function comparisonOf({ name, kind, type, collation }: PgColumn, text: string): Comparison | undefined {
  const operand = identifier(name);
  const as = (target: string, fits: string, isLoose = false): Comparison => ({
    operand,
    converted: `CAST(value AS ${target})`,
    fits,
    isLoose,
  });
  switch (kind) {
    case 'text':
      if (/^(character(\(|$)|bpchar)/.test(type)) return as('bpchar', "value NOT LIKE '% '", collation !== null);
      if (collation !== null) return { ...as('text', 'TRUE', true), operand: `CAST(${operand} AS text)` };
      return { ...as('text', 'TRUE'), operand: text };
    case 'label': {
      if (type === 'uuid') return as(type, matches('[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'));
      const isLabel = `value = ANY (CAST(enum_range(CAST(NULL AS ${type})) AS text[]))`;
      // A domain over an enum has no operators of its own.
      return { ...as(type, isLabel), operand: `CAST(${operand} AS ${type})` };
    }
    case 'integer': {
      const isInRange = 'CAST(value AS numeric) BETWEEN -9223372036854775808 AND 9223372036854775807';
      return as('bigint', andThen(matches('0|-?[1-9][0-9]*'), isInRange));
    }
    case 'decimal': {
      const scale = /,(\d+)\)$/.exec(type)?.[1];
      if (scale === undefined || Number(scale) > LONGEST_REPEAT)
        return as('numeric', matches(`NaN|-?Infinity|-?${DIGITS}([.][0-9]+)?`), true);
      return as('numeric', matches(`NaN|(?!-[0.]*$)-?${DIGITS}${scale === '0' ? '' : `[.][0-9]{${scale}}`}`));
    }
    case 'date': {
      const lastDay = "extract(day FROM CAST(left(value, -2) || '01' AS date) + interval '1 month -1 day')";
      const isDay = `CAST(right(value, 2) AS integer) BETWEEN 1 AND ${lastDay}`;
      return as(type, andThen(matches('(?!0000)([1-9]?[0-9]{4})-(0[1-9]|1[0-2])-[0-9]{2}'), isDay));
    }
    default:
      return undefined;
  }
}

/** `text` is SQL for the operand as text. The result is NULL if that is, or if the login has no value. */
export function hasAttributeSql(installed: Installed, attribute: string, text: string, tested?: TestedColumn): string {
  const [table, own] = [attributeTableName(installed), ownRow(attribute)];
  const list = `(SELECT value_list FROM ${table} WHERE ${own} AND cardinality(value_list) > 0)`;
  const asText = `(${text} IN (SELECT unnest(coalesce(${list}, '{NULL}'))))`;
  const comparison = tested && comparisonOf(tested.column, text);
  if (!comparison) return asText;

  const { operand, converted, fits, isLoose } = comparison;
  const values = `SELECT ${converted} FROM unnest(${list}) AS value${fits === 'TRUE' ? '' : ` WHERE ${fits}`}`;
  const columns = `CAST(ARRAY[${tested.indexed.map(({ name }) => literal(name)).join(', ')}] AS name[])`;
  const prefersArray = `${functionName(installed, PLAN_FUNCTION)}(${literal(attribute)}, ${regclass(tested.relation)}, ${columns})`;
  const test = `CASE WHEN ${prefersArray} THEN ${operand} = ANY (ARRAY(${values})) ELSE ${operand} IN (${values}) END`;
  // Where NULL shows no more than FALSE does, the planner drops this term, and can then use an index.
  const unknown = `NULL AND (${text} IS NULL OR ${list} IS NULL)`;
  return `(${test}${isLoose ? ` AND ${asText}` : ''} OR ${unknown})`;
}
