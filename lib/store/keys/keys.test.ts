import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { hasPostgres, newBareFolder, newEmptyFolder, newFolder, newPostgresDatabase, query } from '@/test/databases';
import { IS_THOROUGH } from '@/test/effort';
import { QUICK_WASM } from '@/test/node-flags.js';
import { databaseOf, fixtureOf, folderOf, KEYS_INSIDE, textOfBackup } from '@/test/releases';
import { SAMPLE } from '@/test/sample-store';
import { keyWarnings } from '../../cli/text/keys';
import { openConnection, saveConnection } from '../../services/imports/connections';
import { Requester } from '../../services/requester';
import { ADMINISTRATOR as admin } from '../actor';
import { backUp, restore } from '../backup';
import { keyFileOf } from '../location';
import { openDatabase } from '../open';
import { Store } from '../store';
import { generateSecret } from './key-file';
import { Keyring } from './keyring';

const LOGIN = { url: 'postgresql://me@db/shop', password: 's3cret é' };

afterEach(() => vi.restoreAllMocks());

/** Does `work` as one run of a server. */
async function asServer(location, env, work) {
  const database = await openDatabase(location, env);
  return Promise.resolve(work(new Store(database), database.keys.status)).finally(() => database.close());
}

const passwordIn = async (store, metalake = 'm') =>
  (await openConnection(await Requester.open(admin, metalake, store), 'shop')).login.password;
const enterPassword = async (store) =>
  saveConnection(await Requester.open(admin, 'm', store), 'shop', LOGIN, { check: false });

const secretsOf = async (store) => ({ password: await passwordIn(store), hashKey: await store.secrets.hashKey(1) });

async function fillIn(store) {
  await store.createMetalake(admin, 'm');
  await enterPassword(store);
  return secretsOf(store);
}

async function backupOf(location) {
  const file = join(newBareFolder().folder, 'store.backup');
  await backUp(location, file);
  return file;
}

const elsewhere = ({ url }) => ({ url, data: newBareFolder().folder });
const keyIn = (location) => readFileSync(keyFileOf(location), 'utf8').trim();

function tagwarden({ url, data }, args, input = '') {
  const options = { encoding: 'utf8', env: { PATH: process.env.PATH, DATABASE_URL: url }, input };
  return spawnSync(process.execPath, [...QUICK_WASM, 'bin/tagwarden.js', ...args, '--data', data], options);
}

describe('the key file', () => {
  const newFile = () => join(newBareFolder().folder, 'data/secret.key');

  test('gives one key to all who generate it at once, and only its owner can read it', async () => {
    const file = newFile();
    const secrets = await Promise.all([1, 2, 3, 4].map(() => generateSecret(file)));
    expect([...new Set(secrets)]).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/)]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test.each(['', '\0\0\0\0'])('that a crash left as %j gets a key', async (left) => {
    const file = newFile();
    mkdirSync(join(file, '..'));
    writeFileSync(file, left);
    expect(await generateSecret(file)).toMatch(/^[0-9a-f]{64}$/);
  });
});

test.runIf(IS_THOROUGH)('a backup holds no key, and opens whole beside the key file', async () => {
  const [location, copy] = [newFolder(), newEmptyFolder()];
  const [secrets, session] = await asServer(location, {}, async (store) => [
    await fillIn(store),
    store.secrets.sessionSecret,
  ]);
  const file = await backupOf(location);
  const hashKeys = ['hex', 'base64', 'base64url'].map((encoding) => secrets.hashKey.toString(encoding));
  for (const secret of [keyIn(location), session, 's3cret', ...hashKeys])
    expect(textOfBackup(file)).not.toContain(secret);

  copyFileSync(keyFileOf(location), keyFileOf(copy));
  expect((await restore(copy, file, {})).keys).toMatchObject({ locked: [], resealed: 0 });
  await asServer(copy, {}, async (store) => {
    expect([await secretsOf(store), store.secrets.sessionSecret]).toEqual([secrets, session]);
  });
});

describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
  const LOCKED = [
    { kind: 'connection', metalake: 'm', name: 'shop' },
    { kind: 'hashKey', metalake: 'm' },
  ];

  test("a metalake's hash key is its own, the same for servers that ask at once, and outlasts a rename", async () => {
    const location = await newPostgresDatabase();
    const databases = await Promise.all([1, 2, 3].map(() => openDatabase(location, {})));
    const stores = databases.map((database) => new Store(database));
    for (const name of ['m', 'other']) await stores[0].createMetalake(admin, name);
    const [key, ...others] = await Promise.all(stores.map(({ secrets }) => secrets.hashKey(1)));
    expect([key.length, ...others]).toEqual([32, key, key]);
    expect(await stores[1].secrets.hashKey(2)).not.toEqual(key);
    await stores[2].write(admin, 'm', [{ op: 'metalake.update', value: { name: 'renamed' } }], { route: 'test' });
    await Promise.all(databases.map((database) => database.close()));
    expect(await asServer(location, {}, ({ secrets }) => secrets.hashKey(1))).toEqual(key);
  });

  test.each(['TAGWARDEN_ENCRYPTION_SECRET', 'NEXTAUTH_SECRET'])(
    '%s, set later, takes over from the file',
    async (name) => {
      const location = await newPostgresDatabase();
      const secrets = await asServer(location, {}, fillIn);
      await asServer(location, { [name]: 'first' }, (_, status) =>
        expect(status).toMatchObject({ resealed: 2, file: undefined }),
      );
      const another = elsewhere(location);
      expect(await asServer(another, { [name]: 'first' }, secretsOf)).toEqual(secrets);
      expect(readdirSync(another.data)).toEqual([]);
      await asServer(location, {}, (_, status) => expect(status.locked).toEqual(LOCKED));

      // A new secret takes over in turn, from an old one in the file.
      writeFileSync(keyFileOf(another), 'first\r\n');
      await asServer(another, { [name]: 'second' }, (_, status) => expect(status.isForeign).toBe(false));
      expect(await asServer(elsewhere(location), { [name]: 'second' }, secretsOf)).toEqual(secrets);
    },
  );

  test('a server with another key is told so, even while nothing is encrypted, and changes nothing', async () => {
    const first = await newPostgresDatabase();
    const second = elsewhere(first);
    const warningsAt = (location, env = {}) =>
      asServer(location, env, (_, status) => keyWarnings(status, location).join('\n'));
    expect(await warningsAt(first)).toBe('');
    expect(await warningsAt(second)).toContain('set TAGWARDEN_ENCRYPTION_SECRET');

    const [secrets, session] = await asServer(first, {}, async (store) => [
      await fillIn(store),
      store.secrets.sessionSecret,
    ]);
    await asServer(second, {}, async (store, status) => {
      expect(status).toMatchObject({ isForeign: true, locked: LOCKED });
      expect(await store.secrets.hashKey(1)).toBeUndefined();
      await expect(passwordIn(store)).rejects.toThrow(/cannot be decrypted.*TAGWARDEN_ENCRYPTION_SECRET/);
    });
    const env = { TAGWARDEN_ENCRYPTION_SECRET: keyIn(first) };
    await asServer(second, env, async (store) => {
      expect([await secretsOf(store), store.secrets.sessionSecret]).toEqual([secrets, session]);
    });
    expect([await warningsAt(first), await warningsAt(second, env)]).toEqual(['', '']);
  });

  test.runIf(IS_THOROUGH)(
    'a restore without the key opens, says what to enter again, and can go on with a new key',
    async () => {
      const [source, copy] = [await newPostgresDatabase(), await newPostgresDatabase()];
      const { hashKey } = await asServer(source, {}, fillIn);
      const restored = tagwarden(copy, ['restore', await backupOf(source)]);
      expect(restored.status).toBe(0);
      expect(restored.stdout).toMatch(
        /connection "shop" in "m"\n.*HASH mask in "m"[^]*enter those passwords again, and run/,
      );
      await asServer(copy, {}, async (store) => {
        await enterPassword(store);
        expect(await secretsOf(store)).toEqual({ password: LOGIN.password, hashKey: undefined });
      });

      expect(tagwarden(copy, ['reset-key'], 'n\n').status).toBe(1);
      expect(await asServer(copy, {}, ({ secrets }) => secrets.hashKey(1))).toBeUndefined();
      expect(tagwarden(copy, ['reset-key', '--yes'])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('"m" again'),
      });
      await asServer(copy, {}, async (store, status) => {
        expect(keyWarnings(status, copy)).toEqual([]);
        const renewed = await store.secrets.hashKey(1);
        expect([renewed.length, renewed.equals(hashKey)]).toEqual([32, false]);
        const { events } = await store.securityLog.page(1, true, { kind: 'HASH_KEY_RESET', skip: 0, take: 9 });
        expect(events).toHaveLength(1);
      });
    },
  );
});

