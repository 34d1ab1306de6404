import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { HASH_KEY } from '../../../../test/rollout-meanings';
import { attempt, REFUSED } from '../../../../test/rollout-postgresql';
import { MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';

const hashed = (edit?) => shop((parts) => ((parts.mask.mask = 'HASH'), edit?.(parts)));
const rowsWith = (key) => [
  [1, key && createHmac('sha256', key).update('eve@example.com').digest('hex')],
  [3, null],
];

/** The start of the key and of both its pads, in hex. */
const SECRETS = new RegExp(
  [0, 0x36, 0x5c]
    .map((pad) => Buffer.from(HASH_KEY.subarray(0, 8).map((byte) => byte ^ pad)).toString('hex'))
    .join('|'),
  'i',
);

describe.each(postgresVersions())('the HASH mask in PostgreSQL %i', (version) => {
  const db = useShop(version);
  const keyTable = async () =>
    (await attempt(db.admin, "SELECT oid::regclass::text FROM pg_class WHERE relname = 'hash_key'"))[0]?.[0];

  test('it is HMAC-SHA-256, and a new key replaces the old one', async () => {
    const [target, state] = [await db.warden(), await hashed()];
    await target.apply(state);
    expect(await db.as('ann', MASKED)).toEqual(rowsWith(HASH_KEY));
    expect((await target.verify(state)).drift.filter(({ severity }) => severity === 'error')).toEqual([]);
    const hashKey = Buffer.alloc(32, 7);
    await db.targetWith({ url: db.urlOf('warden'), hashKey }).apply(state);
    expect(await db.as('ann', MASKED)).toEqual(rowsWith(hashKey));
    await target.apply(await shop());
    expect(await keyTable()).toBeUndefined();
  });

  test("the key is in no step, plan, definition or statistic, nor in the server's log", async () => {
    const target = await db.warden();
    await db.run(`
      ALTER ROLE warden SET log_statement = 'all'; GRANT pg_read_all_data TO ann;
      ALTER DEFAULT PRIVILEGES FOR ROLE warden GRANT ALL ON TABLES TO PUBLIC`);
    const said = [await target.apply(await hashed()), await target.verify(await hashed())];
    await db.run(`ANALYZE ${await keyTable()}`);
    for (const sql of [
      `EXPLAIN (VERBOSE, ANALYZE) ${MASKED}`,
      "SELECT pg_get_viewdef('tagwarden_shop.orders')",
      'SELECT s::text FROM pg_statistic s WHERE starelid >= 16384',
      'SELECT description FROM pg_description WHERE objoid >= 16384',
    ]) {
      said.push(await db.as('ann', sql));
    }
    const [[log]] = await attempt(db.admin, "SELECT pg_read_file('../log')");
    expect(log).toContain('tagwarden.wrapped_key');
    expect(JSON.stringify(said) + log).not.toMatch(SECRETS);
    expect(String(await attempt(db.admin, `SELECT k::text FROM ${await keyTable()} k`))).toMatch(SECRETS);
    expect([await db.as('ann', `TABLE ${await keyTable()}`), await db.as('cy', `TABLE ${await keyTable()}`)]).toEqual([
      [],
      REFUSED,
    ]);
    expect(await db.as('ann', 'SELECT FROM pg_proc WHERE oid >= 16384')).toEqual([]);
    expect(await db.as('ann', MASKED)).toEqual(rowsWith(HASH_KEY));
  });

  test('a login that could write a guess gets NULL, and the others their hash', async () => {
    await db.run('CREATE VIEW shop.mail AS SELECT id, body AS email FROM shop.notes');
    const state = await hashed(({ bundle, mask, filter, hide }) => {
      mask.subjects = filter.subjects = hide.subjects = { everyone: true };
      bundle.objects.push({
        type: 'VIEW',
        fullName: 'db.shop.mail',
        tags: ['open'],
        columns: [{ name: 'email', tags: ['mask'] }],
      });
    });
    await db.run('CREATE ROLE loaders ROLE cy; GRANT INSERT (email) ON shop.orders TO loaders');
    expect(messages(await db.target.apply(state))).toContain('HASH gives NULL to logins that can write');
    const each = (sql) => Promise.all(['ann', 'bob', 'cy'].map((login) => db.as(login, sql)));
    expect(await each(MASKED)).toEqual([rowsWith(HASH_KEY), rowsWith(null), rowsWith(null)]);
    expect((await each('SELECT count(email)::int FROM tagwarden_shop.mail')).flat(2)).toEqual([2, 0, 2]);
    expect((await db.target.apply(state)).steps).toEqual([]);
  });

  test.each([
    ['GRANT pg_read_all_data TO dee; ALTER ROLE dee BYPASSRLS', '"dee" could read the key of HASH'],
    ['GRANT pg_read_server_files TO dee', '"dee" could read the key of HASH'],
    ['CREATE PUBLICATION everything FOR ALL TABLES', 'Publish named tables or schemas instead'],
  ])('after %s the key is taken out, and the mask gives NULL', async (sql, advice) => {
    await db.target.apply(await hashed());
    await db.run(sql);
    const rollout = await db.target
      .apply(await hashed())
      .finally(() => db.run('DROP PUBLICATION IF EXISTS everything'));
    expect(messages(rollout)).toContain(advice);
    expect([await db.as('ann', MASKED), await keyTable()]).toEqual([rowsWith(null), undefined]);
  });

  test.each([
    'ALTER TABLE % DISABLE ROW LEVEL SECURITY',
    'CREATE POLICY p ON % USING (true)',
    'GRANT SELECT ON % TO dee',
    'ALTER TABLE % OWNER TO dee',
    'TRUNCATE %',
  ])('verify finds %s on the table of the key, and a rollout mends it', async (sql) => {
    const state = await hashed();
    await db.target.apply(state);
    const clean = await db.target.verify(state);
    await db.run(sql.replace('%', await keyTable()));
    expect((await db.target.verify(state)).drift[0]).toMatchObject({ severity: 'error' });
    await db.target.apply(state);
    expect(await db.target.verify(state)).toEqual(clean);
  });
});
