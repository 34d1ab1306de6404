import fs from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { newBareFolder } from '@/test/databases';
import { inspectStream, nextInStream, wholeAt } from '@/test/write-stream';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Store } from './store';

const { fsyncSync } = fs;
const inodeOf = (path) => fs.statSync(path).ino;
const under = (folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

/** The inodes that the system is asked to sync during `work`, in order. The calls still go through. */
async function syncedBy(work) {
  const inodes = [];
  const handle = await open('.');
  await handle.close();
  const { sync } = handle;
  vi.spyOn(fs, 'fsyncSync').mockImplementation((fd) => (fsyncSync(fd), void inodes.push(fs.fstatSync(fd).ino)));
  vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockImplementation(async function () {
    await sync.call(this);
    inodes.push(fs.fstatSync(this.fd).ino);
  });
  await work().finally(() => vi.restoreAllMocks());
  return inodes;
}

afterEach(() => vi.restoreAllMocks());

describe('the embedded database', () => {
  let parent, folder, database, store, firstStart;
  const write = () => store.write(admin, 'm', nextInStream, { route: 'test' });
  const run = (sql) => database.use((prisma) => prisma.$queryRawUnsafe(sql));
  beforeAll(async () => {
    parent = newBareFolder().folder;
    folder = join(parent, 'new/data');
    firstStart = await syncedBy(async () => (database = await openDatabase({ folder })));
    await (store = new Store(database)).createMetalake(admin, 'm');
  });
  afterAll(() => database.close());

  test('is on the disk after its first start, with its key and the folders that lead to it', async () => {
    const [{ path }] = await run(`SELECT pg_relation_filepath('pg_proc') AS path`);
    const files = [path, 'PG_VERSION', 'global/pg_control', 'postgresql.conf', 'base', 'pg_wal', '.', '../secret.key'];
    const paths = [parent, join(parent, 'new'), folder, ...files.map((file) => join(folder, 'database', file))];
    expect(paths.filter((each) => !firstStart.includes(inodeOf(each)))).toEqual([]);
  });

  test('syncs its log once for each of 20 writes, before it acknowledges the write', async () => {
    const counts = [];
    for (let i = 0; i < 20; i++) {
      const synced = await syncedBy(write);
      const log = under(join(folder, 'database/pg_wal')).map(inodeOf);
      counts.push(synced.filter((inode) => log.includes(inode)).length);
    }
    expect(counts).toEqual(Array(20).fill(1));
  });

  test('syncs nothing for a read', async () => {
    expect(await syncedBy(() => store.current('m'))).toEqual([]);
  });

  test('syncs its tables at a checkpoint, before the control file lets their log go', async () => {
    await write();
    const [{ path }] = await run(`SELECT pg_relation_filepath('log') AS path`);
    const wanted = [path, 'global/pg_control'].map((file) => inodeOf(join(folder, 'database', file)));
    const synced = await syncedBy(() => run('CHECKPOINT'));
    expect(synced.filter((inode) => wanted.includes(inode))).toEqual(wanted);
  });

  test.each([
    ['EIO', 'cannot be reached'],
    ['ENOSPC', 'disk is full'],
  ])('acknowledges no write whose sync fails with %s, and recovers by itself', async (code, words) => {
    const { revision } = await write();
    vi.spyOn(fs, 'fsyncSync').mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
    await expect(write()).rejects.toMatchObject({ kind: 'unavailable', message: expect.stringContaining(words) });
    const next = await write();
    // The write that failed is whole or absent.
    expect([revision + 1, revision + 2]).toContain(next.revision);
    expect(await inspectStream(database)).toEqual(wholeAt(next.revision));
  });
});
