import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../limits';
import { checkFilter, checkMask, loadSqlParser, withColumnsRenamed } from '.';
import { SQL_FUNCTIONS } from './functions';
import { misfitOf } from './misfit';
import { printSql } from './print';
import { warningsOf } from './warnings';

beforeAll(loadSqlParser);

describe('a row filter', () => {
  it('may hold any number of signs in a row only within quotes', () => {
    const signs = '/*'.repeat(LIMITS.sqlSigns);
    expect(checkFilter(`a <> 'it''s ${signs}'`)).toMatchObject({ columns: [{ name: 'a' }] });
    for (const text of [signs, `/*'*/ ${signs} '`, `$$'$$ ${signs} '`, `e'\\'' ${signs} '`])
      expect(checkFilter(text)).toContain('signs in a row');
  });

  it.each([
    `region = 'EU'`,
    `a <> 1 AND (b != -2.5 OR NOT c) AND d IS NOT NULL`,
    `a NOT IN ('x', 'y', NULL) OR b NOT LIKE 'x!%' ESCAPE '!'`,
    `day NOT BETWEEN DATE '2026-01-01' AND current_date`,
    `seen < TIMESTAMP '2026-01-01 09:00:00'`,
    `lower(trim(owner)) = current_user`,
    `substring(code from 1 for 2) || 'x' = coalesce(nullif(a, ''), 'b')`,
    `note = 'a -- b; /* c */ "d" \\ \n\t'`,
    `TRUE`,
    `\n  is_open\n`,
  ])('may be %s', (text) => expect(checkFilter(text)).toHaveProperty('tree'));

  it.each([
    ['', 'empty'],
    ['a = 1 -- b', 'comment'],
    ['a /* b */ = 1', 'comment'],
    ['a = 1;', '";"'],
    ['a = 1; DROP TABLE t', '";"'],
    ['a IN (SELECT 1)', 'subquery'],
    ['EXISTS (SELECT 1)', 'subquery'],
    ['a ORDER BY 1', 'one expression'],
    ['a UNION SELECT 1', 'one expression'],
    ['a FOR READ ONLY', 'one expression'],
    ['a) OR (b', 'syntax error'],
    [`a = 'open`, 'unterminated'],
    ['a = 1\0 OR true', 'control character'],
    ['t.a = 1', 'qualified'],
    ['pg_catalog.lower(a) = b', 'not allowed'],
    ['random() > 0.5', '"random"'],
    ['constructor(a)', '"constructor"'],
    ['upper(a, b) = c', 'takes 1 argument'],
    ['upper(DISTINCT a) = c', 'plain arguments'],
    ['upper(a) OVER () = c', 'plain arguments'],
    [`substring(a from 'x+') = b`, 'positions'],
    ['a IN (b)', 'literals'],
    ['a ^ 2 > 2', '"^"'],
    [`a ~ 'x'`, '"~"'],
    ['a::json IS NULL', 'cast'],
    [`a = DATE '2026-02-30'`, 'not a date'],
    [`a = DATE 'now'`, 'not a date'],
    ['a = $1', 'parameter'],
    [`user = 'x'`, 'double quotes'],
    [`'EU'`, 'not a condition'],
    ['upper(a)', 'not a condition'],
    ['a AND 1', 'take conditions'],
    ['CASE WHEN a THEN 1 END', 'not a condition'],
    ["IF('x', a, b)", 'take conditions'],
    ['a == 1', 'Write ='],
    ['lowr(a) = b', 'Did you mean lower?'],
    ["a RLIKE 'x'", 'regexp_like'],
    ['year(a) = 2027', 'date_trunc'],
    ['a > now() - INTERVAL 9 DAY', "INTERVAL '90' DAY"],
    ["a > now() - INTERVAL '1.5 days'", 'whole number'],
    ["a > now() - INTERVAL '1001 years'", 'at most'],
    ["a - b > INTERVAL '1' DAY", 'added to a time'],
    ["a = ANY ('{x,y}')", 'ARRAY['],
    ['a > ANY (ARRAY[1])', 'ARRAY['],
    ['a::uuid = b', 'leave out the cast'],
    ["date_trunc('decade', a) = b", "'quarter'"],
    ["current_user('x') = a", 'syntax error'],
    ["current_user() = 'open", 'is refused'],
    ['regexp_like(a, b)', 'in single quotes'],
    ["regexp_replace(a, 'x', '$1') = b", 'no group 1'],
    ["regexp_replace(a, 'x', 'y', 'i') = b", '[Aa]'],
    ...Object.entries({
      'a|ab': 'one call for each choice',
      '(a+)+': 'may only follow one character',
      'a*?': 'may only follow one character',
      '(?i)a': 'flags',
      '(a)\\1': 'not allowed in a pattern',
      '[[:alpha:]]': 'characters and ranges only',
      '[z-a]': 'backwards',
      'a{256}': 'at most 255',
      'a^b': 'must start',
      '(a': 'pair up',
      'a\\': 'not allowed in a pattern',
      '.*a.*b': 'too long',
      '^.*a.*b.*c': 'too long',
    }).map(([pattern, why]) => [`regexp_like(a, '${pattern}')`, why]),
  ])('may not be %j', (text, why) => expect(checkFilter(text)).toContain(why));

  it('is refused when it is too deep or too long, and the parser goes on working', () => {
    expect(checkFilter(`${'NOT '.repeat(LIMITS.sqlDepth)}a`)).toContain('levels deep');
    expect(checkFilter(`${'('.repeat(40_000)}a${')'.repeat(40_000)}`)).toContain('is refused');
    expect(checkFilter(`a${'||a'.repeat(30_000)} = b`)).toContain('is refused');
    expect(checkFilter(`a = '${'x'.repeat(LIMITS.sqlLength)}'`)).toContain('longer than');
    expect(checkFilter('a')).toHaveProperty('tree');
  });

  it('gives its columns as typed, quoted or not', () => {
    const long = 'c'.repeat(80);
    expect(checkFilter(`'é' = Zoë AND "a ""b""" = ${long} AND Zoë = name`).columns).toEqual([
      { name: 'Zoë', quoted: false },
      { name: 'a "b"', quoted: true },
      { name: long, quoted: false },
      { name: 'name', quoted: false },
    ]);
  });

  it('becomes a tree in which AND binds tighter than OR', () => {
    const column = (name) => ({ kind: 'column', name, quoted: false });
    const notZero = {
      kind: 'not',
      operand: { kind: 'in', operand: column('c'), list: [{ kind: 'number', value: '0' }] },
    };
    expect(checkFilter('a OR b AND c NOT IN (0)').tree).toEqual({
      kind: 'or',
      operands: [column('a'), { kind: 'and', operands: [column('b'), notZero] }],
    });
  });
});

