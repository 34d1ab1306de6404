import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { catalogOf, REFUSED } from '../../../../test/rollout-postgresql';
import { IDS, MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';

const [ALL, EU] = [
  [[1], [2], [3]],
  [[1], [3]],
];

describe.each(postgresVersions())('row security in PostgreSQL %i', (version) => {
  const db = useShop(version);
  const addEtl = () =>
    db.addLogin('etl').then(() => db.run('GRANT USAGE ON SCHEMA shop TO PUBLIC; GRANT ALL ON shop.orders TO etl'));

  test.each([
    ['no other policy', ''],
    [
      'a policy that admits everyone',
      'ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY; CREATE POLICY every ON shop.orders USING (true)',
    ],
  ])("dropping a filter's column closes the rows, with %s", async (_, sql) => {
    await db.run(sql);
    await addEtl();
    await db.target.apply(await shop());
    expect(await db.as('ann', IDS)).toEqual(EU);
    await db.run('ALTER TABLE shop.orders DROP region CASCADE');
    const rows = () => Promise.all(['ann', 'bob', 'cy', 'etl'].map((login) => db.as(login, IDS)));
    expect(await rows()).toEqual([[], [], ALL, ALL]);
    await db.target.apply(await shop());
    expect([...(await rows()), await db.as('ann', MASKED)]).toEqual([[], [], ALL, ALL, []]);
  });

  test("dropping a filter's column closes the rows, whatever another target on the table does", async () => {
    const only = (name, user) =>
      db.targetWith({
        name,
        mapping: { users: ['ann', 'bob', 'cy', 'dee'].map((one) => ({ user: one, login: one === user ? one : null })) },
      });
    await only('first', 'ann').apply(await shop());
    await only('second', 'cy').apply(await shop());
    await db.run('ALTER TABLE shop.orders DROP region CASCADE');
    await only('second', 'cy').apply(await shop());
    expect([await db.as('ann', IDS), await db.as('cy', IDS)]).toEqual([[], ALL]);
  });

  test('a login that is not managed keeps all rows, for reads and writes, also if it comes later', async () => {
    const target = await db.warden();
    await addEtl();
    const rollout = await target.apply(await shop());
    expect(rollout.rowSecurity).toEqual([{ object: 'db.shop.orders' }]);
    expect(messages(rollout)).toContain('If "etl" loads it with COPY');
    await db.addLogin('audit', 'IN ROLE pg_read_all_data');
    expect(await db.as('audit', IDS)).toEqual(ALL);
    expect(await db.as('etl', "UPDATE shop.orders SET rep = 'x' RETURNING id")).toEqual(ALL);
    expect(await db.as('etl', 'INSERT INTO shop.orders (id) VALUES (9) RETURNING id')).toEqual([[9]]);
    expect(await db.as('etl', 'DELETE FROM shop.orders WHERE id = 9 RETURNING id')).toEqual([[9]]);
    expect((await db.run(`BEGIN; SET LOCAL ROLE etl; ${IDS}; COMMIT`))[2].rowCount).toBe(3);
  });

  test.each([
    ['disabled', ({ etl }) => (etl.enabled = false), []],
    ['given a role', ({ etl }) => (etl.roles = ['staff']), []],
    [
      'in a group with a role',
      ({ bundle }) => bundle.groups.push({ name: 'all', groups: ['robots'], roles: ['staff'] }),
      [],
    ],
    ['named by a policy', ({ hide }) => (hide.subjects = { users: ['etl'] }), []],
    [
      'made an owner under the filter',
      ({ bundle, filter }) => {
        bundle.objects[0].owners = [{ user: 'etl' }];
        filter.subjects = { everyone: true };
      },
      EU,
    ],
  ])('a loader that an import made a user keeps all rows, until it is %s', async (_, edit, rows) => {
    const imported = (edit?) =>
      shop((parts) => {
        const etl = { name: 'etl', origins: [{ source: 'postgresql:db', ids: ['etl'] }] };
        parts.bundle.users.push(etl);
        parts.bundle.groups = [{ name: 'robots', users: ['etl'] }];
        edit?.({ ...parts, etl });
      });
    await addEtl();
    await db.target.apply(await imported());
    expect(await db.as('etl', IDS)).toEqual(ALL);
    const rollout = await db.target.apply(await imported(edit));
    expect(await db.as('etl', IDS)).toEqual(rows);
    expect(messages(rollout).includes('The policies give "etl" nothing here')).toBe(rows.length === 0);
  });

  test('the owner of a view or a function keeps all rows, whoever uses it', async () => {
    await addEtl();
    await db.run(`
      CREATE VIEW shop.total AS SELECT count(*)::int FROM shop.orders; ALTER VIEW shop.total OWNER TO etl;
      CREATE FUNCTION shop.total() RETURNS int SECURITY DEFINER RETURN (SELECT count(*) FROM shop.orders);
      ALTER FUNCTION shop.total OWNER TO etl; GRANT SELECT ON shop.total TO PUBLIC`);
    await db.target.apply(await shop());
    for (const login of ['etl', 'ann'])
      expect(await db.as(login, 'SELECT *, shop.total() FROM shop.total')).toEqual([[3, 3]]);
  });

  test('a grant made by hand opens no rows to a managed login, directly or through a group', async () => {
    await db.run(
      'CREATE ROLE team ROLE ann, dee; GRANT USAGE ON SCHEMA shop TO team; GRANT SELECT ON shop.orders TO team',
    );
    await db.addLogin('etl', 'IN ROLE team');
    await db.target.apply(await shop());
    expect([await db.as('ann', IDS), await db.as('dee', IDS), await db.as('etl', IDS)]).toEqual([EU, [], ALL]);
    expect(await db.as('ann', 'SET ROLE team', IDS)).toEqual([]);
    expect(
      await db.as('ann', 'SET ROLE team', 'CREATE TEMP VIEW v AS TABLE shop.orders', 'RESET ROLE', 'TABLE v'),
    ).toEqual([]);
  });

  test('a login whose user is deleted gets no rows by an old grant, until the mapping leaves it out', async () => {
    await db.run('GRANT USAGE ON SCHEMA shop TO ann, dee; GRANT SELECT ON shop.orders TO ann, dee');
    const before = await catalogOf(db.admin);
    await db.target.apply(await shop());
    const state = await shop(({ bundle }) => {
      bundle.users.splice(0, 2);
      bundle.policies.splice(1);
      bundle.policies[0].content.subjects.users = ['cy'];
    });
    await db.target.apply(state);
    expect([await db.as('ann', IDS), await db.as('dee', IDS), await db.as('cy', IDS)]).toEqual([[], [], ALL]);
    await db.targetWith({ mapping: { users: [{ user: 'dee', login: null }] } }).apply(state);
    expect([await db.as('ann', IDS), await db.as('dee', IDS)]).toEqual([[], ALL]);
    await db.target.remove();
    expect(await catalogOf(db.admin)).toEqual(before);
  });

  test("a deleted user's old grant is an error of verify, also where nothing is filtered", async () => {
    await db.run('GRANT USAGE ON SCHEMA shop TO dee; GRANT SELECT ON shop.notes TO dee');
    await db.target.apply(await shop(({ orders }) => (orders.tags = [])));
    const state = await shop(({ bundle, orders }) => ((orders.tags = []), bundle.users.pop()));
    await db.target.apply(state);
    const errors = (await db.target.verify(state)).drift.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ object: 'db.shop.notes', logins: ['dee'], givesMore: true }]);
  });

  test('a policy that someone adds later limits the roles that it names, and no others', async () => {
    await addEtl();
    await db.addLogin('app', 'IN ROLE pg_read_all_data');
    await db.target.apply(await shop());
    await db.run('CREATE POLICY few ON shop.orders TO app USING (id = 2)');
    for (const call of [db.target.apply, db.target.remove]) {
      await call(await shop());
      expect([await db.as('app', IDS), await db.as('etl', IDS)]).toEqual([[[2]], ALL]);
    }
  });

  test('what the first release rolled out is converted', async () => {
    await addEtl();
    const before = await catalogOf(db.admin);
    await db.run(readFileSync(new URL('released.sql', import.meta.url), 'utf8'));
    const unkeyed = await db.as('ann', MASKED);
    expect(await db.as('etl', IDS)).toEqual([]);
    const state = await shop(({ mask }) => (mask.mask = 'HASH'));
    await db.target.apply(state);
    expect([await db.as('etl', IDS), await db.as('ann', IDS), await db.as('dee', IDS)]).toEqual([ALL, EU, REFUSED]);
    expect(await db.as('ann', MASKED)).not.toEqual(unkeyed);
    expect((await db.target.apply(state)).steps).toEqual([]);
    await db.run('ALTER TABLE shop.orders DROP region CASCADE');
    expect(await db.as('ann', IDS)).toEqual([]);
    await db.target.remove();
    expect(await catalogOf(db.admin)).toEqual(before);
  });
});
