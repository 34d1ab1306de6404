import { quote } from '../../model/values';
import { type Dialect, Inexpressible, type SqlKind } from '../../targets/sql/dialect';
import { trinoName as identifier, trinoText as literal } from './session';

const KINDS: readonly (readonly [RegExp, SqlKind])[] = [
  [/^(var)?char(\(\d+\))?$/, 'text'],
  [/^uuid$/, 'label'],
  [/^(tinyint|smallint|integer|bigint)$/, 'integer'],
  [/^decimal\(/, 'decimal'],
  [/^(real|double)$/, 'float'],
  [/^boolean$/, 'boolean'],
  [/^date$/, 'date'],
  [/^timestamp(\(\d+\))?$/, 'timestamp'],
  [/^timestamp(\(\d+\))? with time zone$/, 'instant'],
];

/** The kind of a type as `information_schema.columns` spells it. */
export const kindOf = (type: string): SqlKind => KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'other';

const MOST_DIGITS = 38;

/** Trino reads `1e2` as a float, and fails on a whole number past 64 bits. */
function number(digits: string): string {
  const [, sign, whole = '', fraction = '', exponent] = /^([-+]?)(\d*)\.?(\d*)(?:e(.+))?$/i.exec(digits) ?? [];
  if (exponent === undefined && whole.length + fraction.length <= 18) return sign ? `(${digits})` : digits;
  const point = whole.length + Number(exponent ?? 0);
  const all = '0'.repeat(Math.max(-point, 0)) + (whole + fraction).padEnd(point, '0');
  if (all.length > MOST_DIGITS) throw new Inexpressible(`${quote(digits)} has more than ${MOST_DIGITS} digits`);
  const at = Math.max(point, 0);
  return `DECIMAL '${sign}${all.slice(0, at)}.${all.slice(at)}'`;
}

const inUtc = (instant: string): string => `at_timezone(${instant}, 'UTC')`;

function call(name: Parameters<Dialect['call']>[0], args: readonly string[]): string {
  const [text, second] = args;
  const kept = `IF(${second} < 0, greatest(length(${text}) + ${second}, 0), least(length(${text}), ${second}))`;
  switch (name) {
    case 'concat':
      return `concat_ws('', ${args.join(', ')})`;
    case 'sha256':
      return `lower(to_hex(sha256(to_utf8(${text}))))`;
    case 'trim':
    case 'ltrim':
    case 'rtrim':
      return `${name}(${text}, ' ')`;
    case 'left':
      return `substr(${text}, 1, ${kept})`;
    case 'right':
      return `substr(${text}, length(${text}) - ${kept} + 1)`;
    case 'replace':
      // Trino would put the replacement between all the characters.
      return `IF(${second} = '', ${text}, replace(${args.join(', ')}))`;
    default:
      return `${name}(${args.join(', ')})`;
  }
}

export const trinoDialect: Dialect = {
  fold: (name) => name.toLowerCase(),
  identifier,
  text: literal,
  number,
  read({ name, kind, type }) {
    const column = identifier(name);
    if (type.startsWith('char')) return `rtrim(CAST(${column} AS varchar), ' ')`;
    return kind === 'label' ? `CAST(${column} AS varchar)` : column;
  },
  currentDate: `CAST(${inUtc('current_timestamp')} AS date)`,
  ordered: (text) => text,
  dateText: (date) => `CAST(${date} AS varchar)`,
  instant: (time) => `with_timezone(CAST(${time} AS timestamp(6)), 'UTC')`,
  like: (text, pattern, escape) => `${text} LIKE ${pattern}${escape === undefined ? '' : ` ESCAPE ${literal(escape)}`}`,
  call,
  mask(name, { sql, kind }) {
    switch (name) {
      case 'REDACT':
        return `IF(${sql} IS NOT NULL, '****')`;
      case 'HASH':
        throw new Inexpressible('Trino does not have the key');
      case 'LAST_4':
        return `CASE WHEN length(${sql}) > 4 THEN '****' || substr(${sql}, -4) WHEN ${sql} IS NOT NULL THEN '****' END`;
      case 'YEAR':
        return `date_trunc('year', ${kind === 'instant' ? inUtc(sql) : sql})`;
    }
  },
  // One mask of another type breaks every query on the table, and a cast that fails would quote the value.
  fit: ({ sql }, { type }) => `TRY_CAST(${sql} AS ${type})`,
};

/** `key` is SQL that gives the key of the `HASH` mask. */
export const keyedDialect = (key: string): Dialect => ({
  ...trinoDialect,
  mask: (name, value) =>
    name === 'HASH' ? `lower(to_hex(hmac_sha256(to_utf8(${value.sql}), ${key})))` : trinoDialect.mask(name, value),
});
