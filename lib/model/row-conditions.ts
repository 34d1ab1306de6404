/** The row filters that can be built from choices, and said in words: tests of single columns, joined by all or any. */
import { identifier, textLiteral } from './sql/quoting';
import type { ColumnRef, Sql } from './sql/tree';

export type ConditionColumn = ColumnRef | { readonly tag: string };

interface TestKind {
  /** Follows the column, and comes before what the test takes. */
  readonly words: string;
  readonly takes?: 'attribute' | 'values' | 'number' | 'days';
  sql(column: string, given: readonly string[]): string;
}

const literals = (values: readonly string[]): string => values.map(textLiteral).join(', ');

const TESTS = {
  attribute: {
    words: 'is one of the person’s values of',
    takes: 'attribute',
    sql: (column, given) => `has_attribute(${literals(given)}, ${column})`,
  },
  user: { words: 'is the person’s name', sql: (column) => `${column} = current_user` },
  in: {
    words: 'is',
    takes: 'values',
    sql: (column, given) => (given.length > 1 ? `${column} IN (${literals(given)})` : `${column} = ${literals(given)}`),
  },
  notIn: {
    words: 'is not',
    takes: 'values',
    sql: (column, given) =>
      given.length > 1 ? `${column} NOT IN (${literals(given)})` : `${column} <> ${literals(given)}`,
  },
  recent: {
    words: 'is within the last',
    takes: 'days',
    sql: (column, [days]) => `${column} >= current_date - INTERVAL '${days}' DAY`,
  },
  equals: { words: 'is the number', takes: 'number', sql: (column, [number]) => `${column} = ${number}` },
  atLeast: { words: 'is at least', takes: 'number', sql: (column, [number]) => `${column} >= ${number}` },
  atMost: { words: 'is at most', takes: 'number', sql: (column, [number]) => `${column} <= ${number}` },
  true: { words: 'is true', sql: (column) => `${column} = TRUE` },
  false: { words: 'is false', sql: (column) => `${column} = FALSE` },
  present: { words: 'has a value', sql: (column) => `${column} IS NOT NULL` },
  absent: { words: 'has no value', sql: (column) => `${column} IS NULL` },
} satisfies Record<string, TestKind>;

export type RowTest = keyof typeof TESTS;
export const ROW_TESTS: Readonly<Record<RowTest, TestKind>> = TESTS;

export interface RowCondition {
  readonly column: ConditionColumn;
  readonly test: RowTest;
  /** What the test takes: the values, or else the one attribute or number. */
  readonly given: readonly string[];
}

export interface RowConditions {
  readonly join: 'and' | 'or';
  readonly conditions: readonly RowCondition[];
}

/** The words that PostgreSQL's grammar does not take as a column's name. */
const RESERVED = new Set(
  `all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate collation column
  concurrently constraint create cross current_catalog current_date current_role current_schema current_time
  current_timestamp current_user default deferrable desc distinct do else end except false fetch for foreign freeze from
  full grant group having ilike in initially inner intersect into is isnull join lateral leading left like limit localtime
  localtimestamp natural not notnull null offset on only or order outer overlaps placing primary references returning
  right select session_user similar some symmetric system_user table tablesample then to trailing true union unique user
  using variadic verbose when where window with`.split(/\s+/),
);

/** Quoted only where it must be, as a name without quotes finds its column in any letter case. */
export const columnNamed = (name: string): ColumnRef => ({
  name,
  quoted: !/^[a-z_]\w*$/i.test(name) || RESERVED.has(name.toLowerCase()),
});

export const sqlOfColumn = (column: ConditionColumn): string =>
  'tag' in column ? `column_tagged(${textLiteral(column.tag)})` : identifier(column);

const NUMBERS = { number: /^-?\d+(\.\d+)?$/, days: /^\d{1,5}$/ };

/** What is left to fill in, if anything. Numbers go into the SQL unquoted, so nothing else may pass for one. */
export function gapIn({ column, test, given }: RowCondition): string | undefined {
  const { takes } = ROW_TESTS[test];
  const [first = ''] = given;
  if ('tag' in column ? !column.tag : !column.name) return 'tag' in column ? 'Choose the tag' : 'Name the column';
  if (takes === 'attribute' && !first) return 'Name the attribute';
  if (takes === 'values' && given.length === 0) return 'Add a value';
  if (takes === 'number' && !NUMBERS.number.test(first)) return 'Give a number';
  return takes === 'days' && !NUMBERS.days.test(first) ? 'Give a whole number of days' : undefined;
}

function sqlOfCondition(condition: RowCondition): string {
  const { column, test, given } = condition;
  if (!gapIn(condition)) return ROW_TESTS[test].sql(sqlOfColumn(column), given);
  return gapIn({ column, test: 'present', given }) ? '?' : `${sqlOfColumn(column)} = ?`;
}

/** A condition that is not filled in is written with a `?`, which no filter may hold, so that none is left out unseen. */
export function sqlOfConditions({ join, conditions }: RowConditions): string {
  const text = conditions.map(sqlOfCondition).join(` ${join.toUpperCase()} `);
  return text === '?' ? '' : text;
}

function tested(operand: Sql, test: RowTest, ...given: string[]): RowCondition | undefined {
  if (operand.kind === 'taggedColumn') return { column: { tag: operand.tag }, test, given };
  return operand.kind === 'column'
    ? { column: { name: operand.name, quoted: operand.quoted }, test, given }
    : undefined;
}

function comparison({ operator, left, right }: Sql & { kind: 'compare' }): RowCondition | undefined {
  if (right.kind === 'text' && (operator === '=' || operator === '<>'))
    return tested(left, operator === '=' ? 'in' : 'notIn', right.value);
  if (right.kind === 'number' && (operator === '=' || operator === '>=' || operator === '<='))
    return tested(left, ({ '=': 'equals', '>=': 'atLeast', '<=': 'atMost' } as const)[operator], right.value);
  if (operator === '>=' && right.kind === 'shift')
    return right.operand.kind === 'current_date' && right.unit === 'day' && right.amount <= 0
      ? tested(left, 'recent', `${-right.amount}`)
      : undefined;
  if (operator !== '=') return undefined;
  if (right.kind === 'boolean') return tested(left, `${right.value}`);
  return right.kind === 'current_user' ? tested(left, 'user') : undefined;
}

export function conditionOf(node: Sql): RowCondition | undefined {
  if (node.kind === 'compare') return comparison(node);
  if (node.kind === 'hasAttribute') return tested(node.operand, 'attribute', node.attribute);
  const inner = node.kind === 'not' ? node.operand : node;
  if (inner.kind === 'isNull') return tested(inner.operand, inner === node ? 'absent' : 'present');
  if (inner.kind !== 'in') return tested(inner, inner === node ? 'true' : 'false');
  const values = inner.list.flatMap((literal) => (literal.kind === 'text' ? literal.value : []));
  return values.length === inner.list.length
    ? tested(inner.operand, inner === node ? 'in' : 'notIn', ...values)
    : undefined;
}

/** A parsed filter as conditions that mean the same. Nothing if it has another form. */
export function conditionsOfSql(tree: Sql): RowConditions | undefined {
  const parts = tree.kind === 'and' || tree.kind === 'or' ? tree.operands : [tree];
  const conditions = parts.flatMap((part) => conditionOf(part) ?? []);
  if (conditions.length < parts.length || conditions.some(gapIn)) return undefined;
  return { join: tree.kind === 'or' ? 'or' : 'and', conditions };
}
