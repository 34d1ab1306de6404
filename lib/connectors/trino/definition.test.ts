import { expect, it } from 'vitest';
import { readDefinition } from './definition';

/** A table whose unnamed columns are read has a star. */
const tablesIn = (sql) =>
  readDefinition(sql)
    .references.map(({ parts, isWhole }) => parts.join('.') + (isWhole ? '*' : ''))
    .join(' ');

it.each([
  ['SELECT a, count(*), b * 2 FROM c.s."T ""x" t, s.u AS v JOIN w ON (a, b) = (1, 2), z', 'c.s.t "x s.u w z'],
  ['SELECT * FROM (t INNER JOIN (u CROSS JOIN v) USING (a, b))', 't* u* v*'],
  ['SELECT DISTINCT * FROM t UNION SELECT a, * FROM u EXCEPT SELECT a FROM v', 't* u* v'],
  ['SELECT * FROM (SELECT a FROM t) x (b)', 't'],
  ['SELECT (SELECT t.* FROM u) FROM t', 'u* t*'],
  ['SELECT x FROM t a (x, y), u', 't* u'],
  ['SELECT x FROM (t JOIN u ON TRUE) AS a (x, y)', 't* u*'],
  ['SELECT a FROM t NATURAL JOIN u', 't* u*'],
  ['SELECT a FROM t, UNNEST(ARRAY[b, c]) WITH ORDINALITY n (d, e), LATERAL (SELECT f FROM u), v', 't u v'],
  ['SELECT a FROM t WHERE b IN (SELECT c FROM u) GROUP BY a, b ORDER BY a, b', 't u'],
  ["SELECT extract(YEAR FROM d), a IS DISTINCT FROM b, trim(BOTH 'x' FROM (SELECT c FROM u)) FROM t", 'u t'],
  ['SELECT a FROM t JOIN u ON a IS NOT DISTINCT FROM b, v', 't u v'],
  ['SELECT \'FROM x\', "from" -- FROM y\nFROM /* z, */ t', 't'],
  ['WITH t AS (SELECT a FROM t), u (b) AS (SELECT * FROM t) SELECT * FROM u, s.t', 't s.t*'],
  ['WITH a AS (SELECT x FROM b), b AS (SELECT 1) TABLE b', 'b'],
  ['SELECT a FROM (WITH t AS (SELECT 1) SELECT * FROM t), t', 't'],
  ['WITH RECURSIVE r (n) AS (SELECT n FROM t UNION ALL SELECT n FROM r) SELECT * FROM r', 't'],
  ['WITH recursive AS (SELECT a FROM t) SELECT a FROM u', 't u'],
  ['TABLE t UNION TABLE s.u', 't* s.u*'],
  ['SELECT a FROM TABLE(exclude_columns(input => TABLE(t), columns => DESCRIPTOR(b))), u', 't* u'],
  ['SELECT a FROM t FOR VERSION AS OF 1, u', 't u'],
])('finds the tables of %s', (sql, tables) => {
  expect([tablesIn(sql), readDefinition(sql).isOpaque]).toEqual([tables, false]);
});

it.each([
  "SELECT a FROM TABLE(pg.system.query(query => 'SELECT a FROM t'))",
  'SELECT a FROM `t`',
  "SELECT 'a FROM t",
  'SELECT a FROM (t',
  '',
])('cannot tell what %j reads', (sql) => expect(readDefinition(sql).isOpaque).toBe(true));
