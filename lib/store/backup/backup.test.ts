import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  DATABASES,
  hasPostgres,
  newBareFolder,
  newEmptyFolder,
  newFolder,
  newPostgresDatabase,
  query,
} from '@/test/databases';
import { IS_THOROUGH } from '@/test/effort';
import { smallDisk, startStore } from '@/test/faults';
import { QUICK_WASM } from '@/test/node-flags.js';
import { fillStore } from '@/test/sample-store';
import { DURABLY, syncsOf } from '@/test/syncs';
import { inspectStream, wholeAt } from '@/test/write-stream';
import { backUp, restore } from '.';
import { ADMINISTRATOR as admin } from '../actor';
import { connect, openDatabase } from '../open';
import { Store } from '../store';

const newFile = () => join(newBareFolder().folder, 'store.backup');
/** Where it makes no difference, the kind that is quicker to open. */
const newLocation = () => (hasPostgres ? newPostgresDatabase() : newEmptyFolder());

/** Every table's rows, every counter and every constraint, read without the code under test. */
async function contentsOf(location) {
  const connection = await connect(location);
  const { pool } = connection;
  const lines = async (sql) => (await pool.query({ text: sql, rowMode: 'array' })).rows.map(String).sort();
  const contents = {};
  for (const table of await lines(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)) {
    contents[table] = await lines(`SELECT whole::text FROM "${table}" AS whole`);
  }
  contents.counters = await lines('SELECT sequencename, last_value FROM pg_sequences');
  contents.constraints = await lines(`SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace AND contype <> 'n'`);
  await connection.close();
  return contents;
}
const NOTHING = { counters: [], constraints: [] };

function tagwarden(location, ...args) {
  const env = { ...process.env, DATABASE_URL: location.url ?? '' };
  const data = ['--data', location.folder ?? location.data];
  return spawnSync(process.execPath, [...QUICK_WASM, 'bin/tagwarden.js', ...args, ...data], { encoding: 'utf8', env });
}

/** `quick` holds what `source` does, in the kind of database that is quicker to back up. */
let source, quick, original, file;
beforeAll(async () => {
  const database = await openDatabase((source = newFolder()));
  const store = new Store(database);
  await fillStore(store);
  // More rows than a page.
  const columns = Array.from({ length: 4100 }, (_, i) => ({ name: `c${i}` }));
  const wide = { op: 'object.create', value: { type: 'TABLE', fullName: 'c.s.wide', columns } };
  const gone = { type: 'TABLE', fullName: 'c.s.gone', tags: ['kept'] };
  const tagged = [
    { op: 'tag.create', value: { name: 'kept' } },
    { op: 'object.create', value: gone },
  ];
  await store.write(admin, 'second', [wide, ...tagged], { route: 'test' });
  await store.write(admin, 'second', [{ op: 'object.delete', name: gone.fullName }], { route: 'test' });
  await database.close();
  original = await contentsOf(source);
  await backUp(source, (file = newFile()));
  quick = hasPostgres ? await newPostgresDatabase() : source;
  if (hasPostgres) await restore(quick, file);
});

test('a backup is on the disk when it is reported', async () => {
  const another = newFile();
  expect(await syncsOf(another, () => backUp(quick, another))).toEqual(DURABLY);
});

test('the sample store has rows in every table, so that these tests would miss none', () => {
  expect(Object.keys(original).filter((table) => original[table].length === 0)).toEqual([]);
});

