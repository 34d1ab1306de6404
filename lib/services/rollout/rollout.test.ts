import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasPostgres, query } from '@/test/databases';
import { startRelay } from '@/test/relay';
import {
  allow,
  ANN,
  BOB,
  databases,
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
import { ADVISORY_LOCK } from '../../connectors/postgresql/rollout';
import { LIMITS } from '../../model/limits';
import { shown } from '../../model/targets';
import { formatTime } from '../../model/time';
import { ADMINISTRATOR as admin } from '../../store';
import { Requester } from '../requester';
import {
  deleteMetalake,
  linkTarget,
  noteWritten,
  rollOut,
  Scheduler,
  setAutomatic,
  unlinkTarget,
  verifyTarget,
} from '.';
import { inTurn, openTarget } from './opening';
import { allDiscrepancies } from './discrepancies';
import { driftOf } from './drift';
import { listTargets, pendingRolloutOf, targetSummary, touchedBy, troubledTargets, waitingForValues } from './summary';
import { noteOwed } from './written';

describe.skipIf(!hasPostgres)('with a real PostgreSQL', () => {
  useStores();

  test('a rollout gives access, a second runs nothing, and a preview that is out of date is refused', async () => {
    const { roll, reads, status, write } = await world();
    const seen = await roll({ dryRun: true });
    expect(seen.skipped.map(({ user }) => user)).toContain('auditor');
    expect([await reads(), (await status()).standing]).toEqual(['', 'new']);
    expect((await roll({ digest: seen.digest })).steps).toEqual(seen.steps);
    expect([await reads(), await reads(BOB), (await roll()).steps]).toEqual(['a', '', []]);

    await write(tag('b', 'other'));
    expect(await status()).toMatchObject({ standing: 'current', behind: 1, rolledOut: { revision: 1, by: 'admin' } });
    await write(tag('b'));
    await tick();
    expect(await status()).toMatchObject({ standing: 'pending', behind: 2 });
    await expect(roll({ digest: seen.digest })).rejects.toMatchObject({ kind: 'stale' });
    expect(await reads()).toBe('a');
    await roll();
    expect(await reads()).toBe('ab');
  });

  test('a lost value goes at once, a gained one waits, and an end date takes the rest', async () => {
    const own = { filter: "has_attribute('number', id)", subjects: { everyone: true } };
    const { url, roll, status, write, requester, reads } = await world([
      allow('ann_reads', ANN, 'open'),
      { name: 'own', policyType: 'system_row_filter', content: own, bindings: [{ tag: 'open' }] },
    ]);
    await query(url, 'INSERT INTO a VALUES (1), (2), (3)');
    const scheduler = new Scheduler(store);
    async function after(value) {
      await write({ op: 'user.update', name: ANN, value });
      await scheduler.settle();
      const client = new pg.Client(url);
      await client.connect();
      await client.query(`SET ROLE ${ANN}`);
      const { rows } = await client.query('SELECT id FROM a ORDER BY id').finally(() => client.end());
      return [rows.map(({ id }) => id).join(), (await status()).standing];
    }
    await write({ op: 'user.update', name: ANN, value: { attributes: { number: ['1', '2'] } } });
    await roll();
    expect(await after({ attributes: { number: ['1', '2'], floor: ['3'] } })).toEqual(['1,2', 'current']);
    expect(await after({ attributes: { number: ['2', '3'] } })).toEqual(['2', 'pending']);
    expect([await waitingForValues(await requester(), 't'), await allDiscrepancies(await requester())]).toMatchObject([
      1,
      [{ kind: 'gain_waiting', object: 'db.public.a', message: expect.stringContaining('attributes have changed') }],
    ]);
    await roll();
    expect(await after({ validUntil: formatTime(SOON) })).toEqual(['2,3', 'current']);
    travelTo(SOON + 1000);
    await scheduler.settle();
    expect([await reads(), (await status()).rolledOut.cause]).toEqual(['', 'time']);
  });

  test('only the statements that were shown run', async () => {
    const { requester, url, roll, reads, status } = await world();
    await roll();
    const { digest, steps } = await pendingRolloutOf(await requester(), { name: 't' });
    await query(url, 'DROP TABLE a; CREATE TABLE a (id int)');
    for (const remove of [false, true]) await expect(roll({ digest, remove })).rejects.toMatchObject({ kind: 'stale' });
    expect([steps, await reads(), (await status()).failure]).toEqual([[], '', undefined]);
    const again = await pendingRolloutOf(await requester(), { name: 't' });
    expect([(await roll({ digest: again.digest })).steps, await reads()]).toEqual([again.steps, 'a']);
    expect((await roll({ digest: (await status()).digest })).steps).toEqual([]);
  });

  test("the target's own role and the server's administrator are skipped, with the reason", async () => {
    const { url, roll, write, link } = await world();
    const self = new URL(url).username;
    await write({ op: 'user.create', value: { name: self, roles: ['staff'] } });
    const reasons = async () => (await roll({ dryRun: true })).skipped.filter(({ reason }) => reason);
    expect(await reasons()).toEqual([
      { user: 'admin', login: 'admin', reason: 'administrator' },
      { user: self, login: self, reason: 'privileged' },
    ]);
    await link({ users: [{ user: self, login: self }] });
    expect(await reasons()).toMatchObject([{ user: 'admin' }]);
  });

  test('with the switch on, every revision goes out, and removing turns it off', async () => {
    const { requester, roll, reads, status, write } = await world();
    await setAutomatic(await requester(), 't', true);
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
    const { requester, roll, reads, status } = await world([allow('for_an_hour', ANN, 'open', dates)]);
    await roll();
    const scheduler = new Scheduler(store);
    await scheduler.settle();
    expect([await reads(), (await status()).nextChange]).toEqual(['', SOON]);
    travelTo(SOON);
    await scheduler.settle();
    expect(await reads()).toBe('a');

    travelTo(SOON + 5 * HOUR);
    expect(await troubledTargets(await requester())).toMatchObject([{ standing: 'overdue' }]);
    await Promise.all([tick(), tick(other)]);
    expect([await reads(), await status()]).toMatchObject([
      '',
      { standing: 'current', rolledOut: { revision: 1, cause: 'time' } },
    ]);
  });

  test("a user's end date goes out by itself, also if it was set after the last rollout", async () => {
    const { roll, reads, status, write } = await world([
      allow('ann_reads', ANN, 'open'),
      allow('bob_reads', BOB, 'open'),
    ]);
    await roll();
    await write({ op: 'user.update', name: ANN, value: { validUntil: formatTime(SOON) } });
    await tick();
    expect([await reads(), (await status()).nextChange]).toEqual(['a', SOON]);
    travelTo(SOON);
    await tick();
    expect([await reads(), await reads(BOB)]).toEqual(['', 'a']);
  });

  test('an expiry goes out without the gains that wait', async () => {
    const ending = allow('ending', ANN, 'open', { validUntil: formatTime(SOON) });
    const { roll, reads, status, write } = await world([ending, allow('bob_reads', BOB, 'open')]);
    await roll();
    await write(tag('b'));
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

  test('an engine that is down is a clear failure, which a rollout that was asked for leaves to its asker', async () => {
    const { requester, url, link, roll, reads, status } = await world();
    const misplaced = { name: url, def: { kind: 'postgresql', catalog: 'db', url } };
    await expect(linkTarget(await requester(), misplaced)).rejects.toThrow('A URL cannot be the name');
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
    expect((await rollOut(await Requester.open(admin, 'renamed', store), { name: 't' })).steps).toEqual([]);
  });

  test('a verification is kept, with its drift', async () => {
    const { requester, url, roll, status } = await world();
    await roll();
    expect(await verifyTarget(await requester(), 't')).toMatchObject({ errors: 0 });
    await query(url, `GRANT SELECT ON c TO ${BOB}`);
    const { drift, errors } = await verifyTarget(await requester(), 't');
    expect(drift[0]).toMatchObject({ severity: 'error', object: 'db.public.c' });
    expect((await status()).verified).toMatchObject({ errors, revision: 1, by: 'admin' });
    const kept = await driftOf(await requester(admin, other), 't');
    expect(kept.flatMap(({ findings }) => findings)).toEqual(drift.toSorted((a, b) => a.cause - b.cause).map(shown));
    const worstCause = `"${BOB}" holds SELECT on db.public.c`;
    expect([kept[0].title, (await status()).verified]).toMatchObject([worstCause, { errorCauses: 1, worstCause }]);
  });

  test('a cause counts all its findings, though only the first are kept', async () => {
    const { requester, url, roll } = await world();
    await roll();
    const tables = LIMITS.keptDrift + 5;
    await query(
      url,
      `DO $$ BEGIN FOR i IN 1..${tables} LOOP EXECUTE format('CREATE TABLE x%s (id int); GRANT SELECT ON x%s TO ${BOB}', i, i); END LOOP; END $$`,
    );
    const { errors, warnings } = await verifyTarget(await requester(), 't');
    const causes = await driftOf(await requester(), 't');
    expect(causes[0]).toMatchObject({ title: expect.stringContaining('on 1,005 tables'), errors: tables });
    expect(causes.reduce((sum, cause) => sum + cause.errors + cause.warnings, 0)).toBe(errors + warnings);
    expect([causes[0].findings.length, causes.at(-1).findings.length]).toEqual([LIMITS.keptDrift, 1]);
  });

  test('a revocation that nobody delivers to Trino is a failure at once, and so are gains whose watch has died', async () => {
    const { requester, status, write } = await world(undefined, { kind: 'trino', url: 'http://127.0.0.1:8080' });
    const troubles = async () => (await troubledTargets(await requester())).map(({ failure }) => failure.message);
    const written = async (revision, watching) => {
      const { digest } = await status();
      await noteWritten(await requester(), { name: 't', revision, at: Date.now(), digest, rules: 1, watching });
    };
    const undelivered = [expect.stringContaining('nothing has written the new rules')];
    await written(1, false);
    await write(tag('b'));
    expect([await troubles(), (await status()).revoking]).toEqual([[], false]);
    await write(untag('a'));
    expect([await troubles(), (await status()).revoking]).toEqual([undelivered, true]);

    await written(3, true);
    await write(untag('b'));
    await inTurn(async () => openTarget(await requester(), 't'), noteOwed);
    expect(await troubles()).toEqual([]);
    travelTo(Date.now() + LIMITS.watchGraceSeconds * 1000);
    expect(await troubles()).toEqual(undelivered);

    await written(4, true);
    await write(tag('c'));
    expect(await troubles()).toEqual([]);
    travelTo(SOON);
    expect(await troubles()).toEqual([expect.stringContaining('Its watch was last heard from')]);
  });

  test('who may see, verify, roll out, remove and change a target', async () => {
    const { metalake, requester, as, roll, link, write } = await world(undefined, { operators: ['bot'] });
    await write({ op: 'metalake.update', value: { owners: [{ user: 'admin' }, { user: BOB }] } });
    const live = await store.current(metalake);
    const sides = [live.state, (await store.preview(admin, metalake, [tag('b')])).after].map((state) => ({
      state,
      at: 0,
    }));
    async function may(name) {
      const [actor, asker] = [as(name), await requester(as(name))];
      const deeds = {
        list: async () => (await listTargets(asker)).length > 0,
        plan: async () => (await touchedBy(store, live.metalakeId, asker.rights, ...sides)).length > 0,
        get: () => targetSummary(asker, 't'),
        preview: () => pendingRolloutOf(asker, { name: 't' }),
        drift: () => driftOf(asker, 't'),
        verify: () => verifyTarget(asker, 't'),
        roll: () => roll({}, store, actor),
        remove: () => roll({ remove: true }, store, actor),
        link: () => link({}, actor),
        flip: async () => setAutomatic(asker, 't', true),
        unlink: async () => unlinkTarget(asker, { name: 't', force: true }),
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
    const { requester, metalakeId, url, link, roll, reads } = await world();
    await roll();
    await expect(link({ url: Object.assign(new URL(url), { pathname: 'another' }).href })).rejects.toThrow(
      'Remove its access',
    );
    await expect(unlinkTarget(await requester(), { name: 't' })).rejects.toThrow('is rolled out');
    await unlinkTarget(await requester(), { name: 't', force: true });
    expect(await reads()).toBe('a');
    const { events } = await store.securityLog.page(metalakeId, false, { skip: 0, take: 10 });
    expect(events.map(({ kind }) => kind)).toEqual(['TARGET_UNLINKED', 'ROLLED_OUT', 'TARGET_LINKED']);
    expect(JSON.stringify(events)).not.toContain(new URL(url).password || 'no password');
  });
});
