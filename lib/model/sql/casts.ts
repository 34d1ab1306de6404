/** Reads casts and intervals, which PostgreSQL's parser gives as one kind of node. */
import type { Node, TypeCast, TypeName } from 'libpg-query';
import { formatTime, parseTime } from '../time';
import { quote } from '../values';
import { refuse } from './refusals';
import { type CastType, type Literal, MOST_PLACES, type Shift, type Sql } from './tree';

export const dotted = (nodes: Node[] = []): string =>
  nodes.map((node) => ('String' in node ? node.String.sval : '*')).join('.');

const nameOf = (type?: TypeName): string => dotted(type?.names).replace(/^pg_catalog\./, '');

const modifiersOf = (type?: TypeName): number[] =>
  (type?.typmods ?? []).map((node) => ('A_Const' in node && node.A_Const.ival ? (node.A_Const.ival.ival ?? 0) : NaN));

const TYPES = new Map<string, CastType['name']>([
  ['text', 'text'],
  ['varchar', 'text'],
  ['string', 'text'],
  ['int2', 'smallint'],
  ['int4', 'integer'],
  ['int8', 'bigint'],
  ['numeric', 'decimal'],
  ['bool', 'boolean'],
  ['date', 'date'],
  ['timestamp', 'timestamp'],
  ['timestamptz', 'timestamp'],
]);

function timeLiteral(kind: 'date' | 'timestamp', typed: string, isZoned: boolean): Literal {
  const value = typed.replace(/^\d{4}-\d\d?-\d\d?\b/, (date) => date.replace(/\b\d\b/g, '0$&'));
  const hasClock = value.length > 10;
  const zoned = isZoned && hasClock ? parseTime(value.replace(/ UTC$/i, 'Z')) : '';
  if (typeof zoned === 'number') return { kind, value: formatTime(zoned).slice(0, -1) };
  if (typeof parseTime(hasClock ? `${value}Z` : value) === 'string' || (kind === 'date' && hasClock))
    refuse(`${quote(typed)} is not a ${kind}. Write it as '2027-01-31${kind === 'date' ? '' : ' 09:00:00'}'`);
  return { kind, value };
}

export function castOf(operand: Sql, type?: TypeName): Sql {
  const written = nameOf(type);
  const [size, scale = 0] = modifiersOf(type);
  if (type?.arrayBounds) refuse('a cast to an array is not allowed');
  if (written === 'uuid') {
    if (operand.kind === 'text' && /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(operand.value))
      return { kind: 'text', value: operand.value.toLowerCase() };
    refuse('a UUID compares as its text in lower case, so leave out the cast to uuid');
  }
  const name =
    TYPES.get(written) ??
    refuse(
      `a cast to ${quote(written)} is not allowed. Cast to text, smallint, integer, bigint, decimal, boolean, date or timestamp`,
    );
  if (size !== undefined && name === 'decimal') {
    if (!(size >= 1 && size <= 38 && scale >= 0 && scale <= Math.min(size, MOST_PLACES)))
      refuse(`a decimal has from 1 to 38 digits, of which at most ${MOST_PLACES} follow the point`);
    return { kind: 'cast', operand, type: { name, digits: [size, scale] } };
  }
  if (size !== undefined && name === 'text' && size > 0)
    return { kind: 'call', name: 'left', args: [castOf(operand, { names: type?.names }), numberOf(size)] };
  if (size !== undefined) refuse(`a cast to ${name} takes no size`);
  if (operand.kind === 'text' && name === 'text') return operand;
  if (operand.kind === 'text' && (name === 'date' || name === 'timestamp'))
    return timeLiteral(name, operand.value, written === 'timestamptz');
  return { kind: 'cast', operand, type: { name } };
}

export const numberOf = (value: number): Literal => ({ kind: 'number', value: String(value) });

type Step = Pick<Shift, 'amount' | 'unit'>;

/** How the parser gives the unit of `INTERVAL '90' DAY`. */
const FIELDS = new Map(
  Object.entries({ 2: 'month', 4: 'year', 8: 'day', 1024: 'hour', 2048: 'minute', 4096: 'second' }),
);

/** Each unit as a number of the smallest one that it always holds equally often. */
const UNITS = new Map<string, Step>([
  ['year', { amount: 12, unit: 'month' }],
  ['month', { amount: 1, unit: 'month' }],
  ['mon', { amount: 1, unit: 'month' }],
  ['week', { amount: 7, unit: 'day' }],
  ['day', { amount: 1, unit: 'day' }],
  ['hour', { amount: 3600, unit: 'second' }],
  ['minute', { amount: 60, unit: 'second' }],
  ['min', { amount: 60, unit: 'second' }],
  ['second', { amount: 1, unit: 'second' }],
  ['sec', { amount: 1, unit: 'second' }],
]);

/** A thousand years, or as many seconds as both engines read. The order is that in which PostgreSQL adds them. */
const LONGEST = { month: 12_000, day: 366_000, second: 2 ** 31 - 1 } as const;

export const isInterval = (node?: Node): node is { TypeCast: TypeCast & { typeName: TypeName } } =>
  node !== undefined && 'TypeCast' in node && nameOf(node.TypeCast.typeName) === 'interval';

export function shifted(operand: Sql, { amount, unit }: Step): Sql {
  if (Math.abs(amount) > LONGEST[unit]) refuse(`an interval may be ${LONGEST[unit]} ${unit}s at most`);
  return { kind: 'shift', operand, amount: amount + 0, unit };
}

export function withInterval(operand: Sql, sign: 1 | -1, { arg, typeName }: TypeCast): Sql {
  const [field] = modifiersOf(typeName);
  const typed = arg && 'A_Const' in arg ? (arg.A_Const.sval?.sval ?? '') : '';
  const text = field === undefined ? typed : `${typed} ${FIELDS.get(String(field)) ?? '?'}`;
  const unread = (): never =>
    refuse(
      "an interval is a whole number of years, months, weeks, days, hours, minutes or seconds, as in INTERVAL '90 days'",
    );
  const amounts = new Map<Shift['unit'], number>();
  const rest = text.toLowerCase().replace(/([-+]?\d{1,10}) {0,9}([a-z]{1,9})/g, (_, count: string, word: string) => {
    const { amount, unit } = UNITS.get(word.replace(/s$/, '')) ?? unread();
    amounts.set(unit, (amounts.get(unit) ?? 0) + sign * amount * Number(count));
    return '';
  });
  if (rest.trim() !== '' || amounts.size === 0) unread();
  return (['month', 'day', 'second'] as const).reduce((time, unit) => {
    const amount = amounts.get(unit);
    return amount === undefined ? time : shifted(time, { amount, unit });
  }, operand);
}