describe('a store that holds its own keys', () => {
  const backup = fixtureOf(KEYS_INSIDE, 'store.backup');
  const [oldKey, oldSession] = ['encryptionSecret', 'sessionSecret'].map(
    (name) => new RegExp(`"${name}","([^"]+)"`).exec(textOfBackup(backup))[1],
  );
  const expectPassword = async (store) =>
    expect(await passwordIn(store, SAMPLE.metalake)).toBe(SAMPLE.connectionPassword);

  const filesWithOldKeys = ({ folder }) =>
    readdirSync(folder, { recursive: true }).filter((name) => {
      const bytes = statSync(join(folder, name)).isFile() && readFileSync(join(folder, name));
      return bytes && (bytes.includes(oldKey) || bytes.includes(oldSession));
    });

  test('has them in none of its files once it has been opened, and they open nothing in it', async () => {
    const location = folderOf(KEYS_INSIDE);
    expect(filesWithOldKeys(location).length).toBeGreaterThan(1);
    await asServer(location, {}, async (store, status) => {
      expect(status).toMatchObject({ hasMoved: true, resealed: 3, locked: [] });
      await expectPassword(store);
      const { url, sealedPassword } = (await store.targets.find(1, 'shop')).login;
      expect(new Keyring([oldKey]).open(url, sealedPassword)).toBeUndefined();
      expect(store.secrets.sessionSecret).not.toBe(oldSession);
      expect(filesWithOldKeys(location)).toEqual([]);
    });
  });

  test('has them in none of its files once it has been restored', async () => {
    const location = newEmptyFolder();
    expect((await restore(location, backup, {})).keys).toMatchObject({ hasMoved: true, resealed: 3 });
    expect(filesWithOldKeys(location)).toEqual([]);
  });

  describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
    const everythingIn = async (location) => textOfBackup(await backupOf(location)).replace(/"at":"[^"]*"/, '');

    test('is left as it was where a generated key could not be kept', async () => {
      const location = await databaseOf(KEYS_INSIDE);
      const before = await everythingIn(location);
      await expect(openDatabase(location, { TAGWARDEN_EPHEMERAL: '1' })).rejects.toThrow(
        'set TAGWARDEN_ENCRYPTION_SECRET',
      );
      const blocked = { url: location.url, data: 'package.json/data' };
      await expect(openDatabase(blocked, {})).rejects.toThrow(/Cannot write the key file.*TAGWARDEN_ENCRYPTION_SECRET/);
      mkdirSync(keyFileOf(location));
      await expect(openDatabase(location, {})).rejects.toThrow('Cannot read the key file');
      rmSync(keyFileOf(location), { recursive: true });
      expect(await everythingIn(location)).toBe(before);

      await asServer(location, { TAGWARDEN_EPHEMERAL: '1', TAGWARDEN_ENCRYPTION_SECRET: 'given' }, expectPassword);
      expect(existsSync(keyFileOf(location))).toBe(false);
      expect(await everythingIn(location)).not.toMatch(new RegExp(`${oldKey}|${oldSession}`));
    });

    test('loses nothing, at whichever statement of the move its connection is cut', async () => {
      const location = await databaseOf(KEYS_INSIDE);
      const { query: send } = pg.Client.prototype;
      const cutAt = [];
      for (let last = 0; cutAt.at(-1) !== 'COMMIT'; last++) {
        let sent = -Infinity;
        vi.spyOn(pg.Client.prototype, 'query').mockImplementation(function (text, ...rest) {
          if (text === 'SELECT name, value FROM settings') sent = 0;
          if (sent++ === last) {
            cutAt.push(text);
            this.connection.stream.destroy();
          }
          return send.call(this, text, ...rest);
        });
        await expect(openDatabase(location, {})).rejects.toThrow('Cannot open the database');
        vi.restoreAllMocks();
        const { rows } = await query(location.url, `SELECT value FROM settings WHERE name = 'encryptionSecret'`);
        expect(rows).toEqual([{ value: oldKey }]);
      }
      expect(cutAt).toContain('TRUNCATE settings');
      await asServer(location, {}, expectPassword);
    });
  });
});
