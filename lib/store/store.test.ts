import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES, hasLocalPostgres, hasPostgres, newPostgresDatabase, newPostgresServer } from '@/test/databases';
import { enough, seeds } from '@/test/effort';
import { attributeWorld, dice, edited, randomWorld, withGuardrails } from '@/test/random-world';
import { loadBundle } from '../changes';
import { LIMITS } from '../model/limits';
import { ADMINISTRATOR as admin } from './actor';
import { loadSnapshot } from './load';
import { beginning, replay } from './log';
import { openDatabase } from './open';
import { Store } from './store';

const via = { route: 'test' };
const load = (bundle) => [{ op: 'bundle.load', bundle: { version: 1, ...bundle } }];
const addUser = (name) => [{ op: 'user.create', value: { name } }];
const rename = (name) => [{ op: 'metalake.update', value: { name } }];
const refusal = (kind, text = '') => ({ name: 'Refusal', kind, message: expect.stringContaining(text) });
const actorIn = ({ metalakeId, state }, name) => ({
  name,
  isAdministrator: false,
  accounts: [{ metalakeId, userId: state.users.byName.get(name).id }],
});

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`the store on ${kind}`, () => {
    let location, database, store;
    const open = async () => {
      database = await openDatabase(location);
      store = new Store(database);
    };
    beforeAll(async () => {
      location = await newLocation();
      await open();
    });
    afterAll(() => database.close());

    const logOf = async (name) => (await store.history.entries(await store.current(name), { take: 5 })).entries;
    const inTransaction = (work) => database.use((prisma) => prisma.$transaction(work));
    const expectRowsToHold = async (snapshot) =>
      expect(await inTransaction((tx) => loadSnapshot(tx, snapshot.metalakeId))).toStrictEqual(snapshot);

    test.each(['public/sample-company.yaml', 'cases/filters-and-masks.yaml', 'cases/owners.yaml'])(
      'the rows of %s give back the state that was committed',
      async (file) => {
        const { changes } = await loadBundle(readFileSync(file, 'utf8'), file);
        await expectRowsToHold(await store.createMetalake(admin, file, changes));
      },
    );

    test('after each of many random writes the rows hold the state, and the log rebuilds every revision', async () => {
      const d = dice(7);
      const history = [await store.createMetalake(admin, 'm')];
      let world;
      for (const round of seeds(60).keys()) {
        world = round % 4 === 0 ? (round % 8 === 0 ? randomWorld : attributeWorld)(d) : edited(d, world);
        if (round % 2 === 1) world = withGuardrails(d, world);
        history.push(await store.write(admin, 'm', load(world), { ...via, reason: 'It may break a guardrail.' }));
        await expectRowsToHold(history.at(-1));
      }
      expect(history.at(-1).revision).toBeGreaterThan(enough(40));
      for (const snapshot of history) {
        const rebuilt = await inTransaction((tx) => replay(tx, beginning(snapshot.metalakeId), snapshot.revision));
        expect(rebuilt).toStrictEqual(snapshot);
      }
    });

    test('odd names, the longest name and the order of keys in custom content come back as they were', async () => {
      const longest = Array.from({ length: LIMITS.nameLength }, (_, i) => String.fromCodePoint(0x4e00 + i * 23)).join(
        '',
      );
      const names = [
        '__proto__',
        'a.b',
        'Zoë',
        '<script>',
        `'); DROP TABLE users; --`,
        '{"a",NULL}\\',
        'NULL',
        longest,
      ];
      const content = JSON.parse('{"zebra":null,"__proto__":{"bb":1e21,"a":[null]}}');
      const bundle = {
        metalake: 'ignored',
        users: names.map((name) => ({ name, comment: '', attributes: Object.fromEntries([[name, names]]) })),
        tags: [{ name: 't', allowedValues: names }],
        policies: [
          { name: 'keys', policyType: 'custom', content, bindings: [{ tag: 'system_all' }] },
          { name: 'null', policyType: 'custom', content: null },
        ],
      };
      const snapshot = await store.createMetalake(admin, 'a/b% __proto__', load(bundle));
      await expectRowsToHold(snapshot);
      database.snapshots.clear();
      const { state } = await store.current('a/b% __proto__');
      expect(JSON.stringify(state.policies.byName.get('keys').content)).toBe(JSON.stringify(content));
    });

    test('a table with more rows than a batch or a page is written and read whole', async () => {
      const columns = Array.from({ length: 20_500 }, (_, i) => ({ name: `c${i}` }));
      const objects = [{ type: 'TABLE', fullName: 'c.s.wide', columns }];
      await expectRowsToHold(await store.createMetalake(admin, 'wide', load({ metalake: 'wide', objects })));
    });

    test('where things came from is kept', async () => {
      const origins = [
        { source: 'dbt', itself: true, tags: ['t'], roles: ['r'], users: ['u'], owners: [{ user: 'u' }] },
      ];
      const bundle = {
        metalake: 'x',
        users: [{ name: 'u', roles: ['r'], origins }],
        groups: [{ name: 'g', users: ['u'], origins }],
        roles: [{ name: 'r' }],
        tags: [{ name: 't' }],
        collections: [{ name: 'd', type: 'DOMAIN', owners: [{ user: 'u' }], origins }],
        objects: [{ type: 'TABLE', fullName: 'c.s.t', tags: ['t'], origins }],
        policies: [{ name: 'p', policyType: 'custom', origins }],
      };
      const first = await store.createMetalake(admin, 'origins', load(bundle));
      const { users, groups, collections, policies } = first.state;
      const holders = [
        users.byName.get('u'),
        groups.byName.get('g'),
        collections.byName.get('d'),
        policies.byName.get('p'),
      ];
      expect(holders.map((holder) => holder.origins[0].source)).toEqual(['dbt', 'dbt', 'dbt', 'dbt']);
      await expectRowsToHold(first);
      const changes = [
        { op: 'user.delete', name: 'u' },
        { op: 'tag.delete', name: 't' },
      ];
      const second = await store.write(admin, 'origins', changes, via);
      await expectRowsToHold(second);
      expect((await store.history.stateAt(second, 1)).state).toEqual(first.state);
    });

    test('one write can swap two names, and give a deleted name to something new', async () => {
      await store.createMetalake(admin, 'swap', ['a', 'b', 'c'].flatMap(addUser));
      const move = (name, to) => ({ op: 'user.update', name, value: { name: to } });
      const changes = [
        move('a', 'x'),
        move('b', 'a'),
        move('x', 'b'),
        { op: 'user.delete', name: 'c' },
        ...addUser('c'),
      ];
      await expectRowsToHold(await store.write(admin, 'swap', changes, via));
    });

    test('a write that changes nothing makes no revision, but is still authorized', async () => {
      const first = await store.createMetalake(admin, 'idle', addUser('bob'));
      const undone = [...addUser('x'), { op: 'user.delete', name: 'x' }];
      expect(await store.write(admin, 'idle', undone, via)).toEqual(first);
      await expectRowsToHold(first);
      const same = [{ op: 'user.update', name: 'bob', value: { enabled: true } }];
      await expect(store.write(actorIn(first, 'bob'), 'idle', same, via)).rejects.toMatchObject(refusal('forbidden'));
    });

    test("a bundle that leaves the administrator out keeps their user's identity", async () => {
      const idOf = ({ state }) => state.users.byName.get('admin').id;
      const first = await store.createMetalake(admin, 'kept', load({ metalake: 'kept' }));
      const second = await store.write(admin, 'kept', load({ metalake: 'kept', users: [{ name: 'bob' }] }), via);
      expect([second.revision, idOf(second)]).toEqual([2, idOf(first)]);
    });

    test('a refused write leaves nothing behind', async () => {
      const first = await store.createMetalake(admin, 'refused');
      const faulty = [...addUser('fine'), { op: 'user.delete', name: 'nobody' }];
      await expect(store.write(admin, 'refused', faulty, via)).rejects.toThrow('"nobody"');
      const message = 'a\0b';
      await expect(store.write(admin, 'refused', addUser('fine'), { ...via, message })).rejects.toThrow('NUL');
      // The log entry fails after the rows are written.
      await expect(store.write(admin, 'refused', addUser('fine'), { route: message })).rejects.toThrow();
      await expectRowsToHold(first);
      expect(await store.current('refused')).toEqual(first);
    });

    test('a preview gives what the write would, or its refusal, and stores nothing', async () => {
      const first = await store.createMetalake(admin, 'preview', addUser('bob'));
      const { before, after, revision } = await store.preview(admin, 'preview', addUser('x'));
      expect({ before, revision }).toEqual({ before: first.state, revision: 1 });
      await expectRowsToHold(first);
      await expect(store.preview(actorIn(first, 'bob'), 'preview', addUser('x'))).rejects.toMatchObject(
        refusal('forbidden'),
      );
      expect((await store.write(admin, 'preview', addUser('x'), via)).state).toEqual(after);
    });

    test('an owner writes, and the log says who, when, how and why', async () => {
      const bundle = { metalake: 'x', users: [{ name: 'pat' }], owners: [{ user: 'pat' }] };
      const pat = actorIn(await store.createMetalake(admin, 'logged', load(bundle), { route: 'first' }), 'pat');
      const start = Date.now();
      await store.write(pat, 'logged', addUser('x'), { route: 'console', message: 'Add x' });
      const log = await logOf('logged');
      const rest = { at: expect.any(Number), broken: [] };
      expect(log).toEqual([
        { revision: 2, actor: 'pat', route: 'console', message: 'Add x', title: 'Add x', ...rest },
        { revision: 1, actor: 'admin', route: 'first', title: 'Created the metalake', ...rest },
      ]);
      expect(log[0].at).toBeGreaterThanOrEqual(start);
      expect(log[0].at).toBeLessThanOrEqual(Date.now());
    });

    test('an outsider learns nothing from a faulty write, not even whether the metalake exists', async () => {
      const bob = actorIn(await store.createMetalake(admin, 'home', addUser('bob')), 'bob');
      await store.createMetalake(admin, 'secret', addUser('bob'));
      for (const name of ['secret', 'secrets']) {
        await expect(store.write(bob, name, [{ op: 'user.delete', name: 'bobb' }], via)).rejects.toMatchObject({
          kind: 'forbidden',
          message: `There is no metalake "${name}" in which you are an enabled user.`,
        });
      }
      await expect(store.current('secrets')).rejects.toMatchObject(refusal('missing', 'Did you mean "secret"?'));
      await expect(store.createMetalake(bob, 'mine')).rejects.toMatchObject(refusal('forbidden'));
      await expect(store.deleteMetalake(bob, 'home')).rejects.toMatchObject(refusal('forbidden'));
    });

    test('twenty writers at once lose no update', async () => {
      await store.createMetalake(admin, 'busy');
      const writes = Array.from({ length: 20 }, (_, i) => store.write(admin, 'busy', addUser(`u${i}`), via));
      expect(new Set((await Promise.all(writes)).map(({ revision }) => revision)).size).toBe(20);
      const last = await store.current('busy');
      expect([last.revision, last.state.users.byId.size]).toEqual([21, 21]);
      await expectRowsToHold(last);
    });

    test('a metalake can be renamed, but not to a name that is taken or that no URL can hold', async () => {
      const { metalakeId } = await store.createMetalake(admin, 'old');
      await store.createMetalake(admin, 'taken');
      for (const name of ['taken', '.', '..', '', 'a\0']) {
        await expect(store.write(admin, 'old', rename(name), via)).rejects.toMatchObject(refusal('invalid'));
        await expect(store.preview(admin, 'old', rename(name))).rejects.toMatchObject(refusal('invalid'));
        await expect(store.createMetalake(admin, name)).rejects.toMatchObject(refusal('invalid'));
      }
      await store.write(admin, 'old', rename('renamed'), via);
      expect(await store.current('renamed')).toMatchObject({ metalakeId, revision: 2 });
      await expect(store.current('old')).rejects.toMatchObject(refusal('missing'));
    });

    test('a new metalake with an old name inherits nothing', async () => {
      const first = await store.createMetalake(admin, 'again', addUser('bob'));
      const bob = actorIn(first, 'bob');
      await database.use((prisma) => store.credentials.setPassword(prisma, bob.accounts[0], 'hash'));
      await store.deleteMetalake(admin, 'again');
      const second = await store.createMetalake(admin, 'again', addUser('bob'));
      expect(await logOf('again')).toHaveLength(1);
      expect(await store.credentials.hasPassword(actorIn(second, 'bob').accounts[0])).toBe(false);
      await expect(store.open(bob, 'again')).rejects.toMatchObject(refusal('forbidden'));
    });

    test('a process that is behind reads the rows if it cannot read the log', async () => {
      const first = await store.createMetalake(admin, 'format');
      const second = await store.write(admin, 'format', addUser('x'), via);
      const where = { metalakeId: first.metalakeId, revision: 2 };
      await database.use((prisma) => prisma.logEntry.updateMany({ where, data: { format: 99, changes: '?' } }));
      database.snapshots.set(first.metalakeId, first);
      expect(await store.current('format')).toEqual(second);
    });

    test('everything is there after a restart', async () => {
      await store.createMetalake(admin, 'durable', load(randomWorld(dice(1))));
      const last = await store.write(admin, 'durable', addUser('x'), via);
      await database.close();
      await open();
      expect(await store.current('durable')).toStrictEqual(last);
    });
  });
}

