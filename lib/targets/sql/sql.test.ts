import { beforeAll, expect, test } from 'vitest';
import { postgresqlDialect } from '../../connectors/postgresql/dialect';
import { loadSqlParser } from '../../model/sql';
import { printFilter, printMask } from '.';

const dialect = postgresqlDialect();
const column = (name, type, kind) => ({ name, type, kind });
const [region, total, born, seen, extra] = [
  column('Region', 'text', 'text'),
  column('total', 'integer', 'integer'),
  column('born', 'date', 'date'),
  column('seen', 'timestamp with time zone', 'instant'),
  column('extra', 'jsonb', 'other'),
];
const filter = (text, columns = [region, total, born, seen, extra]) => printFilter(dialect, text, columns);

beforeAll(loadSqlParser);

test.each([
  ["region = 'it''s \\'", `(("Region" COLLATE "default") = E'it''s \\\\')`],
  ["total = '5' OR total < -1 AND extra IS NULL", '(("total" = 5) OR (("total" < (-1)) AND ("extra" IS NULL)))'],
  ["born > '2027-01-31'", `("born" > DATE '2027-01-31')`],
  [
    "seen < '2027-01-31T09:00:00+01:00'",
    `("seen" < (CAST(TIMESTAMP '2027-01-31 08:00:00' AS timestamp) AT TIME ZONE 'UTC'))`,
  ],
])('%s is printed from its tree', (text, sql) => {
  expect(filter(text)).toEqual({ sql, usesUser: false });
});

test.each([
  ['region > 5', 'it mixes text with a number'],
  ['NOT (region = born)', 'it mixes text with a time'],
  ["total = '1 OR true'", '"1 OR true" is not a usable number'],
  ['total < 1e999999', 'is not a usable number'],
  ["born = 'today'", '"today" is not a date or a time'],
  ["extra = '{}'", 'can only be tested for NULL'],
  ['region', 'it has text where a truth value is needed'],
  ["substr(region, -2) = 'EU'", 'substr needs a whole number from 1'],
  ["left(region, born) = 'E'", 'it has a time where a number is needed'],
  ["region LIKE 'E!' ESCAPE '!'", '"!" is not followed by'],
  ["concat(seen) LIKE '2027%'", 'spell in different ways'],
  ['"region" IS NULL', 'has no column "region"'],
  ['region = current_user', "does not know the user's name"],
  ['true; DROP TABLE t', 'it is not a valid expression'],
])('%s gives no rows, and says why', (text, problem) => {
  expect(filter(text)).toEqual({ sql: 'FALSE', usesUser: false, problem: expect.stringContaining(problem) });
});

test('a name that fits two columns is not guessed', () => {
  expect(filter('region IS NULL', [region, { ...region, name: 'region' }]).problem).toBe(
    '"region" could be "Region" or "region"',
  );
});

test('a mask of another type gives NULL: silently if it is built in, and otherwise with a reason', () => {
  const closed = { sql: 'CAST(NULL AS integer)', usesUser: false };
  expect(printMask(dialect, 'HASH', total)).toEqual(closed);
  expect(printMask(dialect, { expression: "concat(value, 'x')" }, total)).toEqual({
    ...closed,
    problem: "it gives text, but the column's type is integer",
  });
});
