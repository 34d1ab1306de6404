import { beforeAll, describe, expect, test } from 'vitest';
import { hasLocalPostgres, newPostgresServer, query } from '../../../test/databases';
import { placesOf, readable, restriction, seenBy, tagsOn, thingIn } from '../../../test/importing';
import { importer } from '../../../test/live-import';
import { stateOf } from '../../../test/load';
import { apply } from '../../changes';
import { exportBundle } from '../../model/export';

const X = 'db.s.x';
const RESTRICTED = 'id > 1, email';
const assign = (object, tag) => ({ op: 'tag.assign', object, tag, values: [] });
const grant = (type, fullName, ...privileges) => ({
  op: 'grant.add',
  role: 'local',
  type,
  fullName,
  effect: 'ALLOW',
  privileges,
});

describe.skipIf(!hasLocalPostgres)('a real PostgreSQL that changes between imports', () => {
  let url;
  beforeAll(async () => {
    ({ url } = await newPostgresServer());
  });

  /** The table has a masked column, a filter that is scoped to it, and a grant for bob. */
  async function warehouse(more = '') {
    await query(
      url,
      `DROP SCHEMA IF EXISTS s, "S", s2, other CASCADE; CREATE SCHEMA s; CREATE SCHEMA other;
       CREATE TABLE s.x (id int, email text, note text); ${more}`,
    );
    const scope = { catalog: 'db', schema: 's', table: 'x' };
    const start = await readable({
      users: [{ name: 'bob', roles: ['local'] }],
      roles: [{ name: 'local', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG'] }] }],
      policies: [restriction('m', 'HASH', 'pii'), restriction('f', 'id > 1', 'system_all', { scope })],
    });
    const metalake = await importer({ url }, { catalog: 'db' }, start);
    await metalake.import();
    const edit = (...changes) => (metalake.state = apply(metalake.state, changes));
    edit(
      assign(`${X}.email`, 'pii'),
      assign(X, 'open'),
      grant('SCHEMA', 'db.s', 'USE_SCHEMA'),
      grant('TABLE', X, 'SELECT_TABLE'),
    );
    return Object.assign(metalake, {
      edit,
      seen: (object, user = 'ann') => seenBy(metalake.state, user, object),
      /** The same source again must change nothing. */
      async after(sql, options?) {
        await query(url, sql);
        const result = await metalake.import(options);
        expect((await metalake.import(options)).changes).toEqual([]);
        return result;
      },
    });
  }

  describe.each([{}, { dropMissing: true, dropped: [] }])('with %o', (options) => {
    test('a table and its column are followed, with tags, grants and scopes', async () => {
      const db = await warehouse();
      const result = await db.after('ALTER TABLE s.x RENAME email TO mail; ALTER TABLE s.x RENAME TO y', options);
      expect([db.seen('db.s.y', 'bob'), tagsOn(db.state, 'db.s.y'), result.gone]).toEqual([
        'id > 1, mail',
        ['open'],
        [],
      ]);
      expect([placesOf(result, 'renamed'), placesOf(result, 'taken-over')]).toEqual([['db.s.y', 'db.s.y.mail'], []]);
    });

    test("after dbt's rebuild the table keeps what it had, and its backup is restricted too", async () => {
      for (const isSeenMidway of [false, true]) {
        const db = await warehouse();
        await query(url, 'CREATE TABLE s.x__dbt_tmp (note text, id int, email text)');
        if (isSeenMidway) await db.import(options);
        await db.after('ALTER TABLE s.x RENAME TO x__dbt_backup; ALTER TABLE s.x__dbt_tmp RENAME TO x', options);
        const backup = 'db.s.x__dbt_backup';
        expect([db.seen(X, 'bob'), tagsOn(db.state, X)]).toEqual([RESTRICTED, ['open']]);
        expect([db.seen(backup), db.seen(backup, 'bob'), tagsOn(db.state, backup)]).toEqual([
          RESTRICTED,
          'NO_ALLOW',
          [],
        ]);
        await db.after('DROP TABLE s.x__dbt_backup; ALTER TABLE s.x RENAME email TO mail', options);
        expect(db.seen(X, 'bob')).toBe('id > 1, mail');
      }
    });

    test('a table that leaves its schema stays under its tags and scopes', async () => {
      const db = await warehouse();
      const local = restriction('local', 'HASH', 'level', { scope: { catalog: 'db', schema: 's' } });
      const zoned = restriction('zoned', 'DENY', 'zone', { subjects: { users: ['bob'] } });
      db.edit(
        ...[local, zoned].map((value) => ({ op: 'policy.create', value })),
        assign(`${X}.note`, 'level'),
        assign('db.s', 'zone'),
      );
      db.edit(grant('CATALOG', 'db', 'USE_SCHEMA'));
      await db.after('CREATE SCHEMA s2; ALTER TABLE s.x SET SCHEMA s2', options);
      expect([db.seen('db.s2.x'), db.seen('db.s2.x', 'bob')]).toEqual([`${RESTRICTED}, note`, 'DENIED']);
    });

    test('a renamed schema keeps all that it had', async () => {
      const db = await warehouse('CREATE VIEW other.v AS SELECT email FROM s.x');
      const local = restriction('local', 'HASH', 'level', { scope: { catalog: 'db', schema: 's' } });
      db.edit({ op: 'policy.create', value: local }, assign('db.s', 'level'));
      const result = await db.after('ALTER SCHEMA s RENAME TO s2; ALTER TABLE s2.x RENAME note TO memo', options);
      expect([db.seen('db.s2.x', 'bob'), db.seen('db.other.v')]).toEqual([
        `${RESTRICTED}, id, memo`,
        'RESTRICTED_SOURCE',
      ]);
      expect([thingIn(db.state, 'db.s'), result.gone, db.state.policies.byId.size]).toEqual([undefined, [], 3]);
    });
  });

  test('in a swap each is followed, and what takes a restricted name is restricted too', async () => {
    const db = await warehouse('CREATE TABLE s.y (id int, email text)');
    const swap = (what, a, b) =>
      [
        [a, 'tmp'],
        [b, a],
        ['tmp', b],
      ]
        .map((pair) => what(...pair))
        .join(';');
    await db.after(swap((from, to) => `ALTER TABLE s.${from} RENAME TO ${to}`, 'x', 'y'));
    expect([db.seen('db.s.y', 'bob'), db.seen(X, 'bob'), db.seen(X)]).toEqual([RESTRICTED, 'NO_ALLOW', RESTRICTED]);
    const result = await db.after(swap((from, to) => `ALTER TABLE s.y RENAME ${from} TO ${to}`, 'email', 'note'));
    expect([db.seen('db.s.y'), placesOf(result, 'taken-over')]).toEqual([`${RESTRICTED}, note`, ['db.s.y.email']]);
  });

  test('a rename onto the name of something that went loses the restrictions of neither', async () => {
    const db = await warehouse('CREATE TABLE s.y (id int, email text, note text)');
    db.edit(assign('db.s.y.note', 'pii'));
    await db.after('DROP TABLE s.y; ALTER TABLE s.x RENAME TO y');
    expect(db.seen('db.s.y')).toBe(`${RESTRICTED}, note`);
  });

  test('a new column is not taken for one that the ids show to be another', async () => {
    const db = await warehouse();
    await db.after('ALTER TABLE s.x DROP email, ADD city text');
    expect(tagsOn(db.state, `${X}.city`)).toEqual([]);
  });

  test.each([
    ['has none', () => undefined],
    ['has those of another cluster', (id) => id.replace(/^\d+\//, '1/')],
  ])('a catalog that %s is not matched by ids, and guesses', async (_, respell) => {
    const db = await warehouse();
    const bundle = JSON.stringify(exportBundle(db.state), (key, value) =>
      key === 'engineId' ? respell(value) : value,
    );
    db.state = await stateOf(JSON.parse(bundle));
    const result = await db.after('ALTER TABLE s.x RENAME email TO mail');
    expect([placesOf(result, 'renamed'), tagsOn(db.state, `${X}.mail`)]).toEqual([[], ['pii']]);
  });

  test('views read what they run with their owner’s rights, and a review lasts until the view changes', async () => {
    const db =
      await warehouse(`CREATE VIEW s.v AS SELECT email FROM s.x; CREATE MATERIALIZED VIEW s.m AS SELECT id FROM s.x;
      CREATE VIEW s.own WITH (security_invoker) AS SELECT email FROM s.x`);
    expect(['v', 'm', 'own'].map((name) => thingIn(db.state, `db.s.${name}`).reads)).toEqual([
      [{ object: X, columns: ['email'] }],
      [{ object: X, columns: ['id'] }],
      undefined,
    ]);
    db.edit({
      op: 'object.update',
      name: 'db.s.v',
      value: { reviewed: ['m', 'f'].map((policy) => ({ policy, source: X })) },
    });
    await db.after('ALTER TABLE s.x RENAME email TO mail; ALTER TABLE s.x RENAME TO y');
    expect(db.seen('db.s.v')).toBe('all');
    await db.after('CREATE OR REPLACE VIEW s.v AS SELECT lower(mail) AS email FROM s.y');
    expect(db.seen('db.s.v')).toBe('RESTRICTED_SOURCE');
    await db.after("CREATE OR REPLACE VIEW s.v AS SELECT 'none' AS email");
    expect(db.seen('db.s.v')).toBe('all');
  });

  test('a table that becomes a view is refused as one, and stays so as a table again', async () => {
    const db = await warehouse('CREATE TABLE s.copy (email text)');
    await db.after('DROP TABLE s.copy; CREATE VIEW s.copy AS SELECT email FROM s.x');
    expect(db.seen('db.s.copy')).toBe('RESTRICTED_SOURCE');
    const result = await db.after('DROP VIEW s.copy; CREATE TABLE s.copy AS SELECT email FROM s.x');
    expect([db.seen('db.s.copy'), placesOf(result, 'kept')]).toEqual(['RESTRICTED_SOURCE', ['db.s.copy']]);
  });

  test('a child by inheritance is left out, is read through its parent, and is restricted if it was here before', async () => {
    const db =
      await warehouse(`CREATE TABLE s.child (more int) INHERITS (s.x); CREATE TABLE s.grandchild () INHERITS (s.child);
      CREATE VIEW s.v AS SELECT email FROM s.grandchild; CREATE TABLE s.early (id int, email text, note text)`);
    expect([thingIn(db.state, 'db.s.child'), thingIn(db.state, 'db.s.v').reads]).toEqual([
      undefined,
      [{ object: X, columns: ['email'] }],
    ]);
    const { gone } = await db.after('ALTER TABLE s.early INHERIT s.x');
    expect([gone, db.seen('db.s.early')]).toEqual([[{ fullName: 'db.s.early', type: 'TABLE' }], RESTRICTED]);
  });

  test('a detached partition takes over from its parent, though no import saw it, and a new one changes nothing', async () => {
    const db = await warehouse(`CREATE TABLE s.p (day int, phone text) PARTITION BY LIST (day);
      CREATE TABLE s.p1 PARTITION OF s.p FOR VALUES IN (1)`);
    db.edit(assign('db.s.p.phone', 'pii'));
    expect((await db.after('CREATE TABLE s.p2 PARTITION OF s.p FOR VALUES IN (2)')).changes).toEqual([]);
    await db.after(`CREATE TABLE other.p3 PARTITION OF s.p FOR VALUES IN (3); CREATE TABLE s.unlike (day int, n int);
      ALTER TABLE s.p DETACH PARTITION s.p1; ALTER TABLE s.p DETACH PARTITION other.p3; ALTER TABLE s.p ADD more int`);
    expect(['s.p1', 'other.p3', 's.unlike'].map((name) => db.seen(`db.${name}`))).toEqual(['phone', 'phone', 'all']);
    db.edit({ op: 'tag.unassign', object: 'db.s.p1.phone', tag: 'pii' });
    expect((await db.import()).changes).toEqual([]);
  });

  test.each([
    [
      'that an import saw',
      'CREATE TABLE s.child (more int) INHERITS (s.x)',
      'ALTER TABLE s.child NO INHERIT s.x; ANALYZE s.x',
    ],
    ['that none saw', '', 'CREATE TABLE s.child () INHERITS (s.x); ALTER TABLE s.child NO INHERIT s.x'],
  ])('a last child %s takes over from the table that it no longer inherits from', async (_, before, sql) => {
    const db = await warehouse(before);
    await db.after(sql);
    expect(db.seen('db.s.child')).toBe(RESTRICTED);
  });

  test.each([
    ['a rebuild', 'DROP SCHEMA s CASCADE; CREATE SCHEMA "S"; CREATE TABLE "S"."X" (id int, "EMAIL" text, note text)'],
    [
      'a rename',
      'ALTER TABLE s.x RENAME email TO "EMAIL"; ALTER TABLE s.x RENAME TO "X"; ALTER SCHEMA s RENAME TO "S"',
    ],
  ])('names take the letter case that %s gives them, and keep all that they had', async (_, sql) => {
    const db = await warehouse();
    const result = await db.after(sql);
    expect([db.seen('db.S.X', 'bob'), placesOf(result, 'renamed'), result.gone]).toEqual([
      'id > 1, EMAIL',
      ['db.S', 'db.S.X', 'db.S.X.EMAIL'],
      [],
    ]);
  });

  test('a column that two become in another letter case has the restrictions of both', async () => {
    const db = await warehouse('CREATE TABLE s.y (phone text, "Phone" text)');
    db.edit(assign('db.s.y.Phone', 'pii'));
    await db.after('ALTER TABLE s.y DROP phone; ALTER TABLE s.y RENAME "Phone" TO "PHONE"');
    expect(tagsOn(db.state, 'db.s.y.PHONE')).toEqual(['pii']);
  });
});
