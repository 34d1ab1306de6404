import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasPostgres, query } from '@/test/databases';
import {
  allow,
  ANN,
  BOB,
  eventually,
  HOUR,
  other,
  SOON,
  store,
  tag,
  tick,
  travelTo,
  untag,
  useStores,
  world,
} from '@/test/target-world';
import { contextOf } from '@/test/views';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { formatTime } from '../../model/time';
import { reviewRows } from '../../reports/access/rows';
import { visibleDiscrepancies } from './visible-discrepancies';
import { Scheduler, verifyTarget } from '.';
import { allDiscrepancies } from './discrepancies';
import { troubledTargets } from './summary';

const BOTH = [allow('ann_reads', ANN, 'open'), allow('bob_reads', BOB, 'open')];
const enable = (name, enabled) => ({ op: 'user.update', name, value: { enabled } });
const restriction = (name, policyType, content, tag) => ({
  op: 'policy.create',
  value: { name, policyType, content: { subjects: { users: [ANN] }, ...content }, bindings: [{ tag }] },
});
const rowsOf = async (url, login, sql) => (await query(url, `SET ROLE ${login}; ${sql}`))[1].rows;
const look = (on = store) => tick(on, { check: true });

/** Makes the database refuse connections, as if it were down. Gives the way back. */
async function close(url) {
  const [server, name] = [Object.assign(new URL(url), { pathname: 'postgres' }).href, new URL(url).pathname.slice(1)];
  const allowing = (is) => query(server, `ALTER DATABASE ${name} ALLOW_CONNECTIONS ${is}`);
  await allowing(false);
  return () => allowing(true);
}

