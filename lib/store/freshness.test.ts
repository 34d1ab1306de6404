import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { hasPostgres, newPostgresDatabase, query } from '@/test/databases';
import { IS_THOROUGH } from '@/test/effort';
import { startRelay } from '@/test/relay';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Store } from './store';

/** While the database hangs, every wait for it runs out, so a test may shorten those waits. */
const waits = vi.hoisted(() => ({ share: 1 }));
vi.mock('./deadline', async (original) => {
  const real = await original();
  return { ...real, within: (seconds, work) => real.within(seconds * waits.share, work) };
});

const unavailable = { name: 'Refusal', kind: 'unavailable' };
const eventually = (work) => vi.waitFor(work, { timeout: 60_000 });

describe.skipIf(!hasPostgres)('a process that shares its PostgreSQL server with a writer', () => {
  let url, relay, databases, database, writer, reader;
  let users = 0;
  const addUser = (store, metalake) =>
    store.write(admin, metalake, [{ op: 'user.create', value: { name: `u${users++}` } }], { route: 'test' });
  const spent = async (work) => {
    const before = { ...database.counts };
    await work();
    return Object.fromEntries(Object.entries(database.counts).map(([name, count]) => [name, count - before[name]]));
  };
  async function newMetalake(name) {
    await writer.createMetalake(admin, name);
    await reader.current(name);
  }
  async function whileLocked(statement, work) {
    const client = new pg.Client(url);
    await client.connect();
    await client.query(`BEGIN; ${statement}`);
    return work().finally(() => client.end());
  }
  const someoneWaitsForALock = () =>
    eventually(async () => {
      const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      expect((await query(url, waiting)).rowCount).toBeGreaterThan(0);
    });

  beforeAll(async () => {
    ({ url } = await newPostgresDatabase());
    relay = await startRelay(url);
    databases = [await openDatabase({ url }), (database = await openDatabase({ url: relay.url }))];
    [writer, reader] = databases.map((each) => new Store(each));
  });
  afterAll(async () => {
    for (const each of databases) await each.close();
    relay.close();
  });

  test('catches up from the log, once for all who ask together, and keeps what did not change', async () => {
    await newMetalake('near');
    const { state } = await reader.current('near');
    let last, seen;
    for (let i = 0; i < 5; i++) last = await addUser(writer, 'near');
    const askTogether = async () =>
      (seen = await Promise.all(Array.from({ length: 32 }, () => reader.current('near'))));
    expect(await spent(askTogether)).toEqual({ lookUps: 1, replays: 1, loads: 0 });
    expect([...new Set(seen)]).toStrictEqual([last]);
    expect(seen[0].state.catalogs).toBe(state.catalogs);
    expect(await spent(askTogether)).toEqual({ lookUps: 1, replays: 0, loads: 0 });
  });

  test('rebuilds a revision that it skipped from a recent state, not from the start of the log', async () => {
    await newMetalake('skipped');
    const skipped = await addUser(writer, 'skipped');
    for (let i = 0; i < 3; i++) await addUser(writer, 'skipped').then(() => reader.current('skipped'));
    await query(url, `DELETE FROM log WHERE "metalakeId" = ${skipped.metalakeId} AND revision = 1`);
    expect(await reader.history.stateAt(await reader.current('skipped'), 2)).toStrictEqual(skipped);
  });

  test('reads the rows if the log has a gap', async () => {
    await newMetalake('gap');
    const last = await addUser(writer, 'gap');
    await query(url, `DELETE FROM log WHERE "metalakeId" = ${last.metalakeId}`);
    expect(await spent(async () => expect(await reader.current('gap')).toStrictEqual(last))).toMatchObject({
      loads: 1,
    });
  });

  test('reads the rows if the log that it missed is too large to be the quicker way', async () => {
    await newMetalake('far');
    await addUser(writer, 'far');
    const last = await addUser(writer, 'far');
    const pad = `UPDATE log SET changes = changes || repeat(' ', ${17 * 2 ** 20})`;
    await query(url, `${pad} WHERE "metalakeId" = ${last.metalakeId} AND revision > 1`);
    const read = async () => expect(await reader.current('far')).toStrictEqual(last);
    expect(await spent(read)).toMatchObject({ replays: 0, loads: 1 });
  });

  test('forgets revisions that a restored backup has taken back', async () => {
    await newMetalake('restored');
    const { metalakeId } = await addUser(reader, 'restored');
    await query(url, `UPDATE metalakes SET revision = 1 WHERE id = ${metalakeId}`);
    expect((await reader.current('restored')).revision).toBe(1);
  });

  test('never sees an older revision than was acknowledged, among readers that never rest', async () => {
    await newMetalake('busy');
    let acknowledged = 1;
    const read = async () => {
      while (acknowledged < 40) {
        const least = acknowledged;
        expect((await reader.current('busy')).revision).toBeGreaterThanOrEqual(least);
      }
    };
    const write = async () => {
      while (acknowledged < 40) acknowledged = (await addUser(writer, 'busy')).revision;
    };
    await Promise.all([write(), ...Array.from({ length: 8 }, read)]);
  });

  test('takes a name that no database can hold for a missing one', async () => {
    await expect(reader.current('a\0b')).rejects.toMatchObject({ kind: 'missing' });
  });

  test('refuses while the revision is locked away, but lets other slow work finish', async () => {
    await newMetalake('locked');
    let slow;
    await whileLocked('LOCK TABLE metalakes', async () => {
      slow = reader.listMetalakes();
      await expect(reader.current('locked')).rejects.toMatchObject(unavailable);
    });
    expect(await slow).toContainEqual(expect.objectContaining({ name: 'locked' }));
    expect((await reader.current('locked')).revision).toBe(1);
  });

  test('refuses all work while the database hangs, writes nothing later, and recovers', async () => {
    await newMetalake('hung');
    await whileLocked('SELECT FROM metalakes FOR UPDATE', async () => {
      const writes = [addUser(reader, 'hung'), addUser(reader, 'hung')];
      await someoneWaitsForALock();
      relay.hang();
      waits.share = IS_THOROUGH ? 1 : 0.1;
      // More than the pool has connections.
      const listings = Array.from({ length: 30 }, () => reader.listMetalakes());
      for (const outcome of await Promise.allSettled([...writes, ...listings, reader.current('hung')])) {
        expect(outcome.reason).toMatchObject(unavailable);
      }
    });
    expect(await reader.isUp()).toBe(false);

    // The relay has kept the database from learning that those connections are gone.
    const abandoned = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND xact_start IS NOT NULL`;
    await query(url, abandoned);
    await addUser(writer, 'hung');
    waits.share = 1;
    relay.resume();
    expect((await eventually(() => reader.current('hung'))).revision).toBe(2);
    expect((await addUser(reader, 'hung')).revision).toBe(3);
  });
});
