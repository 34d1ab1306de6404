import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasPostgres, newPostgresDatabase, query } from '@/test/databases';
import { startRelay } from '@/test/relay';
import { loadBundle } from '../../changes';
import { shown } from '../../model/targets';
import { formatTime } from '../../model/time';
import { ADMINISTRATOR as admin } from '../../store';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { ADVISORY_LOCK } from '../../targets/postgresql';
import {
  deleteMetalake,
  linkTarget,
  noteWritten,
  rollOut,
  Scheduler,
  setAutomatic,
  targetsSeenBy,
  unlinkTarget,
  verifyTarget,
} from '.';

const HOUR = 3_600_000;
const SOON = Date.now() + HOUR;
/** Roles belong to the whole server, which may be one that is used again. */
const [ANN, BOB] = ['ann', 'bob'].map((name) => `${name}_${process.pid}`);

const allow = (name, user, tag, content = {}) => ({
  name,
  policyType: 'system_access_control',
  content: { action: 'SELECT_TABLE', subjects: { users: [user] }, ...content },
  bindings: [{ tag }],
});
const tag = (table, name = 'open') => ({ op: 'tag.assign', object: `db.public.${table}`, tag: name, values: [] });
const untag = (table) => ({ op: 'tag.unassign', object: `db.public.${table}`, tag: 'open' });
const travelTo = (time) => vi.useFakeTimers({ toFake: ['Date'], now: time, shouldAdvanceTime: true });
const eventually = (work) => vi.waitFor(work, { timeout: 60_000 });