describe.skipIf(!hasPostgres)('with the switch off', () => {
  useStores();

  test.each([
    ['a disabled user', enable(ANN, false)],
    ['a deleted user', { op: 'user.delete', name: ANN }],
    ['a lost role', { op: 'role.take', role: 'staff', kind: 'user', name: ANN }],
    ['a new deny', restriction('no', 'system_access_control', { action: 'SELECT_TABLE', effect: 'DENY' }, 'open')],
    ['a new mask', restriction('no', 'system_column_mask', { mask: 'NULLIFY' }, 'open')],
  ])('%s loses access by itself, and the gain that came first waits', async (_, change) => {
    const { roll, reads, status, write } = await world(BOTH);
    await roll();
    await write(tag('b'));
    await write(change);
    await Promise.all([tick(), tick(other)]);
    expect([await reads(), await reads(BOB)]).toEqual(['', 'a']);
    expect(await status()).toMatchObject({ standing: 'pending', revoking: false, rolledOut: { cause: 'revocation' } });
  });

  test('a running server takes away a dropped table, and the login of a user who is no longer mapped', async () => {
    const { roll, reads, status, write, link } = await world(BOTH);
    await write(tag('b'));
    await roll();
    const scheduler = new Scheduler(other);
    void scheduler.start();
    onTestFinished(() => scheduler.stop());
    await write({ op: 'object.delete', name: 'db.public.b' });
    await eventually(async () => expect(await reads()).toBe('a'));
    await link({ users: [{ user: BOB }] });
    await eventually(async () => expect(await reads(BOB)).toBe(''));
    await eventually(async () => expect(await status()).toMatchObject({ standing: 'current', behind: 0 }));
  });

  test('a target on which processes ran out of memory says so, waits longer each time, and then goes on', async () => {
    const { roll, reads, status, write, metalakeId } = await world();
    await roll();
    await write(untag('a'));
    const [{ id }] = await store.targets.list(metalakeId);
    const worked = [];
    const scheduler = new Scheduler(other, (ids) => worked.push(...ids));
    await scheduler.pause(new Map([[id, 6]]), new Refusal('unavailable', 'Out of memory.'));
    travelTo(Date.now() + 2 ** 4 * LIMITS.firstRetrySeconds * 1000);
    await scheduler.settle();
    expect([await reads(), worked.includes(id), (await status()).failure.message]).toEqual([
      'a',
      false,
      'Out of memory.',
    ]);
    travelTo(Date.now() + 2 ** 4 * LIMITS.firstRetrySeconds * 1000);
    await scheduler.settle();
    expect([await reads(), worked.includes(id), (await status()).failure]).toEqual(['', true, undefined]);
  });

  test('what is revoked and given again waits, through later revocations, checks and other servers', async () => {
    const { url, roll, reads, write } = await world(BOTH);
    await roll();
    await write(enable(ANN, false));
    await tick();
    await write(enable(ANN, true));
    await tick(other);
    await write(enable(BOB, false));
    await query(url, 'CREATE TABLE d (id int)');
    await look();
    expect([await reads(), await reads(BOB)]).toEqual(['', '']);
    await roll();
    expect(await reads()).toBe('a');
  });

  test('a changed filter shows the rows that both show, until someone rolls out', async () => {
    const { url, roll, write } = await world();
    await query(url, 'INSERT INTO a SELECT generate_series(1, 5)');
    const ids = async () => (await rowsOf(url, ANN, 'SELECT id FROM a ORDER BY 1')).map(({ id }) => id);
    await roll();
    const first = restriction('rows', 'system_row_filter', { filter: 'id < 4' }, 'open');
    await write(first);
    await tick();
    expect(await ids()).toEqual([1, 2, 3]);
    await write({
      op: 'policy.update',
      name: 'rows',
      value: { content: { ...first.value.content, filter: 'id > 1' } },
    });
    await tick();
    expect(await ids()).toEqual([2, 3]);
    await roll();
    expect(await ids()).toEqual([2, 3, 4, 5]);
  });

  test('a date of the rolled-out revision gives access although other changes wait', async () => {
    const { roll, reads, write } = await world([BOTH[0], allow('later', BOB, 'open', { validFrom: formatTime(SOON) })]);
    await roll();
    await write(tag('b'), enable(ANN, false));
    await tick();
    travelTo(SOON);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['', 'a']);
  });

  test('a failure is retried later and later, and a new revocation does not wait for that', async () => {
    const { requester, url, roll, reads, status, write } = await world(BOTH);
    await roll();
    const reopen = await close(url);
    await write(enable(ANN, false));
    const waits = [];
    for (let attempts = 1; attempts <= 3; attempts++) {
      await tick();
      const { failure } = await status();
      expect(failure.attempts).toBe(attempts);
      waits.push(failure.retryAt - failure.at);
      vi.useFakeTimers({ toFake: ['Date'] });
      vi.setSystemTime(failure.retryAt - 1);
      await tick();
      expect((await status()).failure.attempts).toBe(attempts);
      if (attempts < 3) vi.setSystemTime(failure.retryAt);
    }
    expect(waits).toEqual([2000, 4000, 8000]);
    expect(await troubledTargets(await requester())).toMatchObject([{ revoking: true }]);
    await reopen();
    await write(enable(BOB, false));
    await tick();
    expect([await reads(), await reads(BOB), (await status()).failure]).toEqual(['', '', undefined]);
  });

  test('a locked table holds up no revocation, shows as a failure, and is tried again', async () => {
    const { url, roll, reads, status, write } = await world(BOTH);
    await roll();
    const holder = new pg.Client(url);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('BEGIN; SELECT FROM a');
    await write(enable(BOB, false), restriction('rows', 'system_row_filter', { filter: 'id < 4' }, 'open'));
    await tick();
    expect([await reads(BOB), await status()]).toMatchObject([
      '',
      { standing: 'unknown', failure: { message: expect.stringContaining('db.public.a') } },
    ]);
    await holder.query('ROLLBACK');
    travelTo((await status()).failure.retryAt);
    await tick();
    expect([await reads(), (await status()).standing]).toEqual(['a', 'current']);
  });

  test('a rebuilt table and a new login get what the last rollout gave, less what was revoked since', async () => {
    const CY = `cy_${process.pid}`;
    const { url, roll, reads, status, write } = await world(BOTH);
    await write(
      { op: 'user.create', value: { name: CY, roles: ['staff'] } },
      { op: 'policy.create', value: allow('cy', CY, 'open') },
    );
    await roll();
    await write(enable(BOB, false), tag('b'));
    await query(url, 'DROP TABLE a');
    await look();
    await query(url, `CREATE TABLE a (id int); CREATE ROLE ${CY} LOGIN`);
    await look(other);
    expect([await reads(), await reads(BOB), await reads(CY)]).toEqual(['a', '', 'a']);
    expect(await status()).toMatchObject({ standing: 'pending', rolledOut: { cause: 'restore' } });
    expect((await status()).failure).toBeUndefined();
  });

  test('a view is withdrawn when it comes to read restricted data, and when what it reads becomes restricted', async () => {
    const viewing = allow('views', ANN, 'open', { action: 'SELECT_VIEW' });
    const { url, roll, write, requester } = await world([viewing]);
    const view = (name) => ({
      op: 'object.create',
      value: { type: 'VIEW', fullName: `db.public.${name}`, tags: ['open'] },
    });
    const viewsRead = async () => {
      const tries = ['v', 'w'].map((name) =>
        rowsOf(url, ANN, `SELECT id FROM ${name}`).then(
          () => name,
          () => '',
        ),
      );
      return (await Promise.all(tries)).join('');
    };
    await query(url, 'CREATE VIEW v AS SELECT id FROM b; CREATE VIEW w AS SELECT id FROM b');
    await write(
      view('v'),
      view('w'),
      tag('c', 'other'),
      restriction('mask', 'system_column_mask', { mask: 'NULLIFY' }, 'other'),
    );
    await roll();
    expect(await viewsRead()).toBe('vw');
    await query(url, 'CREATE OR REPLACE VIEW v AS SELECT id FROM c');
    await look();
    expect(await viewsRead()).toBe('w');
    expect((await roll({ dryRun: true })).reports).toContainEqual({
      object: 'db.public.v',
      logins: [ANN],
      message: expect.stringContaining('Import'),
    });
    expect(await allDiscrepancies(await requester())).toContainEqual(
      expect.objectContaining({ kind: 'drift', object: 'db.public.v', givesMore: false }),
    );
    await write(tag('b', 'other'));
    await tick();
    expect(await viewsRead()).toBe('');
  });

  test('several servers make one check in an interval and one verification in a day', async () => {
    const { roll, status } = await world();
    await roll();
    const spies = ['noteChecked', 'noteVerified'].map((note) => vi.spyOn(Object.getPrototypeOf(store.targets), note));
    onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
    const start = Date.now();
    const counts = [];
    for (const later of [0, 1000, 61_000, 2 * HOUR, 25 * HOUR]) {
      vi.useFakeTimers({ toFake: ['Date'] });
      vi.setSystemTime(start + later);
      await Promise.all([tick(), tick(other)]);
      counts.push(spies.map(({ mock }) => mock.calls.length).join());
    }
    expect(counts).toEqual(['1,0', '1,0', '2,1', '3,1', '4,2']);
    expect((await status()).verified).toMatchObject({ by: 'the server', errors: 0, isOutdated: false });
  });

  test('"up to date" and "no drift" hold only while they are known, and a failed verification stays', async () => {
    const { requester, url, roll, status, write } = await world();
    await roll();
    await write(tag('b'));
    await tick(store, { verify: true });
    expect((await status()).verified).toMatchObject({ errors: 0, isOutdated: false });
    await write(untag('b'));
    await query(url, `GRANT SELECT ON c TO ${BOB}`);
    await look();
    expect(await status()).toMatchObject({ standing: 'current', verified: { isOutdated: true } });
    travelTo(Date.now() + (LIMITS.confirmedSeconds + 1) * 1000);
    expect((await status()).standing).toBe('unknown');

    const reopen = await close(url);
    await look();
    await expect(verifyTarget(await requester(), 't')).rejects.toThrow();
    const down = { message: expect.stringContaining('Cannot connect') };
    expect(await troubledTargets(await requester())).toMatchObject([
      { standing: 'unknown', unreachable: down, verifyFailure: down },
    ]);
    await reopen();
    await tick(store, { verify: true });
    const { standing, unreachable, verifyFailure, verified } = await status();
    expect([standing, unreachable, verifyFailure, verified.errors > 0]).toEqual([
      'current',
      undefined,
      undefined,
      true,
    ]);
  });

  test('a target with the progress of the first release is rolled out anew, without its waiting gains', async () => {
    const { metalakeId, url, roll, reads, status, write } = await world(BOTH);
    await roll();
    const { id, settings } = await store.targets.find(metalakeId, 't');
    const at = Date.now();
    const inForce = {
      revision: 1,
      mapping: settings.mapping,
      cause: 'asked',
      by: 'admin',
      steps: 5,
      at,
      asOf: at,
      digest: 'old',
    } as const;
    await store.targets.note(id, { inForce });
    await query(url, 'DROP TABLE a; CREATE TABLE a (id int)');
    await write(tag('b'), enable(BOB, false));
    await tick(other);
    expect([await reads(), await reads(BOB), (await status()).standing]).toEqual(['a', '', 'pending']);
  });

  test('the access review has known drift and waiting rollouts, for those who may see them', async () => {
    const { metalake, requester, url, as, roll, write } = await world(BOTH);
    await roll();
    await query(url, `GRANT SELECT ON a TO ${BOB}`);
    await write(enable(BOB, false), tag('b'));
    async function known(focus, name = 'auditor') {
      const { state } = await store.current(metalake);
      const context = { ...contextOf(state, name), requester: await requester(as(name)) };
      const rows = [...reviewRows(state, Date.now(), [], await visibleDiscrepancies(context, focus))];
      return [
        ...new Set(
          rows.filter(({ user }) => user).map((row) => `${row.discrepancy} ${row.user} ${row.object} ${row.through}`),
        ),
      ];
    }
    const row = (kind, user, table, route = 'target t > ') =>
      `${kind} ${user} db.public.${table} ${route}login ${user}`;
    expect(await known({})).toEqual([row('revocation_waiting', BOB, 'a'), row('gain_waiting', ANN, 'b')]);
    await tick(store, { verify: true });
    for (const focus of [{ user: BOB }, { scope: 'db.public.a.id' }])
      expect(await known(focus)).toEqual([row('drift', BOB, 'a')]);
    for (const focus of [{ scope: 'db.public.c' }, { tag: 'other' }]) expect(await known(focus)).toEqual([]);
    expect(await known({}, ANN)).toEqual([row('gain_waiting', ANN, 'b', '')]);
    expect(await known({}, 'partial')).toEqual([row('drift', BOB, 'a', ''), row('gain_waiting', ANN, 'b', '')]);
    expect(await known({}, 'elsewhere')).toEqual([]);

    await write({ op: 'user.delete', name: BOB });
    await tick(store, { verify: true });
    const left = (await allDiscrepancies(await requester())).filter(({ givesMore }) => givesMore);
    expect(left.map(({ object, who }) => [object, who()])).toEqual([['db.public.a', [{ login: BOB }]]]);
  });
});
