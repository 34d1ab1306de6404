import type { ColumnRef } from '../state';

export const COMPARISONS = ['=', '<>', '<', '<=', '>', '>='] as const;

/** The pure functions that are allowed, each with its fewest and most arguments. */
export const FUNCTIONS = {
  upper: [1, 1],
  lower: [1, 1],
  length: [1, 1],
  trim: [1, 1],
  ltrim: [1, 1],
  rtrim: [1, 1],
  substr: [2, 3],
  left: [2, 2],
  right: [2, 2],
  replace: [3, 3],
  sha256: [1, 1],
  concat: [1, Infinity],
  coalesce: [1, Infinity],
  nullif: [2, 2],
  abs: [1, 1],
  round: [1, 2],
  floor: [1, 1],
  ceil: [1, 1],
} as const;
export type FunctionName = keyof typeof FUNCTIONS;

export type Literal =
  | { readonly kind: 'null' }
  | { readonly kind: 'boolean'; readonly value: boolean }
  /** A number stays in decimal digits, so that it loses no precision. */
  | { readonly kind: 'text' | 'number' | 'date' | 'timestamp'; readonly value: string };

/** A checked expression, in no engine's dialect. `NOT IN`, `IS NOT NULL` and their like are a `not` around the rest. */
export type Sql =
  | Literal
  | ({ readonly kind: 'column' } & ColumnRef)
  /** `column_tagged('tag')`. */
  | { readonly kind: 'taggedColumn'; readonly tag: string }
  | { readonly kind: 'hasAttribute'; readonly attribute: string; readonly operand: Sql }
  | { readonly kind: 'current_user' | 'current_date' }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Sql[] }
  | { readonly kind: 'not' | 'isNull'; readonly operand: Sql }
  | {
      readonly kind: 'compare';
      readonly operator: (typeof COMPARISONS)[number];
      readonly left: Sql;
      readonly right: Sql;
    }
  /** `||`, which unlike `concat` gives NULL when either side is NULL. */
  | { readonly kind: 'append'; readonly left: Sql; readonly right: Sql }
  | { readonly kind: 'in'; readonly operand: Sql; readonly list: readonly Literal[] }
  | { readonly kind: 'like'; readonly operand: Sql; readonly pattern: Sql; readonly escape?: string }
  | { readonly kind: 'between'; readonly operand: Sql; readonly low: Sql; readonly high: Sql }
  | { readonly kind: 'call'; readonly name: FunctionName; readonly args: readonly Sql[] };

export const isLiteral = (sql: Sql): sql is Literal =>
  ['null', 'boolean', 'text', 'number', 'date', 'timestamp'].includes(sql.kind);

/** False only where it is plain without knowing the columns' types. */
export function mayBeBoolean(sql: Sql): boolean {
  if (sql.kind === 'call') return (sql.name === 'coalesce' && sql.args.every(mayBeBoolean)) || sql.name === 'nullif';
  return !['text', 'number', 'date', 'timestamp', 'current_user', 'current_date', 'append'].includes(sql.kind);
}
