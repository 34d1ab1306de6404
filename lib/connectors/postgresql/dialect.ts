import pg from 'pg';
import { type Dialect, Inexpressible } from '../../model/sql/dialect';
import { familyOf } from '../../model/sql/kinds';
import { calculated, called, inCalendar, moved, parsed, rounded, searched } from '../../model/sql/postgres-forms';
import { NUMERIC_FUNCTIONS } from '../../model/sql/tree';

export const identifier = pg.escapeIdentifier;

/** Reads the same whatever `standard_conforming_strings` is. */
export const literal = (value: string): string => pg.escapeLiteral(value).trimStart();

const byCodePoint = (text: string): string => `(${text} COLLATE "C")`;
const inUtc = (time: string): string => `(${time} AT TIME ZONE 'UTC')`;

/** The table that holds the two pads of HMAC, or why there can be none. */
export type HashKey = { readonly table: string } | { readonly problem: string };

function hmac(text: string, key: HashKey): string {
  if ('problem' in key) throw new Inexpressible(key.problem);
  const inner = `sha256((SELECT inner_pad FROM ${key.table}) || convert_to(${text}, 'UTF8'))`;
  return `encode(sha256((SELECT outer_pad FROM ${key.table}) || ${inner}), 'hex')`;
}

/**
 * Its SQL must be run with `search_path` set to `pg_catalog`. A view or policy binds its functions and operators when
 * it is created, so a user's own path changes nothing.
 *
 * `caseCollation` is the name of one that knows the letter case of all Unicode.
 */
export const postgresqlDialect = (
  caseCollation = 'default',
  key: HashKey = { problem: 'there is no key for HASH' },
): Dialect => ({
  fold: (name) => name,
  identifier,
  text: literal,
  read({ name, kind, type }) {
    const column = identifier(name);
    if (kind === 'float') return `CAST(${column} AS numeric)`;
    if (kind !== 'text' && kind !== 'label') return column;
    // The default collation takes only the same bytes to be equal. A column's own, or `citext`, may not.
    return `(${type === 'text' ? column : `CAST(${column} AS text)`} COLLATE "default")`;
  },
  currentDate: `CAST(${inUtc('now()')} AS date)`,
  now: inUtc('now()'),
  utc: inUtc,
  inCalendar,
  midnight: (date) => `CAST(${date} AS timestamp)`,
  moved: (time, by) => `(${moved(time, by)})`,
  rounded,
  calculated,
  roomy: (integer) => integer,
  shortest: (decimal) => `CAST(trim_scale(${decimal}) AS text)`,
  parsed,
  searched,
  ordered: byCodePoint,
  dateText: (date) => `to_char(CAST(${inCalendar(date)} AS timestamp), 'YYYY-MM-DD')`,
  instant: (time) => inUtc(`CAST(${time} AS timestamp)`),
  like: (text, pattern, escape = '') => `${text} LIKE ${pattern} ESCAPE ${literal(escape)}`,
  call(name, [first = '', ...rest]) {
    if (name === 'upper' || name === 'lower') {
      return `(${name}(${first} COLLATE ${identifier(caseCollation)}) COLLATE "default")`;
    }
    // As `numeric`, nothing overflows, and halves round away from zero.
    return called(name, [NUMERIC_FUNCTIONS.has(name) ? `CAST(${first} AS numeric)` : first, ...rest]);
  },
  mask(name, { sql, kind }) {
    switch (name) {
      case 'REDACT':
        return `CASE WHEN ${sql} IS NOT NULL THEN '****' END`;
      case 'HASH':
        return hmac(sql, key);
      case 'LAST_4':
        return `CASE WHEN length(${sql}) > 4 THEN '****' || right(${sql}, 4) WHEN ${sql} IS NOT NULL THEN '****' END`;
      case 'YEAR': {
        if (kind === 'instant') return `date_trunc('year', ${sql}, 'UTC')`;
        const start = `date_trunc('year', CAST(${sql} AS timestamp))`;
        return kind === 'date' ? `CAST(${start} AS date)` : start;
      }
    }
  },
  // A cast to the column's own type could cut a hash short, or overflow.
  fit(value, column) {
    if (column.kind === 'text') return `(CAST(${value.sql} AS text) COLLATE "default")`;
    if (value.kind === 'null') return `CAST(NULL AS ${column.type})`;
    return familyOf(column) === 'a time' && column.kind !== 'instant'
      ? `CAST(${value.sql} AS ${column.type})`
      : value.sql;
  },
});
