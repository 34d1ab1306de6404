import { formatTime, parseTime } from '../time';
import { quote } from '../values';
import { type EngineColumn, Inexpressible, type Typed } from './dialect';
import { WHOLE_DIGITS } from './forms';
import { type CastType, type Literal, MOST_PLACES, type Sql } from './tree';

export type Family = 'text' | 'a number' | 'a time' | 'a truth value' | 'a value of another type';

const FAMILIES: Record<Typed['kind'], Family | undefined> = {
  null: undefined,
  text: 'text',
  label: 'text',
  integer: 'a number',
  decimal: 'a number',
  float: 'a number',
  boolean: 'a truth value',
  date: 'a time',
  timestamp: 'a time',
  instant: 'a time',
  other: 'a value of another type',
};

/** Kinds of one family can be compared. NULL has none, and goes with all. */
export const familyOf = ({ kind }: Pick<Typed, 'kind'>): Family | undefined => FAMILIES[kind];

/** Within a family, each can stand for those before it. */
const WIDTHS: readonly Typed['kind'][] = ['null', 'integer', 'decimal', 'float', 'date', 'timestamp', 'instant'];

/** The kind that holds all these values. */
export function commonKind(values: readonly Pick<Typed, 'kind'>[]): Typed['kind'] {
  const [family, other] = new Set(values.flatMap((value) => familyOf(value) ?? []));
  if (other) throw new Inexpressible(`it mixes ${family} with ${other}`);
  const width = (kind: Typed['kind']): number => (WIDTHS.includes(kind) ? WIDTHS.indexOf(kind) : WIDTHS.length);
  return values.reduce<Typed['kind']>((widest, { kind }) => (width(kind) > width(widest) ? kind : widest), 'null');
}

/** A column's type as that of a cast, if it holds exact numbers within a range that a cast can give. */
export function numberTypeOf({ type }: EngineColumn): CastType | undefined {
  if (type === 'smallint' || type === 'integer' || type === 'bigint') return { name: type };
  const [, precision = NaN, places = NaN] = (/^(?:numeric|decimal)\((\d+), ?(\d+)\)$/.exec(type) ?? []).map(Number);
  const fits = places <= Math.min(precision, MOST_PLACES) && precision - places <= WHOLE_DIGITS;
  return fits ? { name: 'decimal', digits: [precision, places] } : undefined;
}

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i;

export function numberLiteral(digits: string): Typed {
  if (!NUMBER.test(digits) || digits.length > 100) throw new Inexpressible(`${quote(digits)} is not a usable number`);
  return { sql: /^[-+]/.test(digits) ? `(${digits})` : digits, kind: /[.e]/i.test(digits) ? 'decimal' : 'integer' };
}

function timeLiteral(text: string): Literal {
  const isDate = text.length === 10;
  if (typeof parseTime(isDate ? text : `${text}Z`) === 'number') {
    return { kind: isDate ? 'date' : 'timestamp', value: text };
  }
  const zoned = parseTime(text);
  if (typeof zoned === 'string') throw new Inexpressible(`${quote(text)} is not a date or a time`);
  return { kind: 'timestamp', value: formatTime(zoned).slice(0, -1) };
}

/** Quoted text beside a date or a number is one, as in `hired > '2027-01-31'`. A column's text is never converted. */
export function literalAs(sql: Sql, family: Family | undefined): Sql {
  if (sql.kind !== 'text') return sql;
  if (family === 'a time') return timeLiteral(sql.value);
  if (family === 'a number') return { kind: 'number', value: sql.value };
  const isTruth = family === 'a truth value' && /^(true|false)$/i.test(sql.value);
  return isTruth ? { kind: 'boolean', value: sql.value.toLowerCase() === 'true' } : sql;
}