describe('a mask expression', () => {
  it('sees its own column as "value", and no other', () => {
    expect(checkMask(`substr(VALUE, 1, 2) || '***'`)).toHaveProperty('tree');
    expect(checkMask('upper(email)')).toContain('names "email"');
    expect(checkMask('"Value"')).toContain('names "Value"');
  });

  it('may name other columns in conditions only', () => {
    const named = checkMask("CASE kind WHEN other THEN IF(column_tagged('t') > 1, value) END");
    expect(named).toMatchObject({ columns: [{ name: 'kind' }, { name: 'other' }], tagNames: ['t'] });
    for (const text of [
      'IF(a, b)',
      'IF(a, value, b)',
      'IF(a, value) || b',
      "IF(a, column_tagged('b'))",
      'nullif(value, b)',
    ])
      expect(checkMask(text)).toContain('names "b"');
  });
});

describe('a misfit', () => {
  const column = (name, dataType, ...tags) => ({ name, dataType, tags: tags.map((tag) => ({ tag })) });
  const columns = [
    column('region', 'VARCHAR(9)', 7),
    column('n', 'int'),
    column('day', 'date'),
    column('odd', 'money'),
  ];
  const tags = [{ name: 'place', id: 7 }];

  it.each([
    ['region > 5', 'it mixes text with a number (region is VARCHAR(9))'],
    ["odd = 1 AND NOT day = 'soon'", `in day = 'soon', "soon" is not a date or a time (day is date)`],
    ["column_tagged('place') * 2 = 4", 'it has text where a number is needed (region is VARCHAR(9))'],
    ['day - 1 > day', expect.stringContaining("day + INTERVAL '1' DAY")],
    ["n = '5' AND day > '2027-01-31' AND has_attribute('a', n) AND region = current_user", undefined],
    ["coalesce(odd, '5') = 5 OR missing = 1", undefined],
  ])('of %s is %s', (text, why) => expect(misfitOf({ ...checkFilter(text), tags }, columns)).toEqual(why));

  it('of a mask depends on the column that it stands on', () => {
    const on = (text, at) => misfitOf({ ...checkMask(text), tags }, columns, columns[at]);
    expect([0, 1, 3].map((at) => on("IF(n > 1, '***')", at))).toEqual([
      undefined,
      expect.stringContaining('gives text'),
      undefined,
    ]);
  });

  it('is looked for at once however deep the expression is, and the plain form stays short', () => {
    let text = 'n';
    for (let i = 0; i < 14; i++) text = `IF(repeat(concat(${text}), 2) = 'a', n / n, 1.5)`;
    const sql = checkFilter(`${text} = 1`);
    expect(misfitOf({ ...sql, tags }, columns)).toBeUndefined();
    expect(printSql(sql.tree, { valuesOf: () => [] }).length).toBeLessThan(30 * text.length);
  });
});

