import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES } from '@/test/databases';
import { loadBundle } from '../../changes';
import { ADMINISTRATOR as admin, userOf } from '../../store/actor';
import { claim } from '../../store/drafts';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { Requester } from '../requester';
import { addStep, createDraft, discardDraft, listDrafts, openDraft, removeStep } from '.';

const via = { route: 'test' };
const SECRETS = 'lakehouse.finance.secrets';
const certify = (object) => [{ op: 'tag.assign', object, tag: 'certified', values: [] }];
const closing = (draft) => (tx, revision) => claim(tx, draft, { by: { id: 1, name: 'admin' }, as: revision });
const addUser = (name) => [{ op: 'user.create', value: { name } }];

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`drafts on ${kind}`, () => {
    let location, database, store;
    const open = async () => (store = new Store((database = await openDatabase(location))));
    const restart = () => database.close().then(open);
    beforeAll(async () => {
      location = await newLocation();
      await open();
    });
    afterAll(() => database.close());

    const by = (actor, live) => new Requester(actor, { ...live, user: userOf(actor, live) }, store);
    const company = async (name) => {
      const { changes } = await loadBundle(readFileSync('cases/certified-finance.yaml', 'utf8'), 'case.yaml');
      return store.createMetalake(admin, name, changes);
    };

    test('a draft changes nothing live, survives a restart, and names the step that no longer fits', async () => {
      const first = await company('drafted');
      const id = await createDraft(by(admin, first), 'Open up', { message: 'Certify', changes: certify(SECRETS) });
      await addStep(by(admin, first), id, { message: 'Add Zoë', changes: addUser('Zoë') });
      expect((await store.current('drafted')).revision).toBe(1);
      await store.write(admin, 'drafted', [{ op: 'object.delete', name: SECRETS }], { ...via, reason: 'Unused' });

      await restart();
      const live = await store.current('drafted');
      const draft = await openDraft(by(admin, live), id);
      expect([...draft.stale]).toEqual([
        [draft.steps[0].id, expect.stringContaining(`There is no object "${SECRETS}"`)],
      ]);
      expect(draft.state.users.byName.has('Zoë')).toBe(true);

      await removeStep(by(admin, live), id, draft.steps[0].id);
      expect((await openDraft(by(admin, live), id)).stale.size).toBe(0);
      await expect(openDraft(by(admin, await company('other')), id)).rejects.toThrow('no such draft');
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
      const step = { message: 'Add y', changes: addUser('y') };
      const id = await createDraft(by(alice, live), 'Hers', { message: 'Add x', changes: addUser('x') });
      await expect(addStep(by(alice, live), id, { message: 'Certify', changes: certify(SECRETS) })).rejects.toThrow(
        'APPLY_TAG on the tag "certified"',
      );

      const listed = async (actor, at = live) => (await listDrafts(by(actor, at))).map(({ name }) => name);
      expect([await listed(alice), await listed(auditor), await listed(bob)]).toEqual([['Hers'], ['Hers'], []]);
      await expect(openDraft(by(bob, live), id)).rejects.toThrow('There is no such draft');
      for (const [actor, kind] of [
        [bob, 'missing'],
        [auditor, 'forbidden'],
      ]) {
        await expect(addStep(by(actor, live), id, step)).rejects.toMatchObject({ kind });
        await expect(removeStep(by(actor, live), id, 1)).rejects.toMatchObject({ kind });
        await expect(discardDraft(by(actor, live), id)).rejects.toMatchObject({ kind });
      }
      await addStep(by(admin, live), id, step);
      expect((await openDraft(by(alice, live), id)).steps.map(({ author }) => author)).toEqual(['alice', 'admin']);

      const rename = (name, to) => ({ op: 'user.update', name, value: { name: to } });
      const swapped = await store.write(admin, 'guarded', [rename('alice', 'alicia'), rename('bob', 'alice')], {
        ...via,
        reason: 'Renamed',
      });
      expect([await listed(alice, swapped), await listed(bob, swapped)]).toEqual([['Hers'], []]);
    });

    test('of two applies of one draft at once, one makes a revision and the other is refused', async () => {
      const live = await company('raced');
      const draft = await openDraft(
        by(admin, live),
        await createDraft(by(admin, live), 'Race', { message: 'Add x', changes: addUser('x') }),
      );
      const applying = () =>
        store.write(admin, 'raced', draft.steps[0].changes, { ...via, atRevision: 1 }, closing(draft));
      const results = await Promise.allSettled([applying(), applying()]);
      expect(results.map((result) => result.value?.revision ?? result.reason.kind).sort()).toEqual([2, 'stale']);
      expect((await openDraft(by(admin, await store.current('raced')), draft.id)).appliedAs).toBe(2);
    });

    test('an apply is refused whole if its draft gained a step meanwhile', async () => {
      const live = await company('grown');
      const draft = await openDraft(
        by(admin, live),
        await createDraft(by(admin, live), 'Grows', { message: 'Add x', changes: addUser('x') }),
      );
      await addStep(by(admin, live), draft.id, { message: 'Add y', changes: addUser('y') });
      await expect(store.write(admin, 'grown', draft.steps[0].changes, via, closing(draft))).rejects.toMatchObject({
        kind: 'stale',
      });
      await restart();
      expect((await store.current('grown')).state.users.byName.has('x')).toBe(false);
    });
  });
}
