import { describe, expect, test, vi } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { newPostgresServer, query } from '../../../../test/databases';
import { NOW } from '../../../../test/random-world';
import { attempt, catalogOf, REFUSED, targetOn, urlWith } from '../../../../test/rollout-postgresql';
import { EU_MASKED, faults, IDS, MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';
import { ADVISORY_LOCK } from '.';

describe.each(postgresVersions())('a rollout to PostgreSQL %i', (version) => {
  const db = useShop(version);
  const hasRowSecurity = async () =>
    (await attempt(db.admin, "SELECT relrowsecurity FROM pg_class WHERE oid = 'shop.orders'::regclass"))[0][0];
  const errors = async (state, target = db.target) =>
    (await target.verify(state)).drift.filter(({ severity }) => severity === 'error');

  const waiting = (count) =>
    vi.waitUntil(
      async () => {
        const pids = (await attempt(db.admin, 'SELECT pid FROM pg_locks WHERE NOT granted')).flat();
        return pids.length === count && pids;
      },
      { timeout: 60_000 },
    );

  test('the table refuses a masked column, and the view that the rollout names gives it masked', async () => {
    const { viewSchemas } = await db.target.apply(await shop());
    expect(viewSchemas).toEqual([{ schema: 'shop', views: 'tagwarden_shop' }]);
    expect(await db.as('ann', 'SELECT email FROM shop.orders')).toBe(REFUSED);
    expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
    expect(await db.as('ann', 'SELECT salary FROM tagwarden_shop.orders')).toBe(REFUSED);
    expect(await db.as('cy', `${MASKED} LIMIT 1`)).toEqual([[1, 'eve@example.com']]);
    expect(await db.as('dee', MASKED)).toBe(REFUSED);
  });

  test("after an untag the query is refused, and only that table's grants change", async () => {
    await db.target.apply(await shop());
    expect(await db.as('ann', 'SELECT count(*)::int FROM shop.notes')).toEqual([[2]]);
    const { steps } = await db.target.apply(await shop(({ notes }) => (notes.tags = [])));
    expect(await db.as('ann', 'SELECT count(*) FROM shop.notes')).toBe(REFUSED);
    expect(steps).toEqual([
      expect.stringMatching(/^REVOKE ALL ON TABLE "shop"."notes"/),
      expect.stringMatching(/^DROP ROLE/),
    ]);
  });

  test('a new reader changes only the members of roles', async () => {
    await db.target.apply(await shop());
    const state = await shop(({ open }) => open.subjects.users.push('dee'));
    const { steps } = await db.target.apply(state);
    expect(steps).toEqual(
      Array(3).fill(expect.stringMatching(/^GRANT "tagwarden_\w+" TO "dee"( WITH INHERIT TRUE)?$/)),
    );
    expect(await errors(state)).toEqual([]);
    expect((await db.target.apply(state)).steps).toEqual([]);
  });

  test('a table that leaves the catalog loses our grants, view and row security', async () => {
    await db.target.apply(await shop());
    await db.target.apply(await shop(({ bundle }) => bundle.objects.splice(2, 1)));
    expect(await db.as('cy', IDS)).toBe(REFUSED);
    expect((await catalogOf(db.admin)).filter((line) => /^policy|tagwarden_shop/.test(line))).toEqual([]);
    expect(await hasRowSecurity()).toBe(false);
  });

  test('a writer learns nothing through writes, and cannot reach a filtered row', async () => {
    await db.target.apply(await shop());
    for (const statement of [
      'UPDATE shop.orders SET rep = email',
      "UPDATE shop.orders SET rep = 'x' RETURNING salary",
      'DELETE FROM shop.orders WHERE salary > 0',
      'INSERT INTO shop.orders (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET rep = orders.email',
      "INSERT INTO shop.orders (id) VALUES (2) ON CONFLICT (id) DO UPDATE SET region = 'EU'",
      'TRUNCATE shop.orders',
      'DELETE FROM tagwarden_shop.orders',
    ]) {
      expect(await db.as('bob', statement), statement).toBe(REFUSED);
    }
    expect(await db.as('bob', "UPDATE shop.orders SET region = 'EU'", IDS)).toEqual([[1], [3]]);
    expect(await db.as('bob', "INSERT INTO shop.orders (region) VALUES ('EU') RETURNING id")).toEqual([[4]]);
  });

  test("a user's own condition never sees a filtered row or a value before its mask", async () => {
    await db.target.apply(await shop());
    const seen = await db.as(
      'ann',
      'CREATE TEMP TABLE seen (value text)',
      'CREATE FUNCTION pg_temp.note(text) RETURNS bool COST 0.0001 LANGUAGE sql AS $$ INSERT INTO seen VALUES ($1) RETURNING true $$',
      "SELECT FROM tagwarden_shop.orders WHERE pg_temp.note(concat(region, ' ', email))",
      'SELECT value FROM seen',
    );
    expect(seen).toEqual([['EU ****.com'], ['EU ']]);
  });

  test('current_user is our name for the user, and nothing after SET ROLE or for a shared login', async () => {
    await db.addLogin('svc');
    const state = await shop(({ filter }) => (filter.filter = "coalesce(rep, '') <> coalesce(current_user, '')"));
    await db.targetWith({ mapping: { users: [{ user: 'bob', login: 'svc' }] } }).apply(state);
    expect(await db.as('svc', IDS)).toEqual([[1]]);
    for (const query of [IDS, MASKED])
      expect(await db.as('svc', `SET ROLE ${await db.roleOf('svc')}`, query)).toBe(REFUSED);
    await db.run('GRANT USAGE ON SCHEMA shop TO PUBLIC');
    expect(await db.as('svc', `SET ROLE ${await db.roleOf('svc')}`, IDS)).toEqual([]);

    const shared = await db.targetWith({ mapping: { users: [{ user: 'bob', login: 'ann' }] } }).apply(state);
    expect(messages(shared)).toContain('A login that several users share has no current_user');
    expect(await db.as('ann', IDS)).toEqual([]);
  });

  test('what could fail on a row gives no rows or NULL, and is reported', async () => {
    const state = await shop(({ mask }) => (mask.mask = { expression: 'round(value)' }));
    expect(messages(await db.target.apply(state))).toContain(
      'The mask on "email" gives NULL, because it has text where a number is needed.',
    );
    expect(await db.as('ann', MASKED)).toEqual([
      [1, null],
      [3, null],
    ]);
    const next = await shop(({ filter }) => (filter.filter = 'email > 5'));
    expect(messages(await db.target.apply(next))).toContain(
      'The filter "email > 5" gives no rows, because it mixes text with a number.',
    );
    expect(await db.as('ann', IDS)).toEqual([]);
    expect(await errors(next)).toMatchObject([{ logins: ['ann'] }, { logins: ['bob'] }]);
  });

  test("a column's collation, domain or type widens no filter and breaks no mask", async () => {
    await db.run(`
      CREATE COLLATION shop.loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
      CREATE DOMAIN shop.pay AS int NOT NULL; CREATE TYPE shop.person AS ENUM ('ann', 'bob');
      ALTER TABLE shop.orders ALTER region TYPE text COLLATE shop.loose, ALTER email TYPE char(20) COLLATE "C",
        ALTER salary TYPE shop.pay, ALTER rep TYPE shop.person USING rep::shop.person;
      INSERT INTO shop.orders (region, salary, rep) VALUES ('eu', 1, 'ann')`);
    const state = await shop(({ orders, filter }) => {
      for (const column of orders.columns.slice(1)) column.tags = ['mask'];
      filter.filter = "region = 'EU' AND rep IN ('ann', 'nobody') AND salary > 0";
    });
    await db.target.apply(state);
    expect(await db.as('ann', 'SELECT * FROM tagwarden_shop.orders')).toEqual([[1, '****', '****.com', null, null]]);
    expect(await errors(state)).toEqual([]);
  });

  test('a column that is added later is granted to nobody', async () => {
    const state = await shop();
    await db.target.apply(state);
    await db.run('ALTER TABLE shop.notes ADD secret text');
    expect(await db.as('cy', 'SELECT secret FROM shop.notes')).toBe(REFUSED);
    const rollout = await db.target.apply(state);
    expect(rollout.steps).toEqual([]);
    expect(messages(rollout)).toContain(
      '1 column that the catalog does not know, and that nobody is granted: "secret"',
    );
  });

  test('a partitioned table is filtered, and its partitions stay closed', async () => {
    await db.run(`
      ALTER TABLE shop.orders RENAME TO part; CREATE TABLE shop.orders (LIKE shop.part) PARTITION BY LIST (region);
      ALTER TABLE shop.orders ATTACH PARTITION shop.part DEFAULT`);
    await db.target.apply(await shop());
    expect(await db.as('ann', IDS)).toEqual([[1], [3]]);
    expect(await db.as('ann', 'SELECT id FROM shop.part')).toBe(REFUSED);
  });

  test("the table's own permissive policy widens no filter, and removal leaves its row security and grants", async () => {
    await db.run(`
      ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY; CREATE POLICY everyone ON shop.orders USING (true);
      GRANT SELECT (id) ON shop.orders TO dee`);
    const before = await catalogOf(db.admin);
    const rollout = await db.target.apply(await shop());
    expect(rollout.rowSecurity).toEqual([]);
    expect(messages(rollout)).toContain('It has policies of its own: "everyone"');
    expect(await db.as('ann', IDS)).toEqual([[1], [3]]);
    const { steps } = await db.target.driver.remove({ dryRun: true });
    expect((await db.target.remove()).steps).toEqual(steps);
    expect(await catalogOf(db.admin)).toEqual(before);
  });

  test('row security stays on if someone has come to rely on it', async () => {
    await db.target.apply(await shop());
    await db.run("CREATE POLICY theirs ON shop.orders TO dee USING (rep = 'dee')");
    expect(messages(await db.target.remove())).toContain('Its row security stays on');
    expect(await hasRowSecurity()).toBe(true);
  });

  test('two targets share a table, and the last to leave turns row security off', async () => {
    const before = await catalogOf(db.admin);
    const only = (name, user) => {
      const others = ['ann', 'bob', 'cy', 'dee'].filter((other) => other !== user);
      return db.targetWith({ name, mapping: { users: others.map((user) => ({ user, login: null })) } });
    };
    const [first, second, state] = [only('first', 'ann'), only('second', 'bob'), await shop()];
    await first.apply(state);
    const [{ views }] = (await second.apply(state)).viewSchemas;
    expect((await first.apply(state)).steps).toEqual([]);
    await first.remove();
    expect(await db.as('ann', IDS)).toBe(REFUSED);
    expect(await db.as('bob', IDS)).toEqual([[1], [3]]);
    expect(await db.as('bob', MASKED.replace('tagwarden_shop', views))).toEqual(EU_MASKED);
    await second.remove();
    expect(await catalogOf(db.admin)).toEqual(before);
  });

  test("a target of the same name on another database leaves this one's roles alone", async () => {
    const state = await shop();
    await db.target.apply(state);
    const elsewhere = db.targetWith({ url: urlWith(db.url, { pathname: 'template1' }) });
    expect((await elsewhere.remove()).steps).toEqual([]);
  });

  test.each([
    ['a member added', (role) => `GRANT ${role} TO dee`],
    ['a member removed', (role) => `REVOKE ${role} FROM ann`],
    ['an administrator', (role) => `GRANT ${role} TO ann WITH ADMIN OPTION`],
    ['an attribute', (role) => `ALTER ROLE ${role} BYPASSRLS`],
    ['a membership of our role', (role) => `GRANT pg_read_all_data TO ${role}`],
    ['a wider grant', (role) => `GRANT SELECT, TRUNCATE ON shop.orders TO ${role}`],
    ['a grant option', (role) => `GRANT SELECT (id) ON shop.orders TO ${role} WITH GRANT OPTION`],
    ['a grant on our view', () => 'GRANT ALL ON tagwarden_shop.orders TO PUBLIC'],
    [
      'a replaced view',
      () =>
        'CREATE OR REPLACE VIEW tagwarden_shop.orders WITH (security_barrier = true) AS SELECT id, region, email::text, salary, rep FROM shop.orders',
    ],
    ['a view with no barrier', () => 'ALTER VIEW tagwarden_shop.orders RESET (security_barrier)'],
    ['a dropped schema', () => 'DROP SCHEMA tagwarden_shop CASCADE'],
    ['row security turned off', () => 'ALTER TABLE shop.orders DISABLE ROW LEVEL SECURITY'],
    ['a changed policy', (_, filter) => `ALTER POLICY ${filter} ON shop.orders USING (true)`],
    [
      'two columns that swap names',
      () =>
        'ALTER TABLE shop.orders RENAME email TO x; ALTER TABLE shop.orders RENAME rep TO email; ALTER TABLE shop.orders RENAME x TO rep',
    ],
  ])('verify finds %s, and a rollout mends it', async (_, drift) => {
    const state = await shop();
    await db.target.apply(state);
    const clean = (await db.target.verify(state)).drift;
    const [[filter]] = await attempt(db.admin, 'SELECT polname FROM pg_policy WHERE NOT polpermissive');
    await db.run(drift(await db.roleOf('ann'), filter));
    expect((await db.target.verify(state)).drift.length).toBeGreaterThan(clean.length);
    await db.target.apply(state);
    expect((await db.target.verify(state)).drift).toEqual(clean);
    expect(await db.as('ann', IDS)).toEqual([[1], [3]]);
  });

  test('a role of ours that holds what we cannot take back loses its members', async () => {
    const state = await shop();
    await db.target.apply(state);
    await db.run(`
      CREATE ROLE giver; GRANT USAGE ON SCHEMA shop TO giver; GRANT SELECT ON shop.orders TO giver WITH GRANT OPTION;
      SET ROLE giver; GRANT SELECT (email) ON shop.orders TO ${await db.roleOf('ann')}; RESET ROLE`);
    expect((await errors(state))[0].message).toContain('has SELECT ("email") from "giver"');
    expect(messages(await db.target.apply(state))).toContain('holds something that Tagwarden did not give it');
    expect(await db.as('ann', 'SELECT email FROM shop.orders')).toBe(REFUSED);
    expect((await db.target.apply(state)).steps).toEqual([]);
  });

  test('default privileges do not reach our views', async () => {
    await db.run(
      'ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO dee; ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO dee',
    );
    const state = await shop();
    await db.target.apply(state);
    expect(await db.as('dee', 'INSERT INTO tagwarden_shop.orders (id) VALUES (9)')).toBe(REFUSED);
    expect((await db.target.apply(state)).steps).toEqual([]);
  });

  test('a view that someone builds on ours follows each rollout, and holds up none', async () => {
    await db.target.apply(await shop());
    await db.run(
      'CREATE VIEW shop.report AS SELECT email FROM tagwarden_shop.orders WHERE id = 1; GRANT SELECT ON shop.report TO ann',
    );
    const redacted = await shop(({ mask, orders }) => ((mask.mask = 'REDACT'), orders.columns.pop()));
    await db.target.apply(redacted);
    expect(await db.as('ann', 'SELECT * FROM shop.report')).toEqual([['****']]);
    expect((await db.target.apply(redacted)).steps).toEqual([]);
    const closed = await shop(({ orders }) => (orders.tags = []));
    expect(messages(await db.target.apply(closed))).toContain('something is built on it');
    expect((await db.target.apply(closed)).steps).toEqual([]);
    expect(await attempt(db.admin, 'SELECT * FROM shop.report')).toEqual([]);
    await expect(db.target.remove()).rejects.toThrow('Drop what is built on it first');
  });

  test("a view that is built on ours shows no hidden column, though it reads with its owner's grants", async () => {
    await db.target.apply(await shop());
    await db.run(
      'CREATE VIEW shop.pay AS SELECT salary FROM tagwarden_shop.orders WHERE id = 1; GRANT SELECT ON shop.pay TO ann, cy',
    );
    expect([await db.as('ann', 'TABLE shop.pay'), await db.as('cy', 'TABLE shop.pay')]).toEqual([[[null]], [[71001]]]);
    await db.target.apply(await shop(({ hide }) => (hide.subjects = { everyone: true })));
    expect(await db.as('cy', 'TABLE shop.pay')).toEqual([[null]]);
  });

  test("a catalog that names the system's tables, or another target's views, gives nothing on them", async () => {
    const others = ['ann', 'bob', 'dee'].map((user) => ({ user, login: null }));
    await db.targetWith({ name: 'other', mapping: { users: others.slice(1) } }).apply(await shop());
    const names = ['pg_catalog.pg_authid', 'pg_catalog.pg_statistic', 'tagwarden_shop.orders'];
    const state = await shop(({ bundle }) =>
      bundle.objects.push(...names.map((name) => ({ type: 'TABLE', fullName: `db.${name}`, tags: ['open'] }))),
    );
    expect(messages(await db.target.apply(state))).toContain('The schema "pg_catalog" is PostgreSQL\'s');
    for (const name of names) {
      const granted = `SELECT has_any_column_privilege('bob', '${name}', 'SELECT, INSERT, UPDATE')`;
      expect(await attempt(db.admin, granted), name).toEqual([[false]]);
    }
  });

  test("another's schema is never taken for ours, and a long name is cut with a hash", async () => {
    const long = 'é'.repeat(31);
    await db.run(
      `CREATE SCHEMA tagwarden_shop AUTHORIZATION dee; CREATE SCHEMA "${long}"; ALTER TABLE shop.notes SET SCHEMA "${long}"`,
    );
    const state = await shop(({ bundle, notes }) => {
      bundle.objects.push({ type: 'SCHEMA', fullName: `db.${long}` });
      notes.fullName = `db.${long}.notes`;
      notes.columns[1].tags = ['mask'];
    });
    const { viewSchemas } = await db.target.apply(state);
    expect(viewSchemas.map(({ views }) => views.replace(/é+/, 'é').replace(/_[\da-f]{6}$/, '_#'))).toEqual([
      'tagwarden_shop_#',
      'tagwarden_é_#',
    ]);
    expect((await db.target.apply(state)).steps).toEqual([]);
    await db.run(`ALTER SCHEMA ${viewSchemas[0].views} OWNER TO dee`);
    const next = await db.target.apply(state);
    expect(messages(next)).toContain('belongs to "dee"');
    expect(await db.as('ann', MASKED.replace('tagwarden_shop', viewSchemas[0].views))).toBe(REFUSED);
    expect(await db.as('ann', MASKED.replace('tagwarden_shop', next.viewSchemas[0].views))).toEqual(EU_MASKED);
  });

  test('a role that is no superuser rolls out, verifies and removes, and is told what it lacks', async () => {
    await db.addLogin('warden', 'CREATEROLE');
    const [target, state] = [db.targetWith({ url: db.urlOf('warden') }), await shop()];
    expect(faults(await target.apply(state))).toContain(
      '"shop"."notes" belongs to "postgres". To grant on it, "warden" must be a member',
    );
    await db.run(`
      CREATE ROLE keeper ROLE warden; ALTER SCHEMA shop OWNER TO keeper;
      ALTER TABLE shop.orders OWNER TO keeper; ALTER TABLE shop.notes OWNER TO keeper`);
    expect(faults(await target.apply(state))).toContain('CREATE on the database');
    await db.run('GRANT CREATE ON DATABASE postgres TO warden');
    await target.apply(state);
    expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
    const partial = await target.verify(state);
    expect(partial).toMatchObject({ checked: 0, unchecked: 7 });
    expect(partial.drift.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(partial.drift.map(({ message }) => message).join()).toContain('GRANT "ann", "bob", "cy", "dee" TO "warden"');
    await db.run('GRANT ann, bob, cy, dee TO warden');
    expect(await errors(state, target)).toEqual([]);
    expect(await target.verify(state)).toMatchObject({ checked: 7, unchecked: 0 });
    expect((await target.apply(state)).steps).toEqual([]);
    await target.remove();
    expect((await catalogOf(db.admin)).filter((line) => /tagwarden/i.test(line))).toEqual([]);
  });

  test('a rollout that is killed half-way leaves the old access whole', async () => {
    await db.target.apply(await shop());
    const before = await catalogOf(db.admin);
    const release = await db.hold('SELECT FROM shop.orders');
    const outcome = db
      .targetWith({ lockSeconds: 100 })
      .apply(await shop(({ open, filter }) => (open.subjects.users.push('dee'), (filter.filter = "region = 'US'"))))
      .catch((error) => error);
    const [pid] = await waiting(1);
    // It has changed the roles by now, and waits to change the policy.
    expect(await attempt(db.admin, `SELECT backend_xid IS NOT NULL FROM pg_stat_activity WHERE pid = ${pid}`)).toEqual([
      [true],
    ]);
    await db.run(`SELECT pg_terminate_backend(${pid}, 60000)`);
    await release();
    expect(await outcome).toMatchObject({ kind: 'unavailable' });
    expect(await catalogOf(db.admin)).toEqual(before);
    expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
    expect(await db.as('dee', IDS)).toBe(REFUSED);
  });

  test('what runs is what was previewed and approved, and nothing runs if it is not', async () => {
    const [state, before] = [await shop(({ mask }) => (mask.mask = 'HASH')), await catalogOf(db.admin)];
    const refuse = vi.fn(() => expect.unreachable('Not approved.'));
    await expect(db.target.apply(state, {}, refuse)).rejects.toThrow('Not approved.');
    expect(await catalogOf(db.admin)).toEqual(before);
    expect(refuse.mock.calls).toEqual([[await db.target.preview(state)]]);
    expect(refuse.mock.calls).toEqual([[await db.target.apply(state)]]);
  });

  test('the survey tells superusers and the login of the target from the rest', async () => {
    await db.addLogin('warden');
    const { logins, privileged } = await db.targetWith({ url: db.urlOf('warden') }).driver.survey();
    expect([...logins].sort()).toEqual(['ann', 'bob', 'cy', 'dee', 'postgres', 'warden']);
    expect([...privileged].sort()).toEqual(['postgres', 'warden']);
  });

  test('the fingerprint changes with tables, logins and rights, and not with rows', async () => {
    await db.target.apply(await shop());
    await db.run('CREATE MATERIALIZED VIEW shop.m AS TABLE shop.notes; CREATE VIEW shop.v AS SELECT 1 AS x');
    const { fingerprint } = db.targetWith({ url: db.urlOf('dee') }).driver;
    const seen = [await fingerprint()];
    for (const sql of [
      "INSERT INTO shop.orders (rep) VALUES ('x'); TRUNCATE shop.notes; REFRESH MATERIALIZED VIEW shop.m",
      'VACUUM (FULL, ANALYZE) shop.orders',
      'VACUUM (FREEZE, ANALYZE) pg_attribute, pg_class, pg_auth_members',
      'CREATE TEMP TABLE scratch (id serial); CREATE TEMP VIEW peek AS TABLE scratch',
    ]) {
      await db.run(sql);
      expect(await fingerprint(), sql).toBe(seen[0]);
    }
    for (const sql of [
      'ALTER TABLE shop.notes RENAME body TO words',
      'ALTER TABLE shop.notes RENAME TO memos',
      'CREATE OR REPLACE VIEW shop.v AS SELECT 2 AS x',
      'GRANT SELECT (id) ON shop.orders TO dee',
      'GRANT SELECT ON shop.orders TO dee',
      'ALTER TABLE shop.orders DISABLE ROW LEVEL SECURITY',
      'CREATE ROLE eve LOGIN',
      'GRANT cy TO eve',
    ]) {
      await db.run(sql);
      const now = await fingerprint();
      expect(seen, sql).not.toContain(now);
      seen.push(now);
    }
  });

  test('a rollout that runs out of locks names the setting, and changes nothing unless it is urgent', async () => {
    const server = await newPostgresServer(version);
    const few = {
      max_locks_per_transaction: 10,
      max_connections: 5,
      autovacuum_max_workers: 1,
      max_worker_processes: 0,
      max_wal_senders: 0,
    };
    for (const [name, value] of Object.entries(few)) await query(server.url, `ALTER SYSTEM SET ${name} = ${value}`);
    const names = Array.from({ length: 1200 }, (_, i) => `t${i}`);
    const tables = names.map((name) => `CREATE TABLE shop.${name} (id int)`);
    await query(server.url, ['CREATE ROLE ann LOGIN', 'CREATE SCHEMA shop', ...tables].join(';'));
    server.stop();
    server.start();
    const state = await shop(({ bundle }) =>
      bundle.objects.splice(
        2,
        2,
        ...names.map((name) => ({
          type: 'TABLE',
          fullName: `db.shop.${name}`,
          tags: ['open'],
          columns: [{ name: 'id', tags: ['mask'] }],
        })),
      ),
    );
    const target = targetOn(server.url, { catalog: 'db' }, NOW);
    await expect(target.apply(state)).rejects.toThrow(/Nothing was changed.*Raise max_locks_per_transaction/);
    expect((await query(server.url, "SELECT FROM pg_roles WHERE rolname ~ '^tagwarden'")).rowCount).toBe(0);

    const views = async () =>
      (await query(server.url, "SELECT FROM pg_views WHERE schemaname = 'tagwarden_shop'")).rowCount;
    expect(faults(await target.apply(state, { isUrgent: true }))).toContain('Raise max_locks_per_transaction');
    const some = await views();
    await target.apply(state, { isUrgent: true });
    expect(await views()).toBeGreaterThan(some);
  });

  test('two rollouts at once take turns, and the second finds nothing to do', async () => {
    const state = await shop();
    const release = await db.hold(`SELECT pg_advisory_xact_lock(${ADVISORY_LOCK})`);
    await expect(db.targetWith({ otherRolloutSeconds: 0.05 }).apply(state)).rejects.toThrow('Another rollout');
    const both = Promise.all([db.target.apply(state), db.target.apply(state)]);
    await waiting(2);
    await release();
    expect((await both).map(({ steps }) => steps.length > 0).sort()).toEqual([false, true]);
  });
});
