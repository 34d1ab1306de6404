import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startTrino } from '../../../../test/trino';
import { ADMIN, column, messages, saying, world } from '../../../../test/trino-orders';
import { targetOn } from '../../../../test/trino-worlds';
import { apply } from '../../../changes';
import { LIMITS } from '../../../model/limits';
import { inTurns, trinoErrorOf } from '../session';
import { KEY_CATALOG } from './key';

const trino = await startTrino();

/** ann sees only the first row, and each query below would fail on the others. */
const ROWS =
  "SELECT * FROM (VALUES ('EU', 'EU', 10, '1', '1'), ('US', 'EU', 500, 'secret', 'secret'), (NULL, 'EU', 500, 'secret', 'secret')) t (region, area, pay, note, mail)";
const NAMES = ['region', 'area', 'pay', 'note', 'mail'];

const FAILS = 'CAST(note AS integer) = 1';
const QUERIES = [
  ...[
    FAILS,
    `region = 'EU' AND ${FAILS}`,
    `region = area AND ${FAILS}`,
    `area = 'EU' AND pay > 0 AND (pay = 7 OR ${FAILS})`,
    'CAST(note AS integer) > rand() - 1',
    '490 / (pay - 500) = -1',
    "'1' LIKE note ESCAPE replace(note, '1', '!')",
    "IF(region = 'EU', TRUE, fail(note))",
    'CAST(mail AS integer) = 1',
    'CAST(note AS integer) IN (SELECT n FROM UNNEST(sequence(1, 3)) u (n))',
    'EXISTS (SELECT 1 FROM UNNEST(sequence(1, 3)) u (n) WHERE n = CAST(note AS integer))',
  ].map((condition) => `SELECT pay FROM $ WHERE ${condition}`),
  'SELECT pay FROM $ JOIN (VALUES 1, 2) v (n) ON n = CAST(note AS integer)',
  `SELECT pay FROM (VALUES 'EU') v (r) LEFT JOIN $ ON r = region AND ${FAILS}`,
  'SELECT a.pay FROM $ a JOIN $ b ON a.note = b.note WHERE CAST(a.note AS integer) = 1',
  `SELECT max(pay) FROM $ GROUP BY note HAVING ${FAILS}`,
  'SELECT sum(pay * CAST(note AS integer)) FROM $',
];

const ATTRIBUTE = "has_attribute('region', region)";
const { trinoListedBytes } = LIMITS;

