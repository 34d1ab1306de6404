import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { digest, verifyPassword } from '../lib/auth/hash';
import { actorOfProof } from '../lib/auth/sessions';
import { loadBundle } from '../lib/changes';
import { exportBundle } from '../lib/model/export';
import { refuseIfStale } from '../lib/services/bundles';
import { listDrafts, openDraft } from '../lib/services/drafts';
import { openConnection } from '../lib/services/imports/connections';
import { listImports } from '../lib/services/imports/reports';
import { ProposalReader } from '../lib/services/proposals/reader';
import { Requester } from '../lib/services/requester';
import { ADMINISTRATOR as admin } from '../lib/store/actor';
import { restore } from '../lib/store/backup';
import { readBackup } from '../lib/store/backup/format';
import { shareDatabase } from '../lib/store/database';
import { keyFileOf } from '../lib/store/location';
import { beginning, replay } from '../lib/store/log';
import { openDatabase } from '../lib/store/open';
import { Store } from '../lib/store/store';
import { travelTo } from './accounts';
import { DATABASES, hasPostgres, newEmptyFolder } from './databases';
import { databaseOf, fixtureOf, folderOf } from './releases';
import { SAMPLE } from './sample-store';

const RELEASES = readdirSync('test/fixtures')
  .filter((name) => /^\d/.test(name))
  .sort();

afterEach(() => vi.useRealTimers());

test('the fixtures of every release so far are here', () => {
  expect(RELEASES).toEqual(expect.arrayContaining(['0014-3fbbddd']));
});

describe.each(RELEASES)('what was written with the migrations up to %s', (release) => {
  const [backup, bundle, archive, more] = ['store.backup', 'bundle.yaml', 'folder.tar.br', 'written.json'].map((name) =>
    fixtureOf(release, name),
  );
  const { fingerprint, ...written } = parse(readFileSync(bundle, 'utf8'));

  async function expectWhole(location) {
    const database = await openDatabase(location, {});
    shareDatabase(database);
    onTestFinished(() => database.close());
    const store = new Store(database);
    // When nothing in it had expired.
    travelTo(new Date((await readBackup(backup)).at));
    const live = await store.current(SAMPLE.metalake);
    const { metalakeId, revision } = live;
    expect(exportBundle(live.state)).toEqual(written);
    expect(await database.use((prisma) => replay(prisma, beginning(metalakeId), revision))).toStrictEqual(live);
    expect((await store.history.stateAt(live, 2)).state.users.byName.has('leaver')).toBe(true);

    const requester = await Requester.open(admin, SAMPLE.metalake);
    const draft = (await listDrafts(requester)).find(({ name }) => name === 'A joiner');
    expect((await openDraft(requester, draft.id)).state.users.byName.has('joiner')).toBe(true);
    expect(await new ProposalReader(requester).open()).toMatchObject([{ proposal: { reason: 'A report' } }]);
    const [{ hash }] = await store.credentials.passwords(SAMPLE.user);
    expect(await verifyPassword(SAMPLE.password, hash)).toBe(true);
    expect(await store.tokens.use(digest(SAMPLE.token))).toMatchObject({ name: SAMPLE.user });
    const password = SAMPLE.connectionPassword;
    expect((await openConnection(requester, 'shop')).login).toMatchObject({ password });
    expect(await store.secrets.open((await store.targets.find(metalakeId, 'shop')).login)).toMatchObject({
      password,
    });
    expect(await listImports(requester)).toMatchObject([{ name: 'Import' }]);

    const { session, target, targetPassword } = JSON.parse(readFileSync(more, 'utf8'));
    expect(await actorOfProof(session)).toMatchObject({ name: SAMPLE.user });
    const found = await store.targets.find((await store.current('second')).metalakeId, 'db');
    expect(target).toMatchObject({
      progress: { inForce: { revision: 2 } },
      drift: expect.arrayContaining([expect.anything()]),
    });
    expect({ ...found, drift: await store.targets.drift(found.id) }).toMatchObject(target);
    expect((await store.secrets.open(found.login)).password).toBe(targetPassword);

    // It takes writes, and still knows the file that it exported.
    await store.write(admin, SAMPLE.metalake, [{ op: 'user.create', value: { name: 'later' } }], { route: 'test' });
    const file = [{ op: 'bundle.load', bundle: { fingerprint, ...written } }];
    await expect(refuseIfStale(await requester.reopen(), file)).rejects.toThrow(`revision ${revision}:`);
    expect((await store.createMetalake(admin, 'fourth')).metalakeId).toBe(4);
  }

  test('its bundle loads whole', async () => {
    expect(exportBundle((await loadBundle(readFileSync(bundle, 'utf8'), bundle)).state)).toEqual(written);
  });

  /** The key file of a release that had one goes where its user would put it. */
  function withKey(location) {
    const key = fixtureOf(release, 'secret.key');
    if (existsSync(key)) copyFileSync(key, keyFileOf(location));
    return location;
  }

  for (const { kind, isAvailable, newEmpty } of DATABASES) {
    // The newest release is restored on both kinds, and the older ones on the quicker kind.
    const isWanted = release === RELEASES.at(-1) || hasPostgres === (newEmpty !== newEmptyFolder);
    if (!isAvailable || !isWanted) continue;
    test(`its backup restores whole into ${kind}`, async () => {
      const location = withKey(await newEmpty());
      await restore(location, backup, {});
      await expectWhole(location);
    });
  }

  test.skipIf(!hasPostgres)('its PostgreSQL database opens whole', async () => {
    await expectWhole(withKey(await databaseOf(release)));
  });

  if (existsSync(archive)) test('its data folder opens whole', () => expectWhole(withKey(folderOf(release))));
});
