import { LIMITS } from '../../model/limits';
import { areShort, between, READABLE, WHOLE_DIGITS } from '../../model/sql/forms';
import type { FunctionName } from '../../model/sql/functions';
import { quote } from '../../model/values';
import { type Dialect, Inexpressible, type SqlKind } from '../../model/sql/dialect';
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

/** Trino's time to plan a query grows steeply with each lambda within another's arguments. `TRY` is one too. */
const MOST_LAMBDAS = 10;

function shallow(sql: string): string {
  const depths = [0];
  for (const [token, lambda] of sql.matchAll(/'[^']*'|"[^"]*"|(transform|TRY)?\(|\)/g)) {
    if (token === ')') depths.pop();
    else if (token.endsWith('(')) depths.push((depths.at(-1) ?? 0) + (lambda ? 1 : 0));
    if ((depths.at(-1) ?? 0) > MOST_LAMBDAS)
      throw new Inexpressible(`it nests text functions or products more than ${MOST_LAMBDAS} deep`);
  }
  return sql;
}

/** `use` may name each value many times. */
function naming(values: readonly string[], use: (names: readonly string[]) => string): string {
  if (areShort(values)) return use(values);
  return shallow(
    `transform(ARRAY[ROW(${values.join(', ')})], given -> ${use(values.map((_, i) => `given[${i + 1}]`))})[1]`,
  );
}

const kept = (text = '', count = ''): string =>
  `IF(${count} < 0, greatest(length(${text}) + ${count}, 0), least(length(${text}), ${count}))`;

const padded =
  (name: string) =>
  ([text, length, fill = "' '"]: readonly string[]): string =>
    `IF(${fill} = '', substr(${text}, 1, greatest(${length}, 0)), ${name}(${text}, greatest(${length}, 0), ${fill}))`;

/** The functions that Trino lacks, or means differently, and whose forms name an argument more than once. */
const REWRITTEN: Partial<Record<FunctionName, (args: readonly string[]) => string>> = {
  left: ([text, count]) => `substr(${text}, 1, ${kept(text, count)})`,
  right: ([text, count]) => `substr(${text}, length(${text}) - ${kept(text, count)} + 1)`,
  substr: ([text, start, count]) =>
    `substr(${text}, greatest(${start}, 1)${count ? `, greatest(CAST(${count} AS bigint) + least(${start}, 1) - 1, 0)` : ''})`,
  // Trino would put the replacement between all the characters.
  replace: ([text, from, to]) => `IF(${from} = '' AND ${to} IS NOT NULL, ${text}, replace(${text}, ${from}, ${to}))`,
  split_part: ([text, separator, n]) =>
    `CASE WHEN ${text} IS NULL OR ${n} IS NULL THEN NULL WHEN ${separator} = '' THEN IF(abs(${n}) = 1, ${text}, '') ` +
    `WHEN ${separator} <> '' THEN coalesce(element_at(split(${text}, ${separator}), ${n}), '') END`,
  repeat: ([text, count]) =>
    `IF(length(${text}) * ${count} <= ${LIMITS.sqlText}, array_join(repeat(${text}, greatest(${count}, 0)), ''))`,
  lpad: padded('lpad'),
  rpad: padded('rpad'),
};

function call(name: FunctionName, args: readonly string[]): string {
  const [text] = args;
  const rewrite = REWRITTEN[name];
  if (rewrite) return naming(args, rewrite);
  switch (name) {
    case 'concat':
      return `concat_ws('', ${args.join(', ')})`;
    case 'sha256':
    case 'sha512':
      return `lower(to_hex(${name}(to_utf8(${text}))))`;
    case 'trim':
    case 'ltrim':
    case 'rtrim':
      return `${name}(${text}, ' ')`;
    default:
      return `${name}(${args.join(', ')})`;
  }
}

const searched: Dialect['searched'] = (name, text, { regex: { fromStart, toEnd, body }, replacement, group }) => {
  // Trino's `$` would also match before a last line break.
  const pattern = literal(`(?s)${fromStart ? '\\A' : ''}${body}${toEnd ? '\\z' : ''}`);
  const short = naming([text], ([one]) => `IF(length(${one}) <= ${LIMITS.sqlText}, ${one})`);
  if (name === 'regexp_like') return `regexp_like(${short}, ${pattern})`;
  if (name === 'regexp_extract') return `regexp_extract(${short}, ${pattern}, ${group})`;
  // A digit is escaped so that it is not read as part of a group's number.
  const parts = replacement.map((part) => (typeof part === 'number' ? `$${part}` : part.replace(/[$\\\d]/, '\\$&')));
  return `regexp_replace(${short}, ${pattern}, ${literal(parts.join(''))})`;
};

const calculated: Dialect['calculated'] = (operator, left, right, isWhole) => {
  // `TRY` may hold no subquery, which `has_attribute` can be.
  if (operator === '*') return naming([left, right], (names) => `TRY(${names.join(' * ')})`);
  if (operator === '+' || operator === '-') return `(${left} ${operator} ${right})`;
  // Trino rounds a quotient to the places of its operands. With 19 places, it never rounds up to a whole number.
  if (operator === '/' && isWhole) return `truncate(CAST(${left} AS decimal(38, 19)) / NULLIF(${right}, 0))`;
  return `(${left} ${operator} NULLIF(${right}, 0))`;
};

const CALENDAR = {
  date: ["DATE '0000-12-31'", "DATE '+10000-01-01'"],
  timestamp: ["TIMESTAMP '0000-12-31 23:59:59.999999'", "TIMESTAMP '+10000-01-01 00:00:00.000000'"],
} as const;

const utc = (instant: string): string => `CAST(${inUtc(instant)} AS timestamp(6))`;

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
  now: utc('current_timestamp'),
  utc,
  inCalendar: (time, kind) => between(time, CALENDAR[kind][0], CALENDAR[kind][1]),
  midnight: (date) => `CAST(${date} AS timestamp(6))`,
  moved: (time, { amount, unit }) => `date_add('${unit}', ${amount}, ${time})`,
  rounded: (value, places) => `TRY_CAST(${value} AS decimal(${WHOLE_DIGITS + places}, ${places}))`,
  calculated,
  roomy: (integer) => `(${integer} + DECIMAL '0')`,
  shortest: (decimal) => `regexp_replace(CAST(${decimal} AS varchar), '[.]0*$|([.][0-9]*[1-9])0+$', '$1')`,
  parsed(text, as) {
    const found = `regexp_extract(${text}, ${literal(`\\A${READABLE[as]}\\z`)}, 1)`;
    return as === 'number' ? `CAST(${found} AS decimal(38, 19))` : `CAST(replace(${found}, 'T', ' ') AS timestamp(6))`;
  },
  searched,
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
