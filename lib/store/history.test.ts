import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES } from '@/test/databases';
import { dice, edited, NOW, randomWorld } from '@/test/random-world';
import { actionsFor } from '@/test/reference';
import { loadBundle } from '../changes';
import { keysFor } from '../changes/touched';
import { check } from '../engine';
import { refuseIfStale } from '../services/bundles';
import { Requester } from '../services/requester';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Store } from './store';

const via = { route: 'test' };
const SECRETS = 'lakehouse.finance.secrets';
const certify = (object) => [{ op: 'tag.assign', object, tag: 'certified', values: [] }];

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`the history on ${kind}`, () => {
    let location, database, store;
    const open = async () => (store = new Store((database = await openDatabase(location))));
    const restart = () => database.close().then(open);
    beforeAll(async () => {
      location = await newLocation();
      await open();
    });
    afterAll(() => database.close());

    const company = async (name) => {
      const { changes } = await loadBundle(readFileSync('cases/certified-finance.yaml', 'utf8'), 'case.yaml');
      return store.createMetalake(admin, name, changes);
    };

    test('a rename is replayed as it was stored: tests follow it, but did not in the first format of the log', async () => {
      const rename = (name, to) => [{ op: 'user.update', name, value: { name: to } }];
      const usersAt = async (live, revision) =>
        (await store.history.stateAt(live, revision)).state.tests.map(({ user }) => user);
      const { metalakeId } = await company('renamed');
      const renamed = await store.write(admin, 'renamed', rename('alice', 'alicia'), via);
      await store.write(admin, 'renamed', certify(SECRETS), { ...via, reason: 'To have a later revision' });
      await restart();
      const live = await store.current('renamed');
      expect(live.state.tests).toEqual(renamed.state.tests);
      expect(await usersAt(live, 2)).toContain('alicia');
      expect(await usersAt(live, 2)).not.toContain('alice');

      await database.use((prisma) => prisma.logEntry.updateMany({ where: { metalakeId }, data: { format: 1 } }));
      await restart();
      expect(await usersAt(await store.current('renamed'), 2)).toEqual(await usersAt(live, 1));
    });

    test('the decisions at every past revision are what they were when it was current, across a restart', async () => {
      const d = dice(3);
      let world = randomWorld(d);
      const requests = world.objects.flatMap((o) =>
        actionsFor(o).flatMap((action) =>
          world.users.map(({ name }) => ({ user: name, action, object: o.fullName, at: NOW })),
        ),
      );
      const decisions = ({ state }) => JSON.stringify(requests.map((request) => check(state, request)));
      const then = new Map([
        [1, decisions(await store.createMetalake(admin, 'm', [{ op: 'bundle.load', bundle: world }]))],
      ]);
      for (let round = 0; round < 25; round++) {
        const snapshot = await store.write(
          admin,
          'm',
          [{ op: 'bundle.load', bundle: (world = edited(d, world)) }],
          via,
        );
        then.set(snapshot.revision, decisions(snapshot));
      }
      expect(new Set(then.values()).size).toBeGreaterThan(5);

      await restart();
      const live = await store.current('m');
      for (const [revision, expected] of d.shuffled([...then]))
        expect(decisions(await store.history.stateAt(live, revision))).toBe(expected);
      await expect(store.history.stateAt(live, live.revision + 1)).rejects.toThrow(`The latest is ${live.revision}.`);
    });

    test('breaking a test takes a reason, which the history keeps', async () => {
      await company('reasoned');
      await expect(store.write(admin, 'reasoned', certify(SECRETS), { ...via, reason: ' ' })).rejects.toThrow(
        'not certified',
      );
      const live = await store.write(admin, 'reasoned', certify(SECRETS), { ...via, reason: 'Reviewed' });
      const { entries } = await store.history.entries(live, { take: 1 });
      expect(entries).toMatchObject([{ revision: 2, reason: 'Reviewed', broken: ['test not certified'] }]);
    });

    test('the refusal that asks for a reason names only the checks that the writer may see', async () => {
      const { changes } = await loadBundle(readFileSync('test/two-catalogs.yaml', 'utf8'), 'world.yaml');
      const { metalakeId, state } = await store.createMetalake(admin, 'discreet', changes);
      const manny = { name: 'manny', accounts: [{ metalakeId, userId: state.users.byName.get('manny').id }] };
      const opening = (...objects) => objects.map((object) => ({ op: 'tag.assign', object, tag: 'open', values: [] }));
      const refusal = (...objects) =>
        store
          .write(manny, 'discreet', opening(...objects), via)
          .catch(({ faults }) => faults.map(({ message }) => message));
      const ask = 'To apply it all the same, give a reason.';

      expect(await refusal('hr.pay.salaries')).toEqual([
        'A test or guardrail breaks on access that you may not see.',
        ask,
      ]);
      expect(await refusal('hr.pay.salaries', 'sales.eu.leads')).toEqual([
        expect.stringContaining('bob reads no leads'),
        ask,
      ]);
      const live = await store.write(manny, 'discreet', opening('hr.pay.salaries'), { ...via, reason: 'Agreed' });
      expect((await store.history.entries(live, { take: 1 })).entries[0].broken).toEqual([
        'test bob reads no salaries',
      ]);
      await expect(refuseIfStale(await Requester.open(manny, 'discreet', store), changes)).rejects.toThrow(
        'VIEW_ACCESS',
      );
    });

    test('the history is filtered by person, object, tag and policy, under earlier names too', async () => {
      await company('filtered');
      const policy = 'analyst_read_certified_finance';
      let live;
      for (const changes of [
        [{ op: 'group.addMember', group: 'finance', kind: 'user', name: 'bob' }],
        certify('lakehouse.hr'),
        [{ op: 'policy.update', name: policy, value: { comment: 'Why' } }],
        [{ op: 'policy.update', name: policy, value: { name: 'renamed' } }],
        [{ op: 'object.delete', name: SECRETS }],
      ]) {
        live = await store.write(admin, 'filtered', changes, { ...via, reason: 'A test' });
      }
      const revisions = async (...filters) => {
        const query = { take: 10, filters: filters.map(([kind, name]) => ({ keys: keysFor(live.state, kind, name) })) };
        return (await store.history.entries(live, query)).entries.map(({ revision }) => revision);
      };
      expect(await revisions(['user', 'bob'])).toEqual([2, 1]);
      expect(await revisions(['user', 'dan'])).toEqual([1]);
      expect(await revisions(['object', 'lakehouse.hr.staff'])).toEqual([3, 1]);
      expect(await revisions(['object', 'lakehouse.finance'])).toEqual([6, 1]);
      expect(await revisions(['object', SECRETS])).toEqual([6, 1]);
      expect(await revisions(['tag', 'certified'])).toEqual([5, 4, 3, 1]);
      expect(await revisions(['policy', 'renamed'])).toEqual([5, 4, 1]);
      expect(await revisions(['tag', 'certified'], ['object', 'lakehouse'])).toEqual([3, 1]);
    });
  });
}
