import { afterAll, beforeAll, expect, test } from 'vitest';
import { DATABASES } from '@/test/databases';
import { ADMINISTRATOR as admin } from '../store/actor';
import { openDatabase } from '../store/open';
import { Store } from '../store/store';
import { createDraft, openDraft } from './drafts';
import { Requester } from './requester';
import { submit, writeForm } from './write';

const bundle = {
  version: 1,
  metalake: 'prod',
  users: [{ name: 'ann', roles: ['analyst'] }, { name: 'bob' }],
  groups: [{ name: 'finance', users: ['ann'] }],
  roles: [{ name: 'analyst' }, { name: 'auditor' }],
  tags: [{ name: 'certified' }, { name: 'pii' }],
  objects: [
    { type: 'SCHEMA', fullName: 'c.s', tags: ['certified'] },
    { type: 'TABLE', fullName: 'c.s.a', columns: [{ name: 'x', tags: ['pii=email'] }, { name: 'y' }] },
    { type: 'TABLE', fullName: 'c.s.b' },
    { type: 'TABLE', fullName: 'c.s.own', tags: ['certified'] },
    { type: 'TABLE', fullName: 'c.t.own', tags: ['certified'] },
  ],
};
const assign = (tag, values, ...objects) => objects.map((object) => ({ op: 'tag.assign', object, tag, values }));
const uncertify = (...objects) => objects.map((object) => ({ op: 'tag.unassign', object, tag: 'certified' }));
const linking = (link) => ['ann', 'bob'].map((name) => ({ ...link, kind: 'user', name }));
const giving = (role) => linking({ op: 'role.give', role });
const updating = (value) => ({ op: 'tag.update', name: 'pii', value });

let database, store;
let made = 0;
beforeAll(async () => void (store = new Store((database = await openDatabase(await DATABASES[0].newLocation())))));
afterAll(() => database.close());

async function company() {
  const { state } = await store.createMetalake(admin, `company ${++made}`, [{ op: 'bundle.load', bundle }]);
  return Requester.open(admin, state.name, store);
}

test.each([
  ['removing a tag that is only inherited', uncertify('c.s.a', 'c.s.b'), undefined],
  ['adding a tag that is there', assign('certified', [], 'c.s', 'c.t.own'), undefined],
  ['saving a form as it was', [{ op: 'tag.update', name: 'pii', value: { name: 'pii' } }], 'Changed tag pii'],
])('%s says that nothing changed, and makes no revision', async (_, changes, message) => {
  const requester = await company();
  const { metalake } = requester;
  expect(await writeForm(admin, metalake, changes, { message }, store)).toEqual({ metalake });
  expect(await submit(requester, changes, { route: 'test' })).toMatchObject({
    changed: false,
    written: { revision: 1 },
  });
});

test.each([
  ['Removed certified from c.t.own', uncertify('c.s.a', 'c.s.b', 'c.t.own')],
  ['Removed certified from c.s.own, but it still inherits the tag from c.s', uncertify('c.s.own')],
  ['Removed certified from 2 objects, but 1 still inherits the tag from c.s', uncertify('c.s.own', 'c.t.own', 'c.s.a')],
  ['Removed certified from 2 objects', uncertify('c.s.own', 'c.s')],
  ['Tagged 1 object and 1 column certified', assign('certified', [], 'c.t.own', 'c.t', 'c.s.a.x', '`c`.t')],
  ['Tagged c.s.a.y pii=phone. Changed pii to phone on c.s.a.x', assign('pii', ['phone'], 'c.s.a.x', 'c.s.a.y')],
  ['Created tag new. Tagged c.s.b new', [{ op: 'tag.create', value: { name: 'new' } }, ...assign('new', [], 'c.s.b')]],
  ['Added bob to finance', linking({ op: 'group.addMember', group: 'finance' })],
  ['Removed ann from group finance', linking({ op: 'group.removeMember', group: 'finance' })],
  ['Gave analyst to bob', linking({ op: 'role.give', role: 'analyst' })],
  ['Removed role analyst from ann', linking({ op: 'role.take', role: 'analyst' })],
  ['Gave analyst and auditor to bob', [...giving('analyst'), giving('auditor')[1]]],
  ['Gave analyst to bob. Gave auditor to ann and bob', [...giving('analyst'), ...giving('auditor')]],
  ['Gave analyst to bob', [...linking({ op: 'role.take', role: 'analyst' }), ...giving('analyst')]],
  ['Renamed tag pii to personal', [updating({ name: 'personal', comment: null })]],
  ['Changed tag pii, now named personal', [updating({ name: 'personal', comment: 'Of a person' })]],
  ['Tagged c.t certified', [updating({ name: 'pii' }), ...assign('certified', [], 'c.t')]],
])('the answer, the history and a draft count only what changed: %s', async (said, changes) => {
  const requester = await company();
  const draft = await openDraft(requester, await createDraft(requester, 'A draft', { changes }));
  expect(draft.steps[0].message).toBe(said);
  expect((await writeForm(admin, requester.metalake, changes, {}, store)).done).toBe(said);
  expect((await (await requester.reopen()).entryAt(2)).message).toBe(said);
});
