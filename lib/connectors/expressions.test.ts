import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { postgresVersions } from '../../scripts/postgres.js';
import { newPostgresServer } from '../../test/databases';
import { repeats } from '../../test/effort';
import PUBLIC from '../../test/public-expressions.json';
import { COLUMNS, expressions, rowFrom, rowsOf, shown, shownFrom, TYPES, USER } from '../../test/random-expressions';
import { dice } from '../../test/random-world';
import { connect, urlWith } from '../../test/rollout-postgresql';
import { startTrino } from '../../test/trino';
import { checkFilter, checkMask, loadSqlParser } from '../model/sql';
import { Printer } from '../model/sql/engine-printer';
import { FUNCTIONS } from '../model/sql/functions';
import { misfitOf } from '../model/sql/misfit';
import { printSql } from '../model/sql/print';
import { nodesIn } from '../model/sql/tree';
import { warningsOf } from '../model/sql/warnings';
import { printFilter, printMask } from '../targets/sql';
import { postgresqlDialect } from './postgresql/dialect';
import { SERVER } from './postgresql/rollout/queries';
import { kindOf, trinoDialect } from './trino/dialect';

await loadSqlParser();
const trino = await startTrino();

const literal = (text) => (text === null ? 'NULL' : `'${text.replaceAll("'", "''")}'`);
const engineColumn = (name, type) => ({ name, type, kind: kindOf(type) });
const querier = { user: literal(USER) };

/** A query with the rows, each after its number. */
function valuesOf(columns, rows) {
  const cell = (text, { type, kind }) =>
    `CAST(${literal(text && kind === 'instant' ? `${text} UTC` : text)} AS ${type})`;
  const tuples = rows.map((row, at) => `(${[at, ...row.map((text, i) => cell(text, columns[i]))]})`);
  return `SELECT * FROM (VALUES ${tuples}) AS t (at, ${columns.map(({ name }) => `"${name}"`)})`;
}

const ROWS = rowsOf(dice(1), 46);
const ENGINE_COLUMNS = COLUMNS.map(([name, type]) => engineColumn(name, type));
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

/** Trino compiles each query, and so gets only the first cases. */
const ON_TRINO = process.env.FUZZ_SEED ? Infinity : 350;

function caseOf({ sql, of }, type) {
  const checked = checkFilter(`(${sql}) IS NULL`);
  if (typeof checked === 'string') throw new Error(checked);
  return { sql, type, tree: checked.tree.operand, wanted: ROWS.map((row) => shown(type, of(rowFrom(row)))) };
}

const nested = (times, wrap, inner) => (times === 0 ? inner : nested(times - 1, wrap, wrap(inner)));