test.runIf(IS_THOROUGH && hasPostgres)('a store moves to PostgreSQL and back with all that it holds', async () => {
  const [server, folder, again] = [await newPostgresDatabase(), newEmptyFolder(), newFile()];
  const name = new URL(server.url).pathname.slice(1);
  const restored = tagwarden(server, 'restore', file);
  expect(restored).toMatchObject({ status: 0, stdout: expect.stringContaining('"larkspur" at revision 6') });
  expect(restored.stdout).not.toContain(name);
  expect(await contentsOf(server)).toEqual(original);

  await query(server.url, `ALTER DATABASE ${name} SET DateStyle = 'SQL, DMY'; CREATE TABLE another_programs (n int)`);
  await query(server.url, `ALTER DATABASE ${name} SET extra_float_digits = -10`);
  const made = JSON.parse(tagwarden(server, 'backup', again, '--json').stdout);
  expect(made).toMatchObject({ bytes: statSync(again).size, metalakes: [{ name: 'larkspur' }, { name: 'second' }] });
  await restore(folder, again);
  expect(await contentsOf(folder)).toEqual(original);
});

test.runIf(IS_THOROUGH)(
  'the commands copy one folder to another, through a file that only its owner can read',
  async () => {
    const [{ folder }, copy] = [newBareFolder(), newEmptyFolder()];
    expect(tagwarden(source, 'backup', join(folder, 'b')).status).toBe(0);
    expect([readdirSync(folder), statSync(join(folder, 'b')).mode & 0o777]).toEqual([['b'], 0o600]);
    expect(tagwarden(copy, 'restore', join(folder, 'b')).status).toBe(0);
    const refused = tagwarden(copy, 'restore', join(folder, 'b'));
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('already, and none is replaced') });
    expect(await contentsOf(copy)).toEqual(original);
  },
);

for (const { kind, isAvailable, newLocation: newSource, newEmpty } of DATABASES) {
  describe.skipIf(!isAvailable)(kind, () => {
    test.runIf(IS_THOROUGH)('is backed up at one moment while another process keeps writing to it', async () => {
      const location = await newSource();
      const writer = await startStore(location);
      await writer.ask('create');
      writer.ask('keepWriting').catch(() => {});
      await new Promise((resolve) => (writer.onAcknowledged = resolve));
      const [before, file] = [writer.acknowledged, newFile()];
      const [{ revision }] = (await backUp(location, file)).metalakes;
      await writer.kill();
      expect(revision).toBeGreaterThanOrEqual(before);
      expect(writer.acknowledged).toBeGreaterThan(revision);

      const copy = await newLocation();
      await restore(copy, file);
      const database = await openDatabase(copy);
      expect(await inspectStream(database).finally(() => database.close())).toEqual(wholeAt(revision));
    });

    test('from a newer release is neither opened nor backed up, and keeps all that it holds', async () => {
      const location = await newEmpty();
      await restore(location, 'test/fixtures/0014-3fbbddd/store.backup');
      const connection = await connect(location);
      // It also lacks migrations that this release has, and must not be given them.
      await connection.pool.query(`INSERT INTO _migrations VALUES ('9999_future'); DROP TABLE targets;
        DELETE FROM _migrations WHERE name LIKE '0014%'`);
      await connection.close();
      const [before, file] = [await contentsOf(location), newFile()];
      for (const attempt of [() => openDatabase(location), () => backUp(location, file)]) {
        await expect(attempt()).rejects.toThrow('"9999_future", which this release does not know');
      }
      expect([await contentsOf(location), readdirSync(join(file, '..'))]).toEqual([before, []]);
    });
  });
}

