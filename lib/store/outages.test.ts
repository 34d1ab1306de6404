import { execFileSync } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres } from '@/scripts/postgres.js';
import { findProgram } from '@/scripts/project.js';
import { hasLocalPostgres, hasPostgres, newFolder, newPostgresDatabase, query } from '@/test/databases';
import { IS_THOROUGH } from '@/test/effort';
import { copyEmptyDatabase } from '@/test/empty-database';
import { smallDisk, startStore } from '@/test/faults';
import { startRelay } from '@/test/relay';
import { inspectStream, nextInStream, wholeAt } from '@/test/write-stream';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Store } from './store';

const refusal = (text) => ({ name: 'Refusal', kind: 'unavailable', message: expect.stringContaining(text) });
const FULL = refusal("The database's disk is full");
const eventually = (work) => vi.waitFor(work, { timeout: 60_000, interval: 200 });

/** One that needs new pages, and that no compression makes small. */
const largeWrite = () => [
  {
    op: 'user.create',
    value: { name: randomBytes(8).toString('hex'), comment: randomBytes(60_000).toString('base64') },
  },
];

async function expectFullAndRecovery(store, { fill, free }) {
  await store.ask('create');
  const before = await store.ask('write');
  fill();
  for (let i = 0; i < 3; i++) await expect(store.ask('write', largeWrite())).rejects.toMatchObject(FULL);
  free();
  expect(await eventually(() => store.ask('write', largeWrite()))).toBe(before + 1);
  expect(await store.ask('inspect')).toEqual(wholeAt(before + 1));
  return before + 1;
}

describe.runIf(IS_THOROUGH)('a full disk', () => {
  test('under the embedded database refuses writes, and takes them again once there is room', async ({ skip }) => {
    const { folder, fill, free } = smallDisk(100, skip);
    copyEmptyDatabase(folder);
    const store = await startStore({ folder });
    const revision = await expectFullAndRecovery(store, { fill, free });

    await store.kill();
    fill();
    expect(await (await startStore({ folder })).ask('inspect')).toEqual(wholeAt(revision));
  });

  test('refuses a first start, and leaves no half-made database', async ({ skip }) => {
    const { folder } = smallDisk(4, skip);
    await expect(openDatabase({ folder })).rejects.toMatchObject(refusal('its disk is full'));
    expect(readdirSync(folder)).toEqual([]);
  });

  test.skipIf(!findProgram(['prlimit']))(
    'that crashes the embedded database in a commit acknowledges nothing, and it starts again by itself',
    async () => {
      const location = newFolder();
      const store = await startStore(location);
      // The tables are smaller than this, but the write-ahead log is written further into its file.
      const limit = (bytes) => execFileSync('prlimit', [`--pid=${store.pid}`, `--fsize=${bytes}:`]);
      const revision = await expectFullAndRecovery(store, {
        fill: () => limit(2 ** 20),
        free: () => limit('unlimited'),
      });
      await store.kill();
      expect(await (await startStore(location)).ask('inspect')).toEqual(wholeAt(revision));
    },
  );

  test.skipIf(!hasLocalPostgres)('under PostgreSQL refuses writes, and takes them again', async ({ skip }) => {
    const disk = smallDisk(100, skip);
    const { url, remove } = await startPostgres({ within: disk.folder });
    onTestFinished(remove);
    await expectFullAndRecovery(await startStore({ url }), disk);
  });
});

describe.skipIf(!hasPostgres)('a connection to PostgreSQL that is lost in the middle of a write', () => {
  const terminate = (url) =>
    query(
      url,
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND state = 'idle in transaction'`,
    );

  test.each([
    ['ended by the server, which stays up', (url) => terminate(url)],
    ['cut by the network', (_, relay) => relay.cut()],
  ])('%s, is a clear refusal that leaves nothing, and the next write works', async (_, lose) => {
    const { url } = await newPostgresDatabase();
    const relay = await startRelay(url);
    const database = await openDatabase({ url: relay.url });
    onTestFinished(() => database.close().finally(relay.close));
    const store = new Store(database);
    await store.createMetalake(admin, 'm');
    const write = (close) => store.write(admin, 'm', nextInStream, { route: 'test' }, close);

    // With the rows and the log entry written: once just before the commit, and once before another statement.
    for (const next of [() => {}, (tx) => tx.user.count()]) {
      const lost = write(async (tx) => (await lose(url, relay), next(tx)));
      await expect(lost).rejects.toMatchObject(refusal('cannot be reached'));
      expect(await eventually(() => inspectStream(database))).toEqual(wholeAt(1));
    }
    await write();
    expect(await inspectStream(database)).toEqual(wholeAt(2));

    // Only the answer is lost, so this one is stored, and the process must find that out.
    await expect(write(async () => relay.loseAnswerTo('COMMIT'))).rejects.toMatchObject(refusal('cannot be reached'));
    await write();
    expect(await inspectStream(database)).toEqual(wholeAt(4));
  });
});

test.skipIf(!hasPostgres)('twenty writers in four processes lose no update', async () => {
  const location = await newPostgresDatabase();
  const stores = await Promise.all([1, 2, 3, 4].map(() => startStore(location)));
  await stores[0].ask('create');
  // Each write is worked out from the state before it, so two from one state would clash.
  const writer = async (store) => [await store.ask('write'), await store.ask('write'), await store.ask('write')];
  const revisions = await Promise.all(Array.from({ length: 20 }, (_, i) => writer(stores[i % 4])));
  expect(revisions.flat().sort((a, b) => a - b)).toEqual(Array.from({ length: 60 }, (_, i) => i + 2));
  expect(await stores[3].ask('inspect')).toEqual(wholeAt(61));
});

describe('an embedded database that cannot be opened', () => {
  /** But for PostgreSQL's own lock. */
  const filesOf = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'postmaster.pid')
      .map(({ parentPath, name }) => [join(parentPath, name), hash('sha1', readFileSync(join(parentPath, name)))]);

  test.each([
    ['comes from a newer PostgreSQL', (path) => writeFileSync(`${path}/PG_VERSION`, '99\n'), 'incompatible'],
    ['has an empty control file', (path) => writeFileSync(`${path}/global/pg_control`, ''), 'pg_control'],
    ['has lost a file', (path) => rmSync(`${path}/PG_VERSION`), 'PG_VERSION is missing'],
  ])('as it %s says so, and is left as it was', async (_, spoil, reason) => {
    const { folder } = newFolder();
    spoil(join(folder, 'database'));
    const before = filesOf(folder);
    await expect(openDatabase({ folder })).rejects.toMatchObject(refusal(reason));
    expect(filesOf(folder)).toEqual(before);
  });
});
