/** The permission to enter a catalog and a schema, given along with a request. Cy can enter nothing. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { fourEyes, proposalWorld, refused } from '@/test/proposal-world';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';

let database, store;
beforeAll(async () => {
  store = new Store((database = await openDatabase(newFolder())));
});
afterAll(() => database.close());

const world = () => proposalWorld(() => store);
const ORDERS = 'snow.sales.orders';
const REFUNDS = 'snow.sales.refunds';
const allowCy = (fullName, action = 'SELECT_TABLE') => [
  { op: 'role.create', value: { name: 'own', grants: [{ type: 'TABLE', fullName, allow: [action] }] } },
  ...['cy', 'kay'].map((name) => ({ op: 'role.give', role: 'own', kind: 'user', name })),
];

test('it is part of the same revision, opens what its plan says, and widens no role that others hold', async () => {
  const w = await world();
  const before = await w.write(allowCy(REFUNDS));
  const id = await w.ask('cy');
  expect((await w.view('olga', 'proposal', { id })).entryOffer).toMatchObject({
    role: 'enter_snow.sales',
    alsoOpens: 1,
  });
  const plan = await w.view('olga', 'planSummary', { source: { proposal: id, entry: true } });
  expect(plan.headline).toBe('1 person gains read on 2 tables');

  await refused(w.approve('olga', id, { entry: true, token: await w.token('olga', id) }), 'stale', 'that you saw');
  const { revision, state } = await w.approve('olga', id, { entry: true });
  expect([revision, await w.reads('cy'), await w.reads('cy', REFUNDS), await w.reads('kay', REFUNDS)]).toEqual([
    3,
    true,
    true,
    false,
  ]);
  expect(state.roles.byName.get('own')).toBe(before.state.roles.byName.get('own'));
});

test.each([
  ['nothing else', [], 0],
  ['writing to the table that was asked for', allowCy(ORDERS, 'MODIFY_TABLE'), 1],
  ['reading it after the request has ended', allowCy(ORDERS), 1],
])('its offer tells when other rules would then allow %s', async (_, dormant, alsoOpens) => {
  const w = await world();
  await w.write(dormant);
  expect((await w.view('olga', 'proposal', { id: await w.ask('cy') })).entryOffer).toMatchObject({ alsoOpens });
});

test('it takes its own authority, and can be given later by someone who has that', async () => {
  const w = await world();
  const id = await w.ask('cy');
  expect(await w.view('gil', 'proposal', { id })).toMatchObject({
    entryOffer: undefined,
    prospect: { entryApprovers: { first: ['admin', 'olga'] } },
  });
  await refused(w.view('gil', 'planSummary', { source: { proposal: id, entry: true } }), 'forbidden', 'cannot give');
  await refused(
    w.approve('gil', id, { entry: true, token: await w.token('olga', id, true) }),
    'forbidden',
    'cannot give',
  );

  await w.approve('gil', id);
  expect([await w.reads('cy'), (await w.view('gil', 'proposal', { id })).lateEntry]).toEqual([false, undefined]);
  await w.write((await w.view('olga', 'proposal', { id })).lateEntry, 'olga');
  expect(await w.reads('cy')).toBe(true);
});

test('it is not offered to someone who can enter, or whom a grant keeps out', async () => {
  const w = await world();
  await w.write([
    {
      op: 'role.create',
      value: { name: 'out', grants: [{ type: 'CATALOG', fullName: 'snow', deny: ['USE_CATALOG'] }] },
    },
    { op: 'role.give', role: 'out', kind: 'user', name: 'cy' },
  ]);
  for (const user of ['ana', 'cy'])
    expect((await w.view('olga', 'proposal', { id: await w.ask(user) })).entryOffer).toBeUndefined();
});

test('a first approval with it lapses with that authority, and its giver can then approve without it', async () => {
  const w = await world();
  const grants = [{ type: 'METALAKE', allow: ['MANAGE_GRANTS', 'CREATE_ROLE'] }];
  const holder = { role: 'chief', kind: 'user', name: 'gil' };
  await w.write([
    { op: 'role.create', value: { name: 'chief', grants } },
    { op: 'role.give', ...holder },
  ]);
  await w.write(fourEyes(true));
  const id = await w.ask('cy');
  await w.approve('gil', id, { entry: true });
  await w.write([{ op: 'role.take', ...holder }]);
  await w.approve('gil', id);
  expect((await w.view('cy', 'proposal', { id })).decisions).toMatchObject([{ lapsed: true }, { lapsed: undefined }]);
  await w.approve('gus', id);
  expect((await w.view('cy', 'proposal', { id })).access.reason).toBe('NO_TRAVERSAL');
});

test('under four eyes the first approver chooses, and the second approves that very write', async () => {
  const w = await world();
  await w.write(fourEyes(true));
  const [id, plain] = [await w.ask('cy'), await w.ask('kay')];
  await w.approve('olga', id, { entry: true });
  expect([await w.reads('cy'), await w.approvers('cy', id)]).toEqual([false, ['admin']]);
  expect(await w.view('admin', 'proposal', { id })).toMatchObject({
    entryRole: 'enter_snow.sales',
    entryOffer: undefined,
  });
  await w.approve('admin', id);
  expect(await w.reads('cy')).toBe(true);

  await w.approve('olga', plain);
  await refused(w.approve('admin', plain, { entry: true, token: '' }), 'stale', 'no permission to enter');
  await w.approve('admin', plain);
  expect(await w.reads('kay')).toBe(false);
});