test.skipIf(!hasPostgres)("two processes on one server see each other's writes at once, and lose none", async () => {
  const location = await newPostgresDatabase();
  const databases = await Promise.all([openDatabase(location), openDatabase(location)]);
  const stores = databases.map((database) => new Store(database));
  const created = await Promise.allSettled(stores.map((store) => store.createMetalake(admin, 'shared')));
  expect(created.flatMap(({ reason }) => reason ?? [])).toMatchObject([refusal('invalid', 'already')]);

  await Promise.all(Array.from({ length: 20 }, (_, i) => stores[i % 2].write(admin, 'shared', addUser(`u${i}`), via)));
  const last = await stores[0].write(admin, 'shared', addUser('last'), via);
  expect([last.revision, last.state.users.byId.size]).toEqual([22, 22]);
  expect(await stores[1].current('shared')).toStrictEqual(last);

  await stores[0].deleteMetalake(admin, 'shared');
  const reborn = await stores[0].createMetalake(admin, 'shared');
  expect(await stores[1].current('shared')).toStrictEqual(reborn);
  await Promise.all(databases.map((database) => database.close()));
});

test.skipIf(!hasLocalPostgres)(
  'while the server is down nothing is answered from memory, and then it recovers',
  async () => {
    const server = await newPostgresServer();
    const database = await openDatabase({ url: server.url });
    const store = new Store(database);
    await store.createMetalake(admin, 'prod');
    server.stop();
    await expect(store.current('prod')).rejects.toMatchObject(refusal('unavailable'));
    await expect(store.write(admin, 'prod', addUser('x'), via)).rejects.toMatchObject(refusal('unavailable'));
    server.start();
    expect((await store.write(admin, 'prod', addUser('x'), via)).revision).toBe(2);
    await database.close();
  },
);