it.each([
  ["a = '{USER}' OR column_tagged('t') = '{USER}'", "(a = current_user) OR (column_tagged('t') = current_user)"],
  ["a LIKE '${USER}@%'", "a LIKE (current_user || '@%')"],
  ["a IN ('x', '${USER}')", "(a = current_user) OR (a IN ('x'))"],
  ["a <> '${{USER.site}}'", "NOT (has_attribute('site', a))"],
  ["a = '${{GET_TAG_NAMES()}}'", undefined],
  ["a = 'current_user'", 'a = current_user'],
  ['a <> NULL', 'NOT (a IS NULL)'],
  ['a NOT IN (1, NULL)', 'NOT ((a IN (1)) OR (a IS NULL))'],
  ["a LIKE 'x\\_'", "a LIKE E'x\\\\_' ESCAPE E'\\\\'"],
])('%s gets a warning, which offers %s', (text, rewrite) => {
  expect(warningsOf(checkFilter(text))).toEqual([{ message: expect.any(String), rewrite }]);
  if (rewrite) expect(warningsOf(checkFilter(rewrite))).toEqual([]);
});

it('gives no warning of a column in double quotes that the table has', () => {
  expect(warningsOf(checkFilter('a = "Owner"'), [{ name: 'a' }, { name: 'Owner' }])).toEqual([]);
});

it('follows a renamed column, and leaves a word that only looks like it', () => {
  const spell = ({ name }) => (name === 'day' ? 'month' : undefined);
  expect(withColumnsRenamed("'é day' = session_user() OR day > now() - INTERVAL '90' day", spell)).toBe(
    "'é day' = session_user() OR month > now() - INTERVAL '90' day",
  );
});

it('is documented with every function', () => {
  const page = readFileSync('docs/sql.md', 'utf8').replace(/ +/g, ' ');
  expect(SQL_FUNCTIONS.filter(({ signature, help }) => !page.includes(`| \`${signature}\` | ${help} |`))).toEqual([]);
});
