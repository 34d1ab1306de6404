import type { FunctionName } from './functions';

export const COMPARISONS = ['=', '<>', '<', '<=', '>', '>='] as const;

export const OPERATORS = ['+', '-', '*', '/', '%'] as const;

export const TIME_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const;

export const NUMERIC_FUNCTIONS: ReadonlySet<FunctionName> = new Set(['abs', 'round', 'floor', 'ceil']);

/** Of a cast to `decimal`. */
export const MOST_PLACES = 18;

export interface CastType {
  readonly name: 'text' | 'smallint' | 'integer' | 'bigint' | 'decimal' | 'boolean' | 'date' | 'timestamp';
  readonly digits?: readonly [precision: number, places: number];
}

export interface Cast {
  readonly kind: 'cast';
  readonly operand: Sql;
  readonly type: CastType;
}

/** `-x` is `0 - x`. */
export interface Arithmetic {
  readonly kind: 'arithmetic';
  readonly operator: (typeof OPERATORS)[number];
  readonly left: Sql;
  readonly right: Sql;
}

/** A time plus an interval. `current_date - INTERVAL '90' DAY` has the amount -90. */
export interface Shift {
  readonly kind: 'shift';
  readonly operand: Sql;
  readonly amount: number;
  readonly unit: 'month' | 'day' | 'second';
}

/** `CASE` or `IF`. With an operand, each `when` is a value to compare it with. */
export interface Case {
  readonly kind: 'case';
  readonly operand?: Sql;
  readonly branches: readonly { readonly when: Sql; readonly result: Sql }[];
  readonly otherwise: Sql;
}

export interface Call {
  readonly kind: 'call';
  readonly name: FunctionName;
  readonly args: readonly Sql[];
}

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
  | { readonly kind: 'current_user' | 'current_date' | 'now' }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Sql[] }
  | { readonly kind: 'not' | 'isNull'; readonly operand: Sql }
  | {
      readonly kind: 'compare';
      readonly operator: (typeof COMPARISONS)[number];
      readonly left: Sql;
      readonly right: Sql;
    }
  /** `IS TRUE` or `IS FALSE`. */
  | { readonly kind: 'is'; readonly operand: Sql; readonly value: boolean }
  | { readonly kind: 'distinct'; readonly left: Sql; readonly right: Sql }
  /** `||`, which unlike `concat` gives NULL when either side is NULL. */
  | { readonly kind: 'append'; readonly left: Sql; readonly right: Sql }
  | { readonly kind: 'in'; readonly operand: Sql; readonly list: readonly Literal[] }
  | {
      readonly kind: 'like';
      readonly operand: Sql;
      readonly pattern: Sql;
      readonly escape?: string;
      readonly ignoresCase?: true;
    }
  | { readonly kind: 'between'; readonly operand: Sql; readonly low: Sql; readonly high: Sql }
  | Arithmetic
  | Shift
  | Cast
  | Case
  | Call;

export const isLiteral = (sql: Sql): sql is Literal =>
  ['null', 'boolean', 'text', 'number', 'date', 'timestamp'].includes(sql.kind);

/** The values of which a `CASE`, `coalesce` or `nullif` gives one. */
export function resultsOf(node: Sql): readonly Sql[] | undefined {
  if (node.kind === 'case') return [...node.branches.map(({ result }) => result), node.otherwise];
  if (node.kind !== 'call') return undefined;
  return node.name === 'coalesce' ? node.args : node.name === 'nullif' ? node.args.slice(0, 1) : undefined;
}

/** False only where it is plain without knowing the columns' types. */
export function mayBeBoolean(sql: Sql): boolean {
  if (sql.kind === 'call' && (sql.name === 'nullif' || sql.name === 'regexp_like')) return true;
  if (sql.kind === 'call' || sql.kind === 'case') return resultsOf(sql)?.every(mayBeBoolean) ?? false;
  if (sql.kind === 'cast') return sql.type.name === 'boolean';
  const others = [
    'text',
    'number',
    'date',
    'timestamp',
    'current_user',
    'current_date',
    'now',
    'append',
    'arithmetic',
    'shift',
  ];
  return !others.includes(sql.kind);
}

/** The present, or the present moved once, which cannot leave the calendar. */
export function isFromClock(node: Sql): boolean {
  const { kind } = node.kind === 'shift' ? node.operand : node;
  return kind === 'now' || kind === 'current_date';
}

const isObject = (part: unknown): part is object => typeof part === 'object' && part !== null;
const isNode = (part: object): part is Sql => 'kind' in part;

/** The nodes right below a node. */
export const childrenOf = (holder: object): Sql[] =>
  Object.values(holder)
    .filter(isObject)
    .flatMap((part) => (isNode(part) ? part : childrenOf(part)));

/** The node and all below it. */
export const nodesIn = (node: Sql): Sql[] => [node, ...childrenOf(node).flatMap(nodesIn)];

/** The conditions that `AND`, or `OR`, joins at the top of an expression, however they are bracketed. */
export const operandsOf = (node: Sql, kind: 'and' | 'or'): readonly Sql[] =>
  node.kind === kind && 'operands' in node ? node.operands.flatMap((each) => operandsOf(each, kind)) : [node];

/** A copy in which each outermost node for which `replace` gives another is replaced. */
export function rewritten(tree: Sql, replace: (node: Sql) => Sql | undefined): Sql {
  const copy = (part: unknown): unknown => {
    if (!isObject(part)) return part;
    if (Array.isArray(part)) return part.map(copy);
    const other = isNode(part) ? replace(part) : undefined;
    return other ?? Object.fromEntries(Object.entries(part).map(([key, value]) => [key, copy(value)]));
  };
  return copy(tree) as Sql;
}

/** A column that an expression names. An unquoted name matches in any letter case. */
export interface ColumnRef {
  readonly name: string;
  readonly quoted: boolean;
}

/** A parsed filter or mask expression, with all that it names. */
export interface CheckedSql {
  readonly tree: Sql;
  /** For a mask, without `value`. */
  readonly columns: readonly ColumnRef[];
  /** The attributes of its `has_attribute` calls. */
  readonly attributes: readonly string[];
  /** The tags of its `column_tagged` calls. */
  readonly tagNames: readonly string[];
}

/** A policy's expression. It is derived from the text, and is neither stored nor exported. */
export interface Expression extends Omit<CheckedSql, 'tagNames'> {
  /** In the order in which it first names them. */
  readonly tags: readonly { readonly name: string; readonly id: number }[];
  /** Equal for two expressions that parse alike, but for the tags that they name. */
  readonly shape: string;
  /** Equal for two expressions of one metalake exactly when they parse alike. Renaming a tag keeps it. */
  readonly key: string;
}