/** What chance does not write: a bare NULL, a number or a time in quotes, and other products' spellings. As text. */
const FIXED = [
  ['NULL + 1', null],
  ['i / 0', null],
  ['n % 0', null],
  ['7 / 2', '3'],
  ['-7 / 2', '-3'],
  ['7 / 2.0', '3.5'],
  ['2.0 / 3', '0.666666667'],
  ["'7' * '1.5'", '10.5'],
  ['1e3 / 16', '62.5'],
  ['9999999999999999999 + 1', null],
  ['9999999999999999998 / 9999999999999999999', '0'],
  ['CAST(NULL AS date)', null],
  ['CAST(NULL AS integer)', null],
  ['CAST(2.5 AS integer)', '3'],
  ["CAST('0.000000001' AS numeric)", '0.000000001'],
  ['CAST(1 AS decimal(5, 2))', '1.00'],
  ["date_trunc('year', NULL)", null],
  ["NULL + INTERVAL '1' DAY", null],
  ["'2024-01-31' + INTERVAL '1' MONTH", '2024-02-29'],
  ["INTERVAL '1 year 1 mon -1 day' + DATE '2023-01-31'", '2024-02-28'],
  ["DATE '2024-03-01' - 1 - 1", '2024-02-28'],
  ["TIMESTAMPTZ '2025-01-01 00:30:00+01' = TIMESTAMP '2024-12-31 23:30:00'", 'true'],
  ["CAST(CAST(concat('2024-12-31 23:59:59', '.999999') AS timestamp) AS date)", '2024-12-31'],
  ['CASE NULL WHEN NULL THEN 1 ELSE 2 END', '2'],
  ['CASE WHEN NULL THEN NULL END', null],
  ['NULL IS NOT DISTINCT FROM NULL', 'true'],
  ['NULL IS NOT TRUE', 'true'],
  ["NULL ILIKE 'a'", null],
  ["'A_b' ILIKE 'a!_B' ESCAPE '!'", 'true'],
  ["'a'::varchar = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])", 'true'],
  ["'0A0A0A0A-0000-0000-0000-000000000000'::uuid", '0a0a0a0a-0000-0000-0000-000000000000'],
  ['repeat(NULL, NULL)', null],
  ["length(repeat('😀', 4000))", '4000'],
  ["repeat('ab', 2001)", null],
  ["repeat('x', 2000000000)", null],
  ["lpad('7', 4001, '0')", null],
  ["lpad('7', '3', '0')", '007'],
  ["split_part('a.b', '.', 3)", ''],
  ["split_part('a.b', '.', 0)", null],
  ["replace('a', '', NULL)", null],
  ["regexp_replace(NULL, 'a')", null],
  ["regexp_replace('banana', 'a', 'o', 'g')", 'bonono'],
  ["regexp_replace('ab', '(a)', '$11')", 'a1b'],
  ["regexp_replace('a#-]b c', '[]#-]', '')", 'ab c'],
  ["regexp_replace('a}b/c', '}b/', '&')", 'a&c'],
  ["encode(sha256(convert_to('', 'UTF8')), 'hex') = sha2('', 256)", 'true'],
  [nested(5, (inner) => `left(regexp_replace(${inner}, 'a', 'b'), 9)`, "'abc'"), 'bbc'],
].map(([sql, text]) => caseOf({ sql: `CAST(${sql} AS text)`, of: () => text }, 'text'));

const CASES = [
  ...FIXED,
  ...Array.from({ length: repeats(900) }, (_, at) => {
    const d = dice(FIRST_SEED + at);
    const type = d.pick([...TYPES, 'text', 'text', 'text', 'truth']);
    return caseOf(expressions(d)(type, d.pick([1, 1, 2, 3])), type);
  }),
];

const printedBy = (dialect) => (tree) => {
  const resolve = ({ name }) => ENGINE_COLUMNS.find((column) => column.name === name);
  const { sql, kind } = new Printer(dialect, resolve, querier).print(tree);
  return kind === 'instant' ? dialect.utc(sql) : sql;
};

/** The first row on which each expression is not what it should be. */
async function differences(query, print, all = CASES) {
  const found = [];
  async function compare(cases) {
    const list = cases.map(({ tree }) => `CAST(${print(tree)} AS varchar)`);
    const rows = await query(`SELECT ${list} FROM sample ORDER BY at`).catch((error) => error);
    if (rows instanceof Error && cases.length === 1) found.push(`${cases[0].sql}: ${rows.message}`);
    else if (rows instanceof Error) for (const one of cases) await compare([one]);
    else
      for (const [i, { sql, type, wanted }] of cases.entries()) {
        const at = rows.findIndex((row, at) => shownFrom(type, row[i]) !== wanted[at]);
        const cut = (_, value) => (typeof value === 'string' ? value.slice(0, 60) : value);
        if (at >= 0)
          found.push(`${sql}: ${JSON.stringify({ got: rows[at][i], wanted: wanted[at], on: ROWS[at] }, cut)}`);
      }
  }
  for (let i = 0; i < all.length && found.length < 20; i += 10) await compare(all.slice(i, i + 10));
  return found;
}

test('the random expressions use every function, and most give different values on different rows', () => {
  const used = new Set(
    CASES.slice(FIXED.length, ON_TRINO)
      .flatMap(({ tree }) => nodesIn(tree))
      .map((node) => node.kind === 'call' && node.name),
  );
  expect(Object.keys(FUNCTIONS).filter((name) => !used.has(name))).toEqual([]);
  expect(CASES.filter(({ wanted }) => new Set(wanted).size > 1).length).toBeGreaterThan(CASES.length * 0.6);
});

