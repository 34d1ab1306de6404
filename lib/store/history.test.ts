import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES } from '@/test/databases';
import { dice, edited, NOW, randomWorld } from '@/test/random-world';
import { actionsFor } from '@/test/reference';
import { loadBundle } from '../changes';
import { keysFor } from '../changes/touched';
import { check } from '../engine';
import { ADMINISTRATOR as admin } from './actor';
import { claim } from './drafts';
import { openDatabase } from './open';
import { Store } from './store';

const via = { route: 'test' };
const SECRETS = 'lakehouse.finance.secrets';
const certify = (object) => [{ op: 'tag.assign', object, tag: 'certified', values: [] }];
const closing = (draft) => (tx, revision) => claim(tx, draft, revision);
const addUser = (name) => [{ op: 'user.create', value: { name } }];

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`drafts and history on ${kind}`, () => {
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

    test('a draft changes nothing live, survives a restart, and names the step that no longer fits', async () => {
      const first = await company('drafted');
      const id = await store.drafts.create(admin, first, 'Open up', { message: 'Certify', changes: certify(SECRETS) });
      await store.drafts.addStep(admin, first, id, { message: 'Add Zoë', changes: addUser('Zoë') });
      expect((await store.current('drafted')).revision).toBe(1);
      await store.write(admin, 'drafted', [{ op: 'object.delete', name: SECRETS }], { ...via, reason: 'Unused' });

      await restart();
      const live = await store.current('drafted');
      const draft = await store.drafts.open(admin, live, id);
      expect([...draft.stale]).toEqual([
        [draft.steps[0].id, expect.stringContaining(`There is no object "${SECRETS}"`)],
      ]);
      expect(draft.state.users.byName.has('Zoë')).toBe(true);

      await store.drafts.removeStep(admin, live, id, draft.steps[0].id);
      expect((await store.drafts.open(admin, live, id)).stale.size).toBe(0);
      await expect(store.drafts.open(admin, await company('other'), id)).rejects.toThrow('no such draft');
    });

    test('a draft holds what its author has the privileges for, and is theirs by identity', async () => {
      await company('guarded');
      const grant = (role, privileges) => ({ op: 'grant.add', role, type: 'METALAKE', effect: 'ALLOW', privileges });
      const live = await store.write(
        admin,
        'guarded',
        [
          ...['hiring', 'audit'].map((name) => ({ op: 'role.create', value: { name } })),
          grant('hiring', ['MANAGE_USERS']),
          grant('audit', ['VIEW_ACCESS', 'MANAGE_USERS']),
          { op: 'role.give', role: 'hiring', kind: 'user', name: 'alice' },
          { op: 'role.give', role: 'hiring', kind: 'user', name: 'bob' },
          { op: 'role.give', role: 'audit', kind: 'user', name: 'dan' },
        ],
        via,
      );
      const [alice, bob, auditor] = ['alice', 'bob', 'dan'].map((name) => ({
        name,
        isAdministrator: false,
        accounts: [{ metalakeId: live.metalakeId, userId: live.state.users.byName.get(name).id }],
      }));
      const { drafts } = store;
      const step = { message: 'Add y', changes: addUser('y') };
      const id = await drafts.create(alice, live, 'Hers', { message: 'Add x', changes: addUser('x') });
      await expect(drafts.addStep(alice, live, id, { message: 'Certify', changes: certify(SECRETS) })).rejects.toThrow(
        'APPLY_TAG on the tag "certified"',
      );

      const listed = async (actor, at = live) => (await drafts.list(actor, at)).map(({ name }) => name);
      expect([await listed(alice), await listed(auditor), await listed(bob)]).toEqual([['Hers'], ['Hers'], []]);
      await expect(drafts.open(bob, live, id)).rejects.toThrow('There is no such draft');
      for (const [actor, kind] of [
        [bob, 'missing'],
        [auditor, 'forbidden'],
      ]) {
        await expect(drafts.addStep(actor, live, id, step)).rejects.toMatchObject({ kind });
        await expect(drafts.removeStep(actor, live, id, 1)).rejects.toMatchObject({ kind });
        await expect(drafts.discard(actor, live, id)).rejects.toMatchObject({ kind });
      }
      await drafts.addStep(admin, live, id, step);
      expect((await drafts.open(alice, live, id)).steps.map(({ author }) => author)).toEqual(['alice', 'admin']);

      const rename = (name, to) => ({ op: 'user.update', name, value: { name: to } });
      const swapped = await store.write(admin, 'guarded', [rename('alice', 'alicia'), rename('bob', 'alice')], {
        ...via,
        reason: 'Renamed',
      });
      expect([await listed(alice, swapped), await listed(bob, swapped)]).toEqual([['Hers'], []]);
    });

    test('of two applies of one draft at once, one makes a revision and the other is refused', async () => {
      const live = await company('raced');
      const draft = await store.drafts.open(
        admin,
        live,
        await store.drafts.create(admin, live, 'Race', { message: 'Add x', changes: addUser('x') }),
      );
      const applying = () =>
        store.write(admin, 'raced', draft.steps[0].changes, { ...via, atRevision: 1 }, closing(draft));
      const results = await Promise.allSettled([applying(), applying()]);
      expect(results.map((result) => result.value?.revision ?? result.reason.kind).sort()).toEqual([2, 'stale']);
      expect((await store.drafts.open(admin, await store.current('raced'), draft.id)).appliedAs).toBe(2);
    });

    test('an apply is refused whole if its draft gained a step meanwhile', async () => {
      const live = await company('grown');
      const draft = await store.drafts.open(
        admin,
        live,
        await store.drafts.create(admin, live, 'Grows', { message: 'Add x', changes: addUser('x') }),
      );
      await store.drafts.addStep(admin, live, draft.id, { message: 'Add y', changes: addUser('y') });
      await expect(store.write(admin, 'grown', draft.steps[0].changes, via, closing(draft))).rejects.toMatchObject({
        kind: 'stale',
      });
      await restart();
      expect((await store.current('grown')).state.users.byName.has('x')).toBe(false);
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
      await expect(store.bundles.refuseIfStale(manny, 'discreet', changes)).rejects.toThrow('VIEW_ACCESS');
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