describe.skipIf(!trino).each(['memory', 'iceberg'])('on a real Trino with %s', { timeout: 600_000 }, (connector) => {
  let target;
  beforeAll(async () => {
    await trino.reset();
    await trino.createCatalog(KEY_CATALOG);
    await trino.createCatalog('lake', connector);
    await trino.query('CREATE SCHEMA lake.s');
    const layout = connector === 'iceberg' ? "WITH (partitioning = ARRAY['area'])" : '';
    await trino.query(`CREATE TABLE lake.s.orders ${layout} AS ${ROWS}`);
    await trino.query(`CREATE TABLE lake.s.base AS ${ROWS}`);
    await trino.query(
      'CREATE VIEW lake.s.summary AS SELECT region, area, max(pay) pay, note "Note", mail FROM lake.s.base GROUP BY 1, 2, 4, 5',
    );
    target = targetOn(trino, 'lake', { catalog: 'db' });
    await target.rollOutWith(ADMIN, await world());
  }, 600_000);
  afterEach(() => void Object.assign(LIMITS, { trinoListedBytes }));

  async function rollOut(filter, listedBytes, { writers = ['bob'], amys = ['US'], maskTag = 'pii' } = {}) {
    Object.assign(LIMITS, { trinoListedBytes: listedBytes });
    const columns = NAMES.map((name) => (name === 'mail' ? column(name, 'pii') : column(name)));
    const objects = [
      { type: 'TABLE', fullName: 'db.s.base', tags: ['open'], columns: NAMES.map((name) => column(name)) },
      { type: 'TABLE', fullName: 'db.s.orders', tags: ['open', 'eu'], columns },
      { type: 'VIEW', fullName: 'db.s.summary', tags: ['open', 'eu'], columns },
    ];
    const { state } = await world({
      objects,
      filter,
      writers,
      maskTag,
      mask: { expression: 'coalesce(value, value)' },
    });
    const given = {
      at: 0,
      state: apply(state, [
        { op: 'user.update', name: 'ann', value: { attributes: { region: ['EU', 'UK'] } } },
        { op: 'user.update', name: 'amy', value: { attributes: { region: amys } } },
      ]),
    };
    const first = await target.rollOut(given);
    return first.isProvisional ? target.rollOut(given) : first;
  }

  it.each([
    ['an equality', "region = 'EU'", trinoListedBytes, 'orders'],
    ['a filter with TRY', `region = 'EU' AND pay * 2 < 5000 AND area <> '"pay"''s'`, trinoListedBytes, 'orders'],
    ['a filter beside a mask on every column', "region = 'EU'", trinoListedBytes, 'orders', { maskTag: 'eu' }],
    ['a list of values', ATTRIBUTE, trinoListedBytes, 'orders'],
    ['a table of values', ATTRIBUTE, 0, 'orders'],
    ['a filter on a view', "region = 'EU'", trinoListedBytes, 'summary'],
  ])(
    "tries none of a query's expressions on a row that is hidden by %s",
    async (_, filter, listedBytes, table, options = {}) => {
      await rollOut(filter, listedBytes, options);
      const answers = await inTurns(QUERIES, async (sql) => [
        sql,
        await trino.query(sql.replaceAll('$', `lake.s.${table}`), 'ann').catch(({ message }) => message),
      ]);
      expect(answers).toEqual(QUERIES.map((sql) => [sql, [[10]]]));
      for (const what of [`lake.s.${table}`, `(SELECT pay FROM lake.s.${table} WHERE pay > 0)`])
        expect(String(await trino.query(`SHOW STATS FOR ${what}`, 'ann'))).not.toContain('500');
    },
  );

  it('fails those queries for a user with no filter, unless they leave the rows out themselves', async () => {
    await rollOut(ATTRIBUTE, trinoListedBytes);
    const failing = QUERIES.filter((sql) => !/(WHERE|ON) (region|r) = /.test(sql));
    await inTurns(failing, (sql) =>
      expect(trino.query(sql.replaceAll('$', 'lake.s.orders'), 'bob'), sql).rejects.toThrow(/secret|zero|Escape/),
    );
  });

  it.runIf(connector === 'iceberg')("keeps a query's expressions from the files of hidden rows", async () => {
    await rollOut("has_attribute('region', area)", 0, { maskTag: 'secret' });
    const paths = (login) => trino.query('SELECT 1 FROM lake.s.orders WHERE CAST("$path" AS integer) = 1', login);
    await expect(paths('ann')).rejects.toThrow('area=EU');
    expect([await paths('amy'), await trino.query('TABLE lake.s.orders', 'amy')]).toEqual([[], []]);
  });

  it.runIf(connector === 'iceberg')("gives the connector both a list and the query's comparisons", async () => {
    await rollOut("has_attribute('region', area)", trinoListedBytes);
    const plan = async (sql) => String(await trino.query(`EXPLAIN (TYPE IO) ${sql}`, 'ann'));
    expect(await plan('SELECT pay FROM lake.s.orders')).toMatch(/"area".*"EU"/s);
    await rollOut("region = 'EU'", trinoListedBytes);
    expect(await plan("SELECT pay FROM lake.s.orders WHERE area = 'XX'")).toMatch(/"area".*"XX"/s);
  });

  it.runIf(connector === 'iceberg')(
    'lists the values of writers while they fit, and else refuses their writes',
    async () => {
      const amys = Array.from({ length: 900 }, (_, i) => `A${i}`);
      const remove = () => trino.query(`DELETE FROM lake.s.orders WHERE NOT ${FAILS}`, 'ann').catch(trinoErrorOf);
      const warnings = async (listedBytes) =>
        messages((await rollOut(ATTRIBUTE, listedBytes, { writers: ['ann'], amys, maskTag: 'secret' })).reports);
      const [tooMany] = saying('too many values to list');
      expect(await warnings(1000)).not.toContainEqual(tooMany);
      expect(String(await trino.query('EXPLAIN SELECT * FROM lake.s.orders', 'amy'))).toContain(KEY_CATALOG);
      expect(await remove()).toEqual([[0]]);
      expect(await warnings(0)).toContainEqual(tooMany);
      expect(await remove()).toBe('NOT_SUPPORTED');
    },
  );
});
