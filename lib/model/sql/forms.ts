/** Pieces of SQL that every engine reads alike. None of them can fail on a row. */
import * as z from 'zod';
import type { CastType } from './tree';

/** Arithmetic keeps so many places, and gives NULL from so many digits before the point. Both fit Trino's decimals. */
export const PLACES = 9;
export const WHOLE_DIGITS = 19;

/** No text has a position beyond it. */
export const LARGEST_POSITION = 2 ** 30;

/** The value if it lies strictly between two others, and otherwise NULL. It names the value only once. */
export const between = (sql: string, low: string | number, high: string | number): string =>
  `NULLIF(NULLIF(least(greatest(${sql}, ${low}), ${high}), ${low}), ${high})`;

const BITS: Partial<Record<CastType['name'], bigint>> = { smallint: 15n, integer: 31n, bigint: 63n };

/** The places of a type of number, and the nearest numbers that it cannot hold, if arithmetic could give them. */
export function rangeOf({ name, digits }: CastType): { places: number; outside?: readonly [string, string] } {
  const bits = BITS[name];
  if (bits) return { places: 0, outside: [String(-(2n ** bits) - 1n), String(2n ** bits)] };
  const [precision, places] = digits ?? [Infinity, PLACES];
  if (precision - places >= WHOLE_DIGITS) return { places };
  const limit = 10n ** BigInt(precision - places);
  return { places, outside: [String(-limit), String(limit)] };
}

const DATE = z.regexes.date.source.slice(1, -1).replaceAll('\\d', '[0-9]');
const CLOCK = '[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6})?)?';

/** The texts that a cast reads, from start to end. The first group is what the engine's own cast is then given. */
export const READABLE = {
  number: ' *([-+]?(?:[0-9]{1,19}(?![0-9])|[0-9]{0,19}[.][0-9]{1,19}))[0-9]* *',
  time: ` *((?!0000)${DATE}(?:${CLOCK})?)(?:Z|[+]00(?::00)?)? *`,
} as const;

export const truthOf = (trimmedLowerText: string): string =>
  `CASE ${trimmedLowerText} ${['true', 't', '1', 'false', 'f', '0'].map((word, i) => `WHEN '${word}' THEN ${i < 3 ? 'TRUE' : 'FALSE'}`).join(' ')} END`;

/** SQL that names a value twice would double in length with each level of nesting, so longer values get a name. */
export const areShort = (values: readonly string[]): boolean => values.every(({ length }) => length <= 120);