describe('restore', () => {
  const bytes = () => readFileSync(file);
  const edited = (edit) => gzipSync(edit(gunzipSync(bytes()).toString()));
  const flipped = (at) => bytes().map((byte, i, all) => (i === all.length + at ? byte ^ 1 : byte));
  const fileOf = (content) => {
    const path = newFile();
    writeFileSync(path, content);
    return path;
  };

  test.each([
    ['that is empty', () => '', 'cut off'],
    ['cut in half', () => bytes().subarray(0, bytes().length / 2), 'cut off'],
    ['without its last byte', () => bytes().subarray(0, -1), 'cut off'],
    ['cut between two tables', () => edited((text) => text.slice(0, text.indexOf('{"table":"users"'))), 'cut off'],
    ['with a wrong checksum', () => flipped(-6), 'is damaged'],
    ['with a bit flipped', () => flipped(-5000), /is damaged|cut off/],
    ['that has lost a page', () => edited((text) => text.replace(/^\[.*\n/m, '')), 'should have'],
    ['that is two backups', () => Buffer.concat([bytes(), bytes()]), 'does not belong'],
    ['that is a bundle', () => readFileSync('public/sample-company.yaml'), 'not a backup'],
    ["that is another program's archive", () => gzipSync('-- PostgreSQL database dump\n'), 'not a backup'],
    ['of a newer format', () => edited((text) => text.replace('"format":1', '"format":2')), 'has format 2'],
    ['of a newer store', () => edited((text) => text.replace('"]}', '","9999_future"]}')), '"9999_future", which'],
    ['that skips a migration', () => edited((text) => text.replace('"0001_initial",', '')), 'has a gap'],
  ])('refuses a file %s before it makes anything', async (_, content, message) => {
    const [path, folder] = [fileOf(content()), join(newBareFolder().folder, 'data')];
    const { name, message: said } = await restore({ folder }, path).catch((error) => error);
    expect([name, said]).toEqual(['Refusal', expect.stringContaining(`${path}: `)]);
    expect(said).toMatch(message);
    expect(existsSync(folder)).toBe(false);
  });

  test('leaves nothing of a file whose rows turn out not to fit, and can then be tried again', async () => {
    const location = await newLocation();
    const faults = [
      [(text) => text.replace('{"table":"users"', '{"table":"users\\"; --"'), 'is not what its migrations make'],
      [(text) => text.replace(/(\{"table":"users".*\n\[\[)"1"/, '$1"2000"'), 'violates foreign key'],
    ];
    for (const [edit, message] of faults)
      await expect(restore(location, fileOf(edited(edit)))).rejects.toThrow(message);
    expect(await contentsOf(location)).toEqual(NOTHING);
    await restore(location, file);
    await expect(restore(location, file)).rejects.toThrow('already, and none is replaced');
    expect(await contentsOf(location)).toEqual(original);
  });

  test('refuses a folder that a server has', async () => {
    const database = await openDatabase(source);
    onTestFinished(() => database.close());
    await expect(restore(source, file)).rejects.toThrow('is in use by another Tagwarden process');
  });
});

describe('backup', () => {
  test('refuses where there is no store, and makes none', async () => {
    const { folder } = newBareFolder();
    for (const location of [{ folder: join(folder, 'misspelt') }, await newLocation()]) {
      await expect(backUp(location, join(folder, 'b'))).rejects.toThrow('There is no store to back up');
    }
    expect(readdirSync(folder)).toEqual([]);
  });

  test('replaces a file only if forced, and never a folder', async () => {
    const { folder } = newBareFolder();
    const old = join(folder, 'b');
    writeFileSync(old, 'old', { mode: 0o644 });
    await expect(backUp(source, old)).rejects.toThrow('add --force');
    await expect(backUp(source, folder, { force: true })).rejects.toThrow('not a plain file');
    await expect(backUp(source, join(folder, 'no/b'))).rejects.toThrow('its folder does not exist');
    const { bytes } = await backUp(quick, old, { force: true });
    expect([statSync(old).size, statSync(old).mode & 0o777]).toEqual([bytes, 0o600]);
  });

  test.runIf(IS_THOROUGH)(
    'onto a full disk says so, and keeps the file that it would have replaced',
    async ({ skip }) => {
      const { folder, fill } = smallDisk(1, skip);
      const old = join(folder, 'b');
      writeFileSync(old, 'old');
      fill(4096);
      const locations = new Set([source, quick]);
      for (const location of locations) {
        await expect(backUp(location, old, { force: true })).rejects.toThrow('the disk is full');
      }
      expect([readdirSync(folder).sort(), readFileSync(old, 'utf8')]).toEqual([['b', 'filler'], 'old']);
    },
  );
});
