import { describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { attempt, REFUSED } from '../../../../test/rollout-postgresql';
import { EU_MASKED, faults, IDS, MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';
import { finish } from '../../../engine';
import { LIMITS } from '../../../model/limits';
import { intendedAccess } from '../../../targets/derive';

const NOTES = 'SELECT id FROM shop.notes ORDER BY id';
const [ALL_NOTES, ALL_ORDERS] = [
  [[1], [2]],
  [[1], [2], [3]],
];

const without = (user, edit?) =>
  shop((parts) => {
    parts.bundle.users.find(({ name }) => name === user).enabled = false;
    edit?.(parts);
  });

describe.each(postgresVersions())('a fault in PostgreSQL %i holds up nothing else', (version) => {
  const db = useShop(version);
  const reads = async (login) => [await db.as(login, NOTES), await db.as(login, IDS), await db.as(login, MASKED)];
  const NOTHING = [REFUSED, REFUSED, REFUSED];

  async function expectMended(target, state) {
    expect(faults(await target.apply(state))).toBe('');
    expect((await target.apply(state)).steps).toEqual([]);
    expect((await target.verify(state)).drift.filter(({ severity }) => severity === 'error')).toEqual([]);
  }

  test('a dropped table', async () => {
    await db.target.apply(await shop());
    await db.run('DROP TABLE shop.notes');
    const rollout = await db.target.apply(await without('ann'));
    expect(messages(rollout)).toContain('The database has no table or view "shop"."notes".');
    expect(faults(rollout)).toBe('');
    expect([await db.as('ann', IDS), await db.as('cy', IDS)]).toEqual([REFUSED, ALL_ORDERS]);
  });

  test('a table that has passed to another owner', async () => {
    const target = await db.warden();
    await target.apply(await shop());
    await db.run('ALTER TABLE shop.orders OWNER TO postgres');
    const state = await without('ann', ({ filter }) => (filter.filter = "region = 'US'"));
    expect(faults(await target.apply(state))).toContain('"shop"."orders" belongs to "postgres"');
    const each = (sql) => Promise.all(['ann', 'bob', 'cy'].map((login) => db.as(login, sql)));
    expect(await each(NOTES)).toEqual([REFUSED, ALL_NOTES, ALL_NOTES]);
    expect(await each(IDS)).toEqual([REFUSED, REFUSED, ALL_ORDERS]);
    expect((await target.apply(state)).steps).toEqual([]);
    await db.run('ALTER TABLE shop.orders OWNER TO keeper');
    await expectMended(target, state);
  });

  describe.each([
    ['a long query', 'SELECT FROM tagwarden_shop.orders'],
    ['an exclusive lock', 'LOCK shop.orders'],
    ['a migration', 'ALTER TABLE shop.orders ALTER rep SET NOT NULL, SET (fillfactor = 90)'],
  ])('%s on a table', (_, statement) => {
    /** Returns with the lock released, and no rollout since. */
    async function applyLocked(state) {
      const target = await db.warden({ lockSeconds: 0.2 });
      await target.apply(await shop());
      const release = await db.hold(statement);
      expect(faults(await target.apply(state))).toMatch(/^"shop"."orders" could not be brought up to date.*Try again/);
      await release();
      return target;
    }

    test('and a leaver loses that table too, while the others keep it', async () => {
      const state = await without('ann');
      const target = await applyLocked(state);
      expect(await reads('ann')).toEqual(NOTHING);
      expect(await reads('bob')).toEqual([ALL_NOTES, [[1], [3]], EU_MASKED]);
      await expectMended(target, state);
    });

    test('and it is closed to those whose filter or mask could not be changed', async () => {
      const state = await shop(({ mask, filter }) => {
        filter.filter = 'id = 3';
        filter.subjects = { users: ['ann'] };
        mask.subjects = { users: ['ann', 'bob', 'cy'] };
      });
      const target = await applyLocked(state);
      expect(await reads('ann')).toEqual([ALL_NOTES, REFUSED, REFUSED]);
      for (const from of ['shop', 'tagwarden_shop'])
        expect(await db.as('cy', `SELECT email FROM ${from}.orders`)).toBe(REFUSED);
      await expectMended(target, state);
    });
  });

  test('a leaver is cut off while every table is locked, and stays a managed login', async () => {
    const target = await db.warden();
    await target.apply(await shop());
    await db.run('GRANT USAGE ON SCHEMA shop TO ann; GRANT SELECT ON shop.orders TO ann');
    const release = await db.hold('LOCK shop.orders, shop.notes');
    expect(await target.driver.cutOff(['ann', 'dee', 'nobody'])).toEqual([
      expect.stringMatching(/^REVOKE .* FROM "ann"$/),
    ]);
    await release();
    expect([await reads('ann'), await db.as('cy', NOTES)]).toEqual([[REFUSED, [], REFUSED], ALL_NOTES]);
  });

  test('a locked masking view that another view is built on', async () => {
    await db.target.apply(await shop());
    await db.run(
      'CREATE VIEW shop.report AS SELECT email FROM tagwarden_shop.orders; GRANT SELECT ON shop.report TO cy',
    );
    const release = await db.hold('TABLE shop.report');
    const state = await shop(({ mask }) => (mask.subjects = { everyone: true }));
    await db.targetWith({ lockSeconds: 0.2 }).apply(state);
    await release();
    expect([await db.as('cy', 'TABLE shop.report'), await db.as('cy', NOTES)]).toEqual([[], ALL_NOTES]);
    await expectMended(db.target, state);
  });

  test('a statement that the database refuses', async () => {
    await db.target.apply(await shop());
    await db.run(`
      CREATE FUNCTION shop.refuse() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''frozen''; END';
      CREATE EVENT TRIGGER frozen ON ddl_command_start WHEN TAG IN ('CREATE POLICY') EXECUTE FUNCTION shop.refuse()`);
    const state = await without('cy', ({ filter }) => (filter.filter = 'id = 3'));
    expect(faults(await db.target.apply(state))).toContain('frozen');
    expect([await reads('cy'), await reads('ann')]).toEqual([NOTHING, [ALL_NOTES, REFUSED, [[3, null]]]]);
  });

  test('a table with more distinct decisions than PostgreSQL holds grantees', async () => {
    await db.target.apply(await shop());
    const {
      tables: [notes, orders],
    } = finish(intendedAccess(await without('ann'), { catalog: 'db' }, { at: 0 }));
    const outcomes = Array(LIMITS.postgresGrantees + 1).fill(notes.outcomes[0]);
    expect(faults(await db.target.apply(await shop(), { tables: [{ ...notes, outcomes }, orders] }))).toContain(
      '"shop"."notes" has 2,401 distinct decisions, and PostgreSQL holds grants for at most 2,400 roles',
    );
    expect([await reads('ann'), await db.as('cy', NOTES), await db.as('cy', IDS)]).toEqual([
      NOTHING,
      REFUSED,
      ALL_ORDERS,
    ]);
  });

  test('a login that has been dropped, or that PostgreSQL would read as another', async () => {
    await db.target.apply(await shop());
    await db.run('DROP ROLE cy');
    for (const login of ['cy', 'public', 'none', 'x'.repeat(64)]) {
      const mapping = { catalog: 'db', users: [{ user: 'cy', login }] };
      const rollout = await db.target.driver.apply(finish(intendedAccess(await without('bob'), mapping, { at: 0 })));
      expect(messages(rollout)).toContain(`The database has no login "${login}".`);
    }
    expect([await reads('bob'), await reads('dee'), await db.as('ann', NOTES)]).toEqual([NOTHING, NOTHING, ALL_NOTES]);
  });

  describe.runIf(version >= 16)('with the rules for roles of version 16', () => {
    test('roles that the target does not administer, as after an upgrade, lose their grants', async () => {
      const target = await db.warden();
      await target.apply(await shop());
      await db.run(`
        DELETE FROM pg_auth_members WHERE member = 'warden'::regrole AND admin_option;
        UPDATE pg_auth_members SET grantor = 10 WHERE grantor = 'warden'::regrole;
        DELETE FROM pg_shdepend WHERE classid = 'pg_auth_members'::regclass`);
      const state = await without('ann');
      const [, cure] = /run as a superuser: (.*)/.exec(messages(await target.apply(state)));
      expect([await reads('ann'), await db.as('bob', MASKED)]).toEqual([NOTHING, EU_MASKED]);
      await expectMended(target, state);
      await db.run(cure);
      await target.remove();
      expect(await attempt(db.admin, "SELECT FROM pg_roles WHERE rolname ~ '^tagwarden'")).toEqual([]);
    });

    test('a NOINHERIT login gets its access, and a membership that is not inherited is mended', async () => {
      await db.run('ALTER ROLE ann NOINHERIT');
      const state = await shop();
      await db.target.apply(state);
      expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
      await db.run(`GRANT ${await db.roleOf('ann')} TO ann WITH INHERIT FALSE`);
      expect((await db.target.apply(state)).steps).toEqual([expect.stringMatching(/TO "ann" WITH INHERIT TRUE$/)]);
      expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
    });
  });
});
