import { beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../limits';
import { checkFilter, checkMask, loadSqlParser } from '.';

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
});
