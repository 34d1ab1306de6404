import { trinoName as identifier, trinoText as literal } from '../../connectors/trino';
import type { Dialect, Kind } from './dialect';

const KINDS: readonly (readonly [RegExp, Kind])[] = [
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

/** Of a type as `information_schema.columns` spells it. */
export const kindOf = (type: string): Kind => KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'other';

const inUtc = (instant: string): string => `at_timezone(${instant}, 'UTC')`;

function call(name: Parameters<Dialect['call']>[0], args: readonly string[]): string {
  const [text, second] = args;
  const kept = `IF(${second} < 0, greatest(length(${text}) + ${second}, 0), least(length(${text}), ${second}))`;
  switch (name) {
    case 'concat':
      return `concat_ws('', ${args.join(', ')})`;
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
        return `lower(to_hex(sha256(to_utf8(${sql}))))`;
      case 'LAST_4':
        return `CASE WHEN length(${sql}) > 4 THEN '****' || substr(${sql}, -4) WHEN ${sql} IS NOT NULL THEN '****' END`;
      case 'YEAR':
        return `date_trunc('year', ${kind === 'instant' ? inUtc(sql) : sql})`;
    }
  },
  // One mask of another type breaks every query on the table, and a cast that fails would quote the value.
  fit: ({ sql }, { type }) => `TRY_CAST(${sql} AS ${type})`,
};