test('each parses to the same tree once it is printed, and none is called a misfit', () => {
  const columns = COLUMNS.map(([name, dataType]) => ({ name, dataType, tags: [] }));
  for (const { sql, tree } of CASES) {
    const test = { kind: 'isNull', operand: tree };
    expect(checkFilter(printSql(test, {})).tree, sql).toEqual(test);
    expect(misfitOf({ tree: test, tags: [] }, columns), sql).toBeUndefined();
  }
});

test.each(["left(#, 9) || 'a'", 'CAST(length(#) * 2 AS text)'])(
  'Trino is not given %s nested too deep to plan',
  (form) => {
    const problemAt = (depth) =>
      printFilter(trinoDialect, `${nested(depth, (inner) => form.replace('#', inner), 's')} IS NULL`, ENGINE_COLUMNS)
        .problem;
    expect([problemAt(10), problemAt(15)]).toEqual([undefined, expect.stringContaining('more than 10 deep')]);
  },
);

const digest = (name, text) => createHash(name).update(text).digest('hex');
const kept = (...rows) => rows.map(([passes, ...row]) => [row, String(passes)]);
const gives = (...rows) => rows.map(([result, ...row]) => [row, result]);

/**
 * For each of test/public-expressions.json in turn: what its refusal says, or rows with what it gives on them.
 * One that gets a warning is run as the warning rewrites it.
 */
const OUTCOMES = [
  kept([true, 'NORDICS'], [false, 'nordics'], [false, null]),
  kept([true, 'acme', 'north'], [false, 'acme', 'south']),
  kept([true, '1'], [true, null]),
  kept([false, '1']),
  kept([true, 'Audit'], [true, 'Tax'], [false, 'Legal']),
  kept([true, '2026-01-01'], [false, null]),
  kept([true, '2'], [true, '7.5'], [false, '7.51']),
  kept([true, '500'], [false, '499']),
  kept([true, USER], [false, 'ann']),
  'put its name in double quotes',
  kept([true, USER], [false, 'ann']),
  { rewrite: 'branch = current_user', rows: kept([true, USER], [false, '${USER}']) },
  { rewrite: "has_attribute('home_town', town)", rows: kept([true, 'Oslo'], [false, 'Bergen']) },
  "a Ranger macro is not allowed. The person's name is current_user",
  { rewrite: "zone = 'latam'", rows: kept([true, 'latam'], [false, 'emea']) },
  kept([true, '2026-03-14'], [false, '2026-03-15']),
  'Give people the value as an attribute',
  'Give people the value as an attribute',
  'Give people the value as an attribute',
  'is a subject here',
  'an entitlement table',
  'an entitlement table',
  'is a subject here',
  'is a subject here',
  'is a subject here',
  'is a subject here',
  'is a subject here',
  gives(['(withheld)', 'a'], ['(withheld)', null]),
  gives(['0', '7']),
  gives(['(withheld)', 'a'], [null, null]),
  gives([null, 'Zoë😀e'], [digest('sha256', 'Zoë😀ee'), 'Zoë😀ee']),
  gives(['a', 'a', '1', '4'], ['#####', 'a', '1', '5'], ['#####', 'a', null, '4']),
  gives(['###', 'a', 'bot 42/7'], ['a', 'a', 'bot 421'], ['a', 'a', 'none']),
  gives(['c.org', 'a@b@c.org'], ['none', 'none']),
  gives(['zz-99 é', 'Ab-12 é']),
  "'$1' stands for a group",
  gives([digest('sha256', 'é').toUpperCase(), 'é']),
  gives([digest('sha512', 'é'), 'é'], [null, null]),
  gives(['2024-01-01', '2024-12-31']),
  gives(['###456', '123456'], ['ab', 'ab'], ['', null]),
  "split_part(text, '.', 2)",
  gives(['Zoë#####', 'Zoëy'], [null, null]),
];

