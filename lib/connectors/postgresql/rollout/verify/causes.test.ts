import { beforeEach, describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../../scripts/postgres.js';
import { shop, useShop } from '../../../../../test/rollout-shop';
import { byCause } from '../../../../targets/causes';

describe.each(postgresVersions())('the causes of drift in PostgreSQL %i', (version) => {
  const db = useShop(version);
  let state;
  beforeEach(async () => {
    state = await shop();
    await db.target.apply(state);
  });

  const grouped = async (against = state) => byCause((await db.target.verify(against)).drift);
  const errorsIn = ({ causes }) => causes.filter(({ severity }) => severity === 'error').map(({ title }) => title);

  test.each([
    ['GRANT USAGE ON SCHEMA shop TO dee; GRANT ALL ON ALL TABLES IN SCHEMA shop TO dee', '"dee" holds ALL on 2 tables'],
    ['GRANT SELECT (email) ON shop.orders TO ann', '"ann" holds SELECT on db.shop.orders'],
    ['GRANT DELETE ON shop.notes TO PUBLIC', 'PUBLIC (every login) holds DELETE on db.shop.notes'],
    [
      'CREATE ROLE "x""; DROP TABLE shop.notes; --" ROLE ann; GRANT SELECT ON shop.orders TO "x""; DROP TABLE shop.notes; --"',
      '"x\\"; DROP TABLE shop.notes; --" holds SELECT on db.shop.orders',
    ],
    [
      `CREATE ROLE lender; GRANT USAGE ON SCHEMA shop TO lender; GRANT SELECT (salary) ON shop.orders TO lender WITH GRANT OPTION;
        SET ROLE lender; GRANT SELECT (salary) ON shop.orders TO ann; RESET ROLE`,
      '"ann" holds SELECT on db.shop.orders',
    ],
    ['CREATE ROLE gate IN ROLE pg_read_all_data ROLE dee', '"pg_read_all_data" can read every table'],
    ['GRANT cy TO ann', '"ann" can act as "cy"'],
    ['ALTER ROLE ann BYPASSRLS', '"ann" has BYPASSRLS, so no row filter binds it'],
    [
      'CREATE TABLE shop.export (x int); GRANT SELECT ON shop.export TO ann',
      'Outside the catalog, "ann" holds SELECT on db.shop.export',
    ],
    [
      'CREATE TABLE shop.old () INHERITS (shop.orders); GRANT SELECT ON shop.old TO ann',
      'Through a view, partition or parent, "ann" holds SELECT on db.shop.orders',
    ],
  ])('%s is one cause, which its statements cure', async (sql, title) => {
    await db.run(sql);
    const found = await grouped();
    expect(errorsIn(found)).toEqual([title]);
    for (const { cause, statements = [] } of found.drift) if (cause === 1) await db.run(statements.join(';'));
    expect(errorsIn(await grouped())).toEqual([]);
  });

  test('a name with keys that a terminal would obey is spelt out, and its statement still cures', async () => {
    const role = '"x\u0003\n\\q ""\u202e"';
    await db.run(`CREATE ROLE ${role} ROLE ann; GRANT SELECT ON shop.orders TO ${role}`);
    const statements = (await grouped()).drift.flatMap(({ statements = [] }) => statements);
    expect(statements).toEqual([String.raw`REVOKE SELECT ON TABLE "shop"."orders" FROM U&"x\0003\000a\\q ""\202e"`]);
    await db.run(statements[0]);
    expect(errorsIn(await grouped())).toEqual([]);
  });

  test('causes come worst first, and count every finding once', async () => {
    await db.run('GRANT DELETE ON shop.notes, shop.orders TO cy; GRANT SELECT (email) ON shop.orders TO ann');
    const { causes, drift } = await grouped();
    expect(causes.slice(0, 2)).toMatchObject([
      { title: '"ann" holds SELECT on db.shop.orders', givesMore: true },
      { title: '"cy" holds DELETE on 2 tables', errors: 4 },
    ]);
    expect(causes.reduce((sum, { errors, warnings }) => sum + errors + warnings, 0)).toBe(drift.length);
  });

  test('a rollout is named as the cure only where it would help', async () => {
    const changed = await shop(({ filter }) => (filter.filter = 'id < 3'));
    expect(errorsIn(await grouped(changed))).toEqual(['The database is behind the policies on db.shop.orders']);
    await db.run('ALTER TABLE shop.orders DISABLE ROW LEVEL SECURITY');
    expect(errorsIn(await grouped())).toEqual(['What Tagwarden made was changed by hand on db.shop.orders']);
    await db.target.apply(state);
    await db.run('CREATE POLICY few ON shop.orders AS RESTRICTIVE USING (id > 1)');
    expect((await grouped()).causes[0].cure).toMatch(/^A rollout would change nothing/);
  });
});