describe.skipIf(!hasPostgres)('with a real PostgreSQL', () => {
  /** `store` and `other` stand for two server processes. */
  let databases, store, other;
  let worlds = 0;

  beforeAll(async () => {
    const location = await newPostgresDatabase();
    databases = [await openDatabase(location), await openDatabase(location)];
    [store, other] = databases.map((database) => new Store(database));
    await query(location.url, `CREATE ROLE ${ANN} LOGIN; CREATE ROLE ${BOB} LOGIN`);
  });
  afterEach(async () => {
    vi.useRealTimers();
    for (const { name } of await store.listMetalakes()) await store.deleteMetalake(admin, name);
  });
  afterAll(() => Promise.all(databases.map((database) => database.close())));

  /** Three tables, of which `a` is tagged `open`, and a target `t`. */
  async function world(policies = [allow('ann_reads', ANN, 'open')], def = {}) {
    const [metalake, { url }] = [`m${++worlds}`, await newPostgresDatabase()];
    await query(url, 'CREATE TABLE a (id int); CREATE TABLE b (id int); CREATE TABLE c (id int)');
    const grant = (name, type, fullName, ...allow) => ({ name, grants: [{ type, fullName, allow }] });
    const bundle = {
      version: 1,
      metalake,
      users: [
        ...[ANN, BOB].map((name) => ({ name, roles: ['staff'] })),
        ...['auditor', 'manager', 'partial', 'elsewhere'].map((name) => ({ name, roles: [name] })),
        { name: 'bot', service: true },
      ],
      roles: [
        grant('staff', 'CATALOG', 'db', 'USE_CATALOG', 'USE_SCHEMA'),
        grant('auditor', 'METALAKE', metalake, 'VIEW_ACCESS'),
        grant('manager', 'CATALOG', 'db', 'MANAGE_GRANTS'),
        grant('elsewhere', 'CATALOG', 'hr', 'MANAGE_GRANTS'),
        {
          name: 'partial',
          grants: [
            { type: 'CATALOG', fullName: 'db', allow: ['MANAGE_GRANTS'] },
            { type: 'TABLE', fullName: 'db.public.c', deny: ['MANAGE_GRANTS'] },
          ],
        },
      ],
      tags: [{ name: 'open' }, { name: 'other' }],
      objects: [
        { type: 'CATALOG', fullName: 'hr' },
        ...['a', 'b', 'c'].map((name) => ({
          type: 'TABLE',
          fullName: `db.public.${name}`,
          tags: name === 'a' ? ['open'] : [],
          columns: [{ name: 'id', dataType: 'integer' }],
        })),
      ],
      policies,
    };
    const { metalakeId, state } = await store.createMetalake(
      admin,
      metalake,
      (await loadBundle(JSON.stringify(bundle), 'b.json')).changes,
    );
    const link = (more = {}, actor = admin) =>
      linkTarget(store, actor, metalake, {
        name: 't',
        def: { kind: 'postgresql', catalog: 'db', url, ...def, ...more },
      });
    await link();
    return {
      metalake,
      metalakeId,
      url,
      link,
      as: (name) => ({
        name,
        isAdministrator: false,
        viaToken: true,
        accounts: [{ metalakeId, userId: state.users.byName.get(name).id }],
      }),
      write: (...changes) => store.write(admin, metalake, changes, { route: 'test' }),
      roll: (asked = {}, on = store, actor = admin) => rollOut(on, actor, metalake, { name: 't', ...asked }),
      status: () => targetsSeenBy(store, admin, metalake).one('t'),
      /** The tables on which a SELECT as that login is not refused. */
      async reads(login = ANN) {
        const tables = [];
        for (const table of ['a', 'b', 'c']) {
          await query(url, `SET ROLE ${login}; SELECT id FROM ${table}`).then(
            () => tables.push(table),
            (error) => expect(['42501', '42P01']).toContain(error.code),
          );
        }
        return tables.join('');
      },
    };
  }

  /** A new scheduler each time: it knows only what the database does, as after a restart. */
  const tick = (on = store) => new Scheduler(on).settle();

  test('a rollout gives access, a second runs nothing, and a preview that is out of date is refused', async () => {
    const { roll, reads, status, write } = await world();
    const seen = await roll({ dryRun: true });
    expect(seen.skipped.map(({ user }) => user)).toContain('auditor');
    expect([await reads(), (await status()).standing]).toEqual(['', 'new']);
    expect((await roll({ digest: seen.digest })).steps).toEqual(seen.steps);
    expect([await reads(), await reads(BOB), (await roll()).steps]).toEqual(['a', '', []]);

    await write(tag('b', 'other'));
    expect(await status()).toMatchObject({ standing: 'current', behind: 1, rolledOut: { revision: 1, by: 'admin' } });
    await write(untag('a'));
    await tick();
    expect(await status()).toMatchObject({ standing: 'pending', behind: 2 });
    await expect(roll({ digest: seen.digest })).rejects.toMatchObject({ kind: 'stale' });
    expect(await reads()).toBe('a');
    await roll();
    expect(await reads()).toBe('');
  });

  test('with the switch on, every revision goes out, and removing turns it off', async () => {
    const { metalake, roll, reads, status, write } = await world();
    await setAutomatic(store, admin, metalake, 't', true);
    const scheduler = new Scheduler(other);
    void scheduler.start();
    await eventually(async () => expect(await reads()).toBe('a'));
    await write(tag('b'));
    await eventually(async () => expect(await reads()).toBe('ab'));
    await write(tag('c', 'other'));
    await eventually(async () => expect(await status()).toMatchObject({ behind: 0, rolledOut: { cause: 'revision' } }));
    scheduler.stop();

    await roll({ remove: true });
    await tick();
    expect([await reads(), await status()]).toMatchObject(['', { standing: 'new', automatic: false }]);
  });

  test('a policy starts and runs out by itself, with no write, also if no server ran at that moment', async () => {
    const dates = { validFrom: formatTime(SOON), validUntil: formatTime(SOON + HOUR) };
    const { metalake, roll, reads, status } = await world([allow('for_an_hour', ANN, 'open', dates)]);
    await roll();
    const scheduler = new Scheduler(store);
    await scheduler.settle();
    expect([await reads(), (await status()).nextChange]).toEqual(['', SOON]);
    travelTo(SOON);
    await scheduler.settle();
    expect(await reads()).toBe('a');

    travelTo(SOON + 5 * HOUR);
    expect(await targetsSeenBy(store, admin, metalake).troubled()).toMatchObject([{ standing: 'overdue' }]);
    await Promise.all([tick(), tick(other)]);
    expect([await reads(), await status()]).toMatchObject([
      '',
      { standing: 'current', rolledOut: { revision: 1, cause: 'time' } },
    ]);
  });

  test('an expiry goes out without the changes and the settings that wait', async () => {
    const ending = allow('ending', ANN, 'open', { validUntil: formatTime(SOON) });
    const { roll, reads, status, write, link } = await world([ending, allow('bob_reads', BOB, 'open')]);
    await roll();
    await write(tag('b'), untag('a'));
    await link({ users: [{ user: BOB }] });
    travelTo(SOON);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['', 'a']);
    expect(await status()).toMatchObject({ standing: 'pending', rolledOut: { revision: 1, cause: 'time' } });
  });

  test('a start gives nothing that a waiting change has taken back, and an end that was added later counts', async () => {
    const starting = allow('starting', BOB, 'open', { validFrom: formatTime(SOON) });
    const { roll, reads, write } = await world([starting, allow('ann_reads', ANN, 'open')]);
    await roll();
    const { content } = allow('', ANN, 'open', { validUntil: formatTime(SOON + HOUR) });
    await write(
      { op: 'policy.delete', name: 'starting' },
      { op: 'policy.update', name: 'ann_reads', value: { content } },
    );
    travelTo(SOON);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['a', '']);
    travelTo(SOON + HOUR);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['', '']);
  });

  test('a table that has gone fails a rollout, which is retried later and later, and holds up no expiry', async () => {
    const ending = allow('ending', BOB, 'open', { validUntil: formatTime(SOON) });
    const { url, reads, status, write } = await world([ending, allow('ann_reads', ANN, 'open')], { automatic: true });
    await write(tag('c'));
    await tick();
    await query(url, 'DROP TABLE c');
    await write(tag('b'));
    const waits = [];
    for (let attempts = 1; attempts <= 3; attempts++) {
      await tick();
      const { failure } = await status();
      expect(failure).toMatchObject({ attempts, message: expect.stringContaining('no table or view "public"."c"') });
      waits.push(failure.retryAt - failure.at);
      vi.useFakeTimers({ toFake: ['Date'], now: failure.retryAt - 1 });
      vi.setSystemTime(failure.retryAt - 1);
      await tick();
      expect((await status()).failure.attempts).toBe(attempts);
      vi.setSystemTime(failure.retryAt);
    }
    expect([waits, await reads(), await reads(BOB)]).toEqual([[2000, 4000, 8000], 'a', 'a']);

    vi.setSystemTime(SOON);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['a', '']);
    await query(url, 'CREATE TABLE c (id int)');
    await tick();
    expect([await reads(), (await status()).failure]).toEqual(['abc', undefined]);
  });

  test('an engine that is down is a clear failure, which a rollout that was asked for leaves to its asker', async () => {
    const { metalake, url, link, roll, reads, status } = await world();
    const misplaced = { name: url, def: { kind: 'postgresql', catalog: 'db', url } };
    await expect(linkTarget(store, admin, metalake, misplaced)).rejects.toThrow('A URL cannot be the name');
    await link({ url: Object.assign(new URL(url), { password: 'not-the-password' }).href });
    await expect(roll()).rejects.toThrow('Cannot connect to postgresql://');
    const { failure } = await status();
    expect([failure.retryAt, failure.message.includes('not-the-password')]).toEqual([undefined, false]);
    await link();
    await tick();
    expect(await reads()).toBe('');
    await roll();
    expect([await reads(), (await status()).failure]).toEqual(['a', undefined]);
  });

  test('two processes take turns, and the one that waited rolls out what is newest by then', async () => {
    const { metalakeId, roll, reads, status, write } = await world();
    let waiting;
    await store.targets.exclusively(metalakeId, 't', async () => {
      waiting = roll({}, other);
      await eventually(async () => {
        const locks = await databases[0].use(
          (prisma) =>
            prisma.$queryRaw`SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`,
        );
        expect(locks).toHaveLength(1);
      });
      await write(untag('a'), tag('b'));
      expect(await reads()).toBe('');
    });
    expect((await waiting).revision).toBe(2);
    await write(tag('c'));
    const counts = (await Promise.all([roll(), roll({}, other), roll(), roll({}, other)])).map(
      ({ steps }) => steps.length,
    );
    expect(counts.filter((count) => count > 0)).toHaveLength(1);
    expect([await reads(), (await status()).rolledOut.revision]).toEqual(['bc', 3]);
  });

  test('a rollout whose process loses its turn changes nothing, and the next process takes it up', async () => {
    const { url, roll, reads, status, write } = await world();
    await roll();
    await write(untag('a'), tag('b'));
    const blocker = new pg.Client(url);
    await blocker.connect();
    await blocker.query(`SELECT pg_advisory_lock(${ADVISORY_LOCK})`);
    const cut = roll().catch((error) => error);
    await eventually(async () => {
      const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      expect((await query(url, waiting)).rowCount).toBe(1);
    });
    await databases[1].use(
      (prisma) => prisma.$queryRaw`SELECT pg_terminate_backend(pid) FROM pg_locks
        WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
    );
    expect(await cut).toMatchObject({ kind: 'unavailable' });
    await blocker.end();
    expect(await reads()).toBe('a');

    await write(tag('c'));
    await tick(other);
    expect([await reads(), (await status()).rolledOut.revision]).toEqual(['b', 2]);
  });

  test('a rollout that commits unheard is run again, so that its access still runs out', async () => {
    const { url, link, roll, reads, status } = await world([
      allow('ending', ANN, 'open', { validUntil: formatTime(SOON) }),
    ]);
    const relay = await startRelay(url);
    onTestFinished(relay.close);
    await link({ url: relay.url });
    relay.loseAnswerTo('COMMIT\0');
    await expect(roll()).rejects.toThrow('may have taken effect');
    expect(await reads()).toBe('a');
    travelTo(SOON);
    await tick();
    expect([await reads(), (await status()).standing]).toEqual(['', 'current']);
  });

  test('a pair follows its user through a rename, and a new user of the old name inherits nothing', async () => {
    const { roll, reads, write, status } = await world(undefined, {
      users: [{ user: ANN, login: BOB }, { user: BOB }],
    });
    await write({ op: 'user.update', name: ANN, value: { name: 'anna' } }, { op: 'user.create', value: { name: ANN } });
    await roll();
    expect([await reads(), await reads(BOB)]).toEqual(['', 'a']);
    expect((await status()).users).toEqual([{ user: 'anna', login: BOB }, { user: BOB }]);
  });

  test('renaming the metalake leaves what was rolled out ours', async () => {
    const { roll, write } = await world();
    await roll();
    await write({ op: 'metalake.update', value: { name: 'renamed' } });
    expect((await rollOut(store, admin, 'renamed', { name: 't' })).steps).toEqual([]);
  });

  test('a verification is kept, with its drift', async () => {
    const { metalake, url, roll, status } = await world();
    await roll();
    expect(await verifyTarget(store, admin, metalake, 't')).toMatchObject({ errors: 0 });
    await query(url, `GRANT SELECT ON c TO ${BOB}`);
    const { drift, errors } = await verifyTarget(store, admin, metalake, 't');
    expect(drift[0]).toMatchObject({ severity: 'error', object: 'db.public.c' });
    expect((await status()).verified).toMatchObject({ errors, revision: 1, by: 'admin' });
    expect(await targetsSeenBy(other, admin, metalake).drift('t')).toEqual(drift.map(shown));
  });

  test('changes that wait for a watch that has died are a failure, until someone rolls out', async () => {
    const { metalake, status, write } = await world(undefined, { kind: 'trino', url: 'http://127.0.0.1:8080' });
    const troubles = async () =>
      (await targetsSeenBy(store, admin, metalake).troubled()).map(({ failure }) => failure.message);
    const written = async (revision, watching) => {
      const { digest } = await status();
      await noteWritten(store, admin, metalake, { name: 't', revision, at: Date.now(), digest, rules: 1, watching });
    };
    await written(1, true);
    await write(untag('a'));
    expect(await troubles()).toEqual([]);
    travelTo(SOON);
    expect(await troubles()).toEqual([expect.stringContaining('Trino still gives the old access')]);
    await written(2, false);
    await write(tag('b'));
    expect(await troubles()).toEqual([]);
  });

  test('who may see, verify, roll out, remove and change a target', async () => {
    const { metalake, as, roll, link, write } = await world(undefined, { operators: ['bot'] });
    await write({ op: 'metalake.update', value: { owners: [{ user: 'admin' }, { user: BOB }] } });
    const live = await store.current(metalake);
    const sides = [live.state, (await store.preview(admin, metalake, [tag('b')])).after].map((state) => ({
      state,
      at: 0,
    }));
    async function may(name) {
      const [actor, seen] = [as(name), targetsSeenBy(store, as(name), metalake)];
      const deeds = {
        list: async () => (await seen.list()).length > 0,
        plan: async () => (await seen.touched(...sides)).length > 0,
        get: () => seen.one('t'),
        preview: () => seen.pending('t', {}),
        drift: () => seen.drift('t'),
        verify: () => verifyTarget(store, actor, metalake, 't'),
        roll: () => roll({}, store, actor),
        remove: () => roll({ remove: true }, store, actor),
        link: () => link({}, actor),
        flip: async () => setAutomatic(store, actor, metalake, 't', true),
        unlink: async () => unlinkTarget(store, actor, metalake, { name: 't', force: true }),
      };
      const done = [];
      for (const [deed, work] of Object.entries(deeds)) {
        const refused = (error) => (expect(['forbidden', 'missing']).toContain(error.kind), false);
        if ((await work().catch(refused)) !== false) done.push(deed);
      }
      return done.join(' ');
    }
    const SEES = 'list plan get preview drift verify';
    for (const name of [ANN, 'elsewhere', 'partial']) expect(await may(name), name).toBe('');
    expect(await may('auditor')).toBe(SEES);
    for (const name of ['manager', 'bot', BOB]) expect(await may(name), name).toBe(`${SEES} roll`);
  });

  test("a metalake whose access is in an engine is deleted only by force, which the server's log keeps", async () => {
    const { metalake, metalakeId, as, roll, reads } = await world();
    await roll();
    await expect(deleteMetalake(store, as(ANN), metalake)).rejects.toMatchObject({ kind: 'forbidden' });
    await expect(deleteMetalake(store, admin, metalake)).rejects.toThrow('These targets are rolled out: "t"');
    for (const dryRun of [true, false])
      expect(await deleteMetalake(store, admin, metalake, { force: true, dryRun })).toEqual(['t']);
    const { events } = await store.securityLog.page(metalakeId, true, { search: metalake, skip: 0, take: 10 });
    expect(events).toMatchObject([
      { isServerWide: true, detail: expect.stringContaining('access left in the engine') },
    ]);
    expect([await reads(), await store.listMetalakes()]).toEqual(['a', []]);
  });

  test('a target that is rolled out is not moved or unlinked by a slip, and the security log has it all', async () => {
    const { metalake, metalakeId, url, link, roll, reads } = await world();
    await roll();
    await expect(link({ url: Object.assign(new URL(url), { pathname: 'another' }).href })).rejects.toThrow(
      'Remove its access',
    );
    await expect(unlinkTarget(store, admin, metalake, { name: 't' })).rejects.toThrow('is rolled out');
    await unlinkTarget(store, admin, metalake, { name: 't', force: true });
    expect(await reads()).toBe('a');
    const { events } = await store.securityLog.page(metalakeId, false, { skip: 0, take: 10 });
    expect(events.map(({ kind }) => kind)).toEqual(['TARGET_UNLINKED', 'ROLLED_OUT', 'TARGET_LINKED']);
    expect(JSON.stringify(events)).not.toContain(new URL(url).password || 'no password');
  });
});
