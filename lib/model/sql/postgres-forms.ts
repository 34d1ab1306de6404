/** What the plain form of an expression shares with PostgreSQL's dialect. None of it needs to know a column's type. */
import { textLiteral } from './quoting';
import { LIMITS } from '../limits';
import type { Search } from './calls';
import { areShort, between, PLACES, READABLE, WHOLE_DIGITS } from './forms';
import type { Arithmetic, Call, Shift } from './tree';

/** `use` may name each value many times. `OFFSET 0` keeps the planner from writing them out again. */
export function naming(values: readonly string[], use: (names: readonly string[]) => string): string {
  if (areShort(values)) return use(values);
  const list = values.map((value, i) => `${value} AS v${i}`).join(', ');
  return `(SELECT ${use(values.map((_, i) => `v${i}`))} FROM (SELECT ${list} OFFSET 0) AS given)`;
}

export const rounded = (number: string, places: number): string =>
  between(`round(CAST(${number} AS numeric), ${places})`, `-1e${WHOLE_DIGITS}`, `1e${WHOLE_DIGITS}`);

export function calculated(operator: Arithmetic['operator'], left: string, right: string, isWhole: boolean): string {
  if (operator === '%') return `mod(${left}, NULLIF(${right}, 0))`;
  if (operator !== '/') return `(${left} ${operator} ${right})`;
  // PostgreSQL's own quotient is rounded already, and to round it again could be off by one.
  const exact = `(div(${left} * 1e${PLACES + 1}, NULLIF(${right}, 0)) * 1e-${PLACES + 1})`;
  return isWhole ? `div(${left}, NULLIF(${right}, 0))` : exact;
}

export const parsed = (text: string, as: keyof typeof READABLE): string =>
  `CAST(substring(${text}, ${textLiteral(`^${READABLE[as]}$`)}) AS ${as === 'number' ? 'numeric' : 'timestamp'})`;

/** The two literals take the type of the time, whichever it is. */
export const inCalendar = (time: string): string => between(time, "'0001-12-31 23:59:59.999999 BC'", "'10000-01-01'");

export const moved = (time: string, { amount, unit }: Pick<Shift, 'amount' | 'unit'>): string =>
  `${time} ${amount < 0 ? '-' : '+'} INTERVAL '${Math.abs(amount)}' ${unit.toUpperCase()}`;

export function searched(name: Call['name'], text: string, { regex, replacement, group }: Search): string {
  const { fromStart, toEnd, body } = regex;
  const pattern = (inside: string): string => textLiteral(`${fromStart ? '^' : ''}${inside}${toEnd ? '$' : ''}`);
  const short = naming([text], ([one]) => `CASE WHEN length(${one}) <= ${LIMITS.sqlText} THEN ${one} END`);
  if (name === 'regexp_like') return `(${short} ~ ${pattern(body)})`;
  if (name === 'regexp_extract') return `(regexp_match(${short}, ${pattern(`(${body})`)}))[${group + 1}]`;
  const parts = replacement.map((part) => (typeof part === 'number' ? `\\${part || '&'}` : part.replace('\\', '\\\\')));
  return `regexp_replace(${short}, ${pattern(body)}, ${textLiteral(parts.join(''))}, 'g')`;
}

/** Counts and positions must be integers in range. */
export function called(name: Call['name'], args: readonly string[]): string {
  if (name === 'sha256' || name === 'sha512') return `encode(${name}(convert_to(${args.join()}, 'UTF8')), 'hex')`;
  if (name !== 'repeat') return `${name}(${args.join(', ')})`;
  return naming(
    args,
    ([text, count]) =>
      `CASE WHEN CAST(length(${text}) AS bigint) * ${count} <= ${LIMITS.sqlText} THEN repeat(${text}, ${count}) END`,
  );
}