const ENTRIES = PUBLIC.map(({ kind, sql, columns }, i) => ({
  kind,
  sql,
  outcome: OUTCOMES[i],
  checked: (kind === 'filter' ? checkFilter : checkMask)(sql),
  columns: Object.entries(columns).map(([name, type]) =>
    engineColumn(name, { text: 'varchar', numeric: 'decimal(9,2)' }[type] ?? type),
  ),
}));

test.each(ENTRIES)(
  '$sql is accepted, gets a better spelling, or is refused with the way to say it',
  ({ outcome, checked, columns }) => {
    if (typeof outcome === 'string') return expect(checked).toContain(outcome);
    for (const known of [columns, []])
      expect(warningsOf(checked, known).map(({ rewrite }) => rewrite)).toEqual(
        outcome.rewrite ? [outcome.rewrite] : [],
      );
  },
);

async function expectPublicOnesRight(query, dialect) {
  const person = { ...querier, hasAttribute: (_, text) => `(${text} = 'Oslo')` };
  for (const { kind, sql, outcome, columns } of ENTRIES.filter(({ outcome }) => typeof outcome !== 'string')) {
    const [rows, text] = [outcome.rows ?? outcome, outcome.rewrite ?? sql];
    const printed =
      kind === 'filter'
        ? printFilter(dialect, text, columns, person)
        : printMask(dialect, { expression: text }, columns[0], columns, person);
    const result = kind === 'filter' ? `coalesce(${printed.sql}, FALSE)` : printed.sql;
    const got = await query(
      `SELECT CAST(${result} AS varchar) FROM (${valuesOf(
        columns,
        rows.map(([row]) => row),
      )}) AS t ORDER BY at`,
    );
    expect({ problem: printed.problem, got: got.flat() }, sql).toEqual({ got: rows.map(([, wanted]) => wanted) });
  }
}

describe.each(postgresVersions())('PostgreSQL %s', (version) => {
  let url, client, query, dialect;
  const rowsBy = (session) => async (text) => (await session.query({ text, rowMode: 'array' })).rows;
  const CREATE_SAMPLE = `CREATE TABLE sample AS ${valuesOf(ENGINE_COLUMNS, ROWS)}`;

  beforeAll(async () => {
    ({ url } = await newPostgresServer(version));
    client = await connect(url);
    query = rowsBy(client);
    dialect = postgresqlDialect((await client.query(SERVER)).rows[0].caseCollation);
    await query(CREATE_SAMPLE);
  });
  afterAll(() => client.end());

  test('gives each random expression its meaning, in any time zone', async () => {
    await query("SET TimeZone = 'America/St_Johns'");
    expect(await differences(query, printedBy(dialect))).toEqual([]);
  });

  test('gives the plain form of each the same meaning', async () => {
    await query(`CREATE ROLE "${USER}" SUPERUSER`);
    await query("CREATE DATABASE unicode TEMPLATE template0 LOCALE 'C.UTF-8'");
    const other = await connect(urlWith(url, { pathname: 'unicode' }));
    await other.query(`SET TimeZone = 'UTC'; SET ROLE "${USER}"; ${CREATE_SAMPLE}`);
    const found = await differences(rowsBy(other), (tree) => printSql(tree, { valuesOf: () => [] }));
    await other.end();
    expect(found).toEqual([]);
  });

  test('gives the public expressions their meaning', () => expectPublicOnesRight(query, dialect));
});

describe.skipIf(!trino)('Trino', { timeout: 500_000 }, () => {
  test('gives each random expression its meaning', async () => {
    await trino.createCatalog('expressions');
    await trino.query(`CREATE TABLE expressions.default.sample AS ${valuesOf(ENGINE_COLUMNS, ROWS)}`);
    const query = (sql) => trino.query(sql.replace(/FROM sample/, 'FROM expressions.default.sample'));
    expect(await differences(query, printedBy(trinoDialect), CASES.slice(0, ON_TRINO))).toEqual([]);
  });

  test('gives the public expressions their meaning', () => expectPublicOnesRight(trino.query, trinoDialect));
});
