import { beforeEach, describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../../scripts/postgres.js';
import { newPostgresServer } from '../../../../../test/databases';
import { attempt, catalogOf } from '../../../../../test/rollout-postgresql';
import { shop, useShop } from '../../../../../test/rollout-shop';

describe.each(postgresVersions())('verifying PostgreSQL %i', (version) => {
  const db = useShop(version);
  let state;
  beforeEach(async () => {
    state = await shop();
    await db.target.apply(state);
  });

  /** Without the two warnings that the superuser always causes. */
  const findings = async (against = state) =>
    (await db.target.verify(against)).drift
      .filter(({ message }) => !/^"postgres" (is a superuser|owns)/.test(message))
      .map(({ severity, message }) => `${severity}: ${message}`);

  test('it asks once for each distinct decision, finds nothing, and changes nothing', async () => {
    const before = await catalogOf(db.admin);
    // On the orders all four differ. On the notes, ann and cy are alike.
    expect((await db.target.verify(state)).checked).toBe(7);
    expect(await findings()).toEqual([]);
    expect(await catalogOf(db.admin)).toEqual(before);
  });

  test.each([
    [
      'a grant made by hand',
      'GRANT SELECT (email) ON shop.orders TO ann',
      /^error: "ann" has SELECT \("email"\) on it, which this target did not grant/,
      /^error: "ann" can read "email" from it, and should not/,
    ],
    [
      'a write by the second of two who are alike',
      'GRANT DELETE ON shop.notes TO cy',
      /^error: "cy" has DELETE on it, and should not/,
    ],
    [
      'a grant to PUBLIC',
      'GRANT SELECT ON shop.orders TO PUBLIC',
      /^error: PUBLIC has SELECT on it.* to "ann", "bob", "dee"\.$/,
    ],
    ['TRUNCATE for a writer with a filter', 'GRANT TRUNCATE ON shop.orders TO bob', /^error: "bob" has TRUNCATE/],
    [
      'a role that a user can only SET',
      'CREATE ROLE wide; CREATE ROLE gate NOINHERIT IN ROLE wide ROLE ann; GRANT SELECT ON shop.orders TO wide',
      /^error: "wide" has SELECT.* to "ann"\.$/,
    ],
    ['a user who is a member of another', 'GRANT cy TO ann', /^error: "ann" can read "email", "salary" from it/],
    [
      'a user who can only SET ROLE to another',
      'CREATE ROLE gate NOINHERIT IN ROLE cy ROLE ann',
      /^error: .*"ann".* can act as "cy"/,
    ],
    ['pg_read_all_data', 'GRANT pg_read_all_data TO dee', /^error: "pg_read_all_data" can read every table.* to "dee"/],
    ['BYPASSRLS', 'ALTER ROLE ann BYPASSRLS', /^error: "ann" has BYPASSRLS/, /^error: "ann" gets more rows from it/],
    ['a user who owns a table', 'ALTER TABLE shop.orders OWNER TO ann', /^error: "ann" owns "shop"."orders"/],
    ...(version < 16 ? [['NOINHERIT', 'ALTER ROLE ann NOINHERIT', /^error: A NOINHERIT login.*"ann"/]] : []),
    [
      'a grant on a table that the catalog lacks',
      'CREATE TABLE shop.export AS TABLE shop.orders; GRANT SELECT ON shop.export TO ann',
      /^error: "ann" has SELECT on "shop"."export", which the catalog lacks/,
    ],
    [
      'a grant in a schema that the catalog lacks',
      'CREATE SCHEMA tmp; CREATE TABLE tmp.t (x int); GRANT USAGE ON SCHEMA tmp TO dee; GRANT SELECT (x) ON tmp.t TO PUBLIC',
      /^error: PUBLIC has SELECT \("x"\) on "tmp"."t", which the catalog lacks.* to "dee"\.$/,
    ],
    [
      'a view on a view on the table',
      'CREATE VIEW shop.a AS TABLE shop.orders; CREATE VIEW shop.b AS TABLE shop.a; GRANT SELECT ON shop.b TO ann',
      /^error: "shop"."b" reads it with the rights of its own owner, and "ann" has SELECT/,
    ],
    [
      'a materialized view',
      'CREATE SCHEMA other; CREATE MATERIALIZED VIEW other.m AS TABLE shop.orders; GRANT SELECT ON other.m TO PUBLIC',
      /^error: "other"."m" reads it/,
    ],
    [
      'a materialized view on our own view',
      'CREATE MATERIALIZED VIEW shop.m AS TABLE tagwarden_shop.orders; GRANT SELECT ON shop.m TO ann',
      /^error: "shop"."m" reads it/,
    ],
    [
      "someone's view in our schema",
      'CREATE VIEW tagwarden_shop.everything AS TABLE shop.orders; GRANT SELECT ON tagwarden_shop.everything TO ann',
      /^error: "tagwarden_shop"."everything" reads it/,
    ],
    [
      'a write through a view',
      'CREATE VIEW shop.a AS TABLE shop.notes; GRANT DELETE ON shop.a TO cy',
      /^error: "shop"."a" reads it .* "cy" has DELETE/,
    ],
    [
      'a child that is read directly',
      'CREATE TABLE shop.old () INHERITS (shop.orders); GRANT SELECT ON shop.old TO ann',
      /^error: "shop"."old" holds some of its rows/,
    ],
    [
      'a parent',
      'CREATE TABLE shop.top (email varchar(20)); ALTER TABLE shop.orders INHERIT shop.top; GRANT SELECT ON shop.top TO dee',
      /^error: "shop"."top" shows its rows/,
    ],
    [
      'a restrictive policy of another',
      'CREATE POLICY few ON shop.orders AS RESTRICTIVE USING (id > 1)',
      /^error: Each of "ann", "bob", "cy" gets fewer rows from it/,
    ],
    [
      'a mask that has been taken off',
      "CREATE OR REPLACE VIEW tagwarden_shop.orders AS SELECT id, region, email::text, salary, rep FROM shop.orders WHERE region = 'EU'",
      /^error: Each of "ann", "bob" gets other values of "email" from its masking view/,
    ],
    ['a table that has gone', 'DROP TABLE shop.notes', /^error: The database has no table or view "shop"."notes"/],
    [
      'an unknown column that a user reads',
      'ALTER TABLE shop.notes ADD secret text; GRANT SELECT ON shop.notes TO cy',
      /^error: "cy" can read "secret"/,
    ],
  ])('%s is an error', async (_, sql, ...patterns) => {
    await db.run(sql);
    expect(await findings()).toEqual(expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern))));
  });

  test.each([
    [
      'a grant to a role that is not a user',
      'CREATE ROLE app LOGIN; GRANT SELECT ON shop.orders TO app',
      /^warning: "app" has SELECT/,
    ],
    ['a grant that gives no more today', 'GRANT SELECT ON shop.notes TO cy', /^warning: "cy" has SELECT/],
    [
      'an owner who is not a user',
      'CREATE ROLE app LOGIN; ALTER TABLE shop.notes OWNER TO app',
      /^warning: "app" owns/,
    ],
    [
      'an unknown column',
      'ALTER TABLE shop.notes ADD secret text',
      /^warning: It has 1 column that the catalog does not know/,
    ],
    [
      "a stranger with a user's rights",
      'CREATE ROLE app LOGIN IN ROLE cy',
      /^warning: Logins that no user is mapped to .*"app"/,
    ],
  ])('%s is only a warning', async (_, sql, pattern) => {
    await db.run(sql);
    expect(await findings()).toEqual([expect.stringMatching(pattern)]);
  });

  test('a change that is not rolled out yet is an error for those whom it changes', async () => {
    expect(await findings(await shop(({ filter }) => (filter.filter = 'id < 3')))).toEqual([
      expect.stringMatching(/^error: Each of "ann", "bob" gets other values of "id", "region" from it /),
      expect.stringMatching(/^error: Each of "ann", "bob" gets other values .* from its masking view/),
      expect.stringMatching(/^warning: A rollout would run \d+ statements/),
    ]);
  });

  test.each([
    ['a filter', ({ filter }) => (filter.filter = 'id < 3')],
    ['a mask', ({ mask }) => (mask.mask = 'REDACT')],
  ])('%s that is not rolled out yet is an error, though no row shows it', async (_, edit) => {
    await db.run('TRUNCATE shop.orders');
    expect((await findings(await shop(edit)))[0]).toMatch(/^error: Its policies or its masking view are not/);
  });

  test('access that is left of a user or a table that the simulator no longer has is an error', async () => {
    const withoutCy = await shop(({ bundle, open }) => (bundle.users.splice(2, 1), open.subjects.users.pop()));
    expect(await findings(withoutCy)).toContain(
      'error: Logins that no user is mapped to are members of our roles: "cy".',
    );
    expect((await findings(await shop(({ bundle }) => bundle.objects.pop())))[0]).toMatch(
      /^error: Our roles have privileges on "shop"."notes", where the simulator gives none/,
    );
  });

  test('a superuser whom a pair maps is an error', async () => {
    await db.run('ALTER ROLE ann SUPERUSER');
    const { drift } = await db.targetWith({ mapping: { users: [{ user: 'ann', login: 'ann' }] } }).verify(state);
    expect(drift).toContainEqual(
      expect.objectContaining({ severity: 'error', message: expect.stringMatching(/^"ann" is a superuser/) }),
    );
  });

  test('a view that shows restricted data is an error, unless it has been reviewed', async () => {
    await db.run('CREATE VIEW shop.mail AS SELECT email, random() FROM shop.orders');
    const withView = (more) =>
      shop(({ bundle }) =>
        bundle.objects.push({
          type: 'VIEW',
          fullName: 'db.shop.mail',
          tags: ['open'],
          columns: [{ name: 'email' }, { name: 'random', tags: ['mask'] }],
          ...more,
        }),
      );
    const reviewed = await withView({
      reads: [{ object: 'db.shop.orders', columns: ['email'] }],
      reviewed: ['filter', 'mask'].map((policy) => ({ policy, source: 'db.shop.orders' })),
    });
    await db.target.apply(reviewed);
    expect(await db.as('ann', 'SELECT count(email)::int FROM shop.mail')).toEqual([[2]]);
    expect(await findings(reviewed)).toEqual([expect.stringMatching(/^warning: .* they change with every query/)]);
    expect(await findings(await withView())).toContain('error: Each of "ann", "bob" can read it, and should not.');
  });

  test('drift that lets a login read more says so, with the login and the object', async () => {
    await db.run(`
      GRANT USAGE ON SCHEMA shop TO dee; GRANT SELECT ON shop.notes TO dee; GRANT DELETE ON shop.notes TO cy;
      CREATE TABLE shop.export (x int); GRANT SELECT ON shop.export TO bob`);
    const { drift } = await db.target.verify(state);
    expect(drift.filter(({ givesMore }) => givesMore).map(({ object, logins }) => `${object} ${logins}`)).toEqual([
      'db.shop.notes dee',
      'db.shop.export bob',
      'db.shop.notes dee',
    ]);
  });

  test('a warning about a grant names the logins that read by it, mapped or not', async () => {
    await db.run('CREATE ROLE team ROLE cy; CREATE ROLE app LOGIN IN ROLE team; GRANT SELECT ON shop.notes TO team');
    const { severity, logins } = (await db.target.verify(state)).drift.find(({ object }) => object === 'db.shop.notes');
    expect([severity, logins.toSorted()]).toEqual(['warning', ['app', 'cy']]);
  });

  test('a locked table is left unchecked, and the rest is checked', async () => {
    await db.run('GRANT USAGE ON SCHEMA shop TO dee; GRANT SELECT ON shop.notes TO dee');
    await db.hold('LOCK shop.orders');
    const { drift, unchecked } = await db.targetWith({ lockSeconds: 0.05 }).verify(state);
    expect(unchecked).toBe(3);
    expect(drift.filter(({ severity }) => severity === 'error')).toMatchObject(
      Array(2).fill({ object: 'db.shop.notes' }),
    );
  });

  test("no row's value is in a finding, even where an error quotes one", async () => {
    await db.run('CREATE POLICY broken ON shop.orders AS RESTRICTIVE USING (email::int > 0)');
    await expect(db.as('cy', 'SELECT id FROM shop.orders')).rejects.toThrow('eve@example.com');
    const found = await findings();
    expect(found).toEqual([expect.stringMatching(/gets error 22P02 from it\.$/)]);
    expect(found.join()).not.toContain('example.com');
  });

  test('a policy that writes when it is read writes nothing', async () => {
    await db.run(`
      CREATE FUNCTION shop.log() RETURNS bool SECURITY DEFINER LANGUAGE sql AS $$ INSERT INTO shop.notes VALUES (9) RETURNING true $$;
      CREATE POLICY logged ON shop.orders AS RESTRICTIVE USING (shop.log())`);
    expect(await findings()).toEqual([expect.stringMatching(/gets error 25006/)]);
    expect(await attempt(db.admin, 'SELECT count(*)::int FROM shop.notes')).toEqual([[2]]);
  });

  test('a login that cannot connect is an error', async () => {
    await db.run('REVOKE CONNECT ON DATABASE postgres FROM PUBLIC; GRANT CONNECT ON DATABASE postgres TO bob, cy');
    const found = await findings().finally(() => db.run('GRANT CONNECT ON DATABASE postgres TO PUBLIC'));
    expect(found).toEqual(['error: These logins lack CONNECT on the database: "ann".']);
  });

  test('a server that is down is a clear error with no password, and a retry works', async () => {
    const server = await newPostgresServer(version);
    const target = db.targetWith({ url: server.url });
    server.stop();
    for (const call of [target.apply, target.verify, target.remove]) {
      const error = await call(state).catch((error) => error);
      expect(error).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('nothing listens') });
      expect(error.message).not.toContain(new URL(server.url).password);
    }
    server.start();
    expect((await target.remove()).steps).toEqual([]);
  });
});
