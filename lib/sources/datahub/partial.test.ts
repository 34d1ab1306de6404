import { expect, it } from 'vitest';
import {
  container,
  dataset,
  group,
  importJson,
  inside,
  manifest,
  mcps,
  model,
  patch,
  policy,
  table,
  tagged,
  user,
  where,
} from '../../../test/metadata';
import { stateOf } from '../../../test/load';
import { exportBundle } from '../../model/export';
import { emptyState, type State } from '../../model/state';
import { readFiles, sync } from '..';
import { apply } from '../../changes';

const URN = dataset('orders');
const ORDERS = 'hive.db.orders';
const owners = ['DATAOWNER', 'DEVELOPER'].map((type) => ({ owner: user('ann'), type }));
const member = (name: string) =>
  mcps(user(name), { corpUserInfo: { active: true }, groupMembership: { groups: [group('eu')] } });
const product = (...urns: string[]) =>
  mcps('urn:li:dataProduct:p', {
    dataProductProperties: { assets: urns.map((destinationUrn) => ({ destinationUrn })) },
  });

const FULL = [
  ...container('db'),
  ...table('orders', {
    ...inside('db'),
    globalTags: tagged('tier', 'tier:gold', 'old'),
    ownership: { owners },
    schemaMetadata: { fields: [{ fieldPath: 'email', globalTags: tagged('pii') }] },
  }),
  ...table('other', { globalTags: tagged('old') }),
  ...member('ann'),
  ...member('bob'),
  policy('a'),
  policy('b'),
];
/** Through a bundle, as with `convert --into`. */
const first = await stateOf(exportBundle((await importJson(emptyState('m'), [FULL])).state));

const after = async (records: unknown[], state = first, options = {}) =>
  (await importJson(state, [records.flat()], options)).state;
const objectIn = (state: State, name = ORDERS) =>
  exportBundle(state).objects?.find(({ fullName }) => fullName === name);
const leaves = (state: State) =>
  exportBundle(state).objects?.flatMap(({ type, fullName }) => (type === 'TABLE' ? fullName : []));

it('lands a patch on the object that an earlier import put in a container, and leaves the rest', async () => {
  const records = [
    patch(URN, 'globalTags', ['add', '/tags/urn:li:tag:new', {}]),
    patch('urn:li:container:db', 'globalTags', ['add', '/tags/urn:li:tag:eu', {}]),
    patch(URN, 'editableSchemaMetadata', ['add', '/editableSchemaFieldInfo/EMAIL/globalTags/tags/urn:li:tag:mail', {}]),
  ];
  const { state, gone, counts } = await importJson(first, [records]);
  expect([leaves(state), gone, counts.assignments]).toEqual([leaves(first), [], { read: 3, added: 3, removed: 0 }]);
  expect(objectIn(state)).toMatchObject({
    tags: ['new', 'old', 'tier=gold'],
    columns: [{ name: 'email', tags: ['mail', 'pii'] }],
  });
  expect(objectIn(state, 'hive.db')?.tags).toEqual(['eu']);
  expect((await importJson(state, [records])).changes).toEqual([]);
});

it('takes back what a patch removes, if its own source gave it', async () => {
  const records = [
    patch(URN, 'globalTags', ['remove', '/tags/urn:li:tag:old'], ['remove', '/tags/urn:li:tag:tier:gold']),
    patch(URN, 'ownership', ['remove', `/owners/${user('ann')}/DEVELOPER`]),
    patch(user('bob'), 'groupMembership', ['remove', `/groups/${group('eu')}`]),
    patch(dataset('unknown'), 'globalTags', ['remove', '/tags/urn:li:tag:old']),
  ];
  const state = await after(records);
  expect(objectIn(state)).toMatchObject({ tags: ['tier'], owners: [{ user: 'ann', type: 'DATAOWNER' }] });
  expect([objectIn(state, 'hive.default.other')?.tags, leaves(state)]).toEqual([['old'], leaves(first)]);
  expect(exportBundle(state).groups).toMatchObject([{ name: 'eu', users: ['ann'] }]);
  expect(
    objectIn(await after([patch(URN, 'ownership', ['remove', `/owners/${user('ann')}`])]))?.owners,
  ).toBeUndefined();
  expect(objectIn(await after(records, first, { source: 'another' }))?.tags).toEqual(['old', 'tier=gold']);
});

it("leaves a column's tag that a patch removes, as DataHub may keep it in another place, and says so", async () => {
  const path = '/editableSchemaFieldInfo/email/globalTags/tags/urn:li:tag:pii';
  const { changes, notes } = await importJson(first, [[patch(URN, 'editableSchemaMetadata', ['remove', path])]]);
  expect([changes, notes[0]?.reason]).toEqual([[], expect.stringContaining('What an earlier import gave stays.')]);
});

it("puts a product's assets in it by their urns, and takes out those that it no longer lists", async () => {
  const placed = (state: State) => exportBundle(state).objects?.flatMap((object) => (object.in ? object.fullName : []));
  const both = await after([product(URN, 'urn:li:container:db')]);
  expect(placed(both)).toEqual(['hive.db', ORDERS]);
  expect(placed(await after([product(URN)], both))).toEqual([ORDERS]);
  expect(
    placed(await after([patch('urn:li:dataProduct:p', 'dataProductProperties', ['remove', `/assets/${URN}`])], both)),
  ).toEqual(['hive.db']);
});

it('finds an asset that another source made, under the name that its urn gives', async () => {
  const { state } = await importJson(emptyState('m'), [manifest({ 'model.shop.t': model('t') })]);
  const next = await after([product(dataset('dw.main.t', 'postgres'), dataset('dw.main.u', 'postgres'))], state);
  expect([leaves(next), objectIn(next, 'postgres.dw:main.t')?.in]).toEqual([['postgres.dw:main.t'], ['p']]);
});

it('lands the rows of an enricher sheet likewise', async () => {
  const bytes = Buffer.from(
    `resource,subresource,tags\n"${URN}",,[urn:li:tag:new]\nurn:li:container:db,,[urn:li:tag:eu]\n`,
  );
  const state = apply(first, sync(first, await readFiles([{ name: 'e.csv', bytes }], { into: first })).changes);
  expect([leaves(state), objectIn(state)?.tags, objectIn(state, 'hive.db')?.tags]).toEqual([
    leaves(first),
    ['new', 'old', 'tier=gold'],
    ['eu'],
  ]);
});

it('syncs people from a file of people, and policies from a file of policies, and touches no object', async () => {
  const people = exportBundle(await after([member('ann')]));
  expect([people.groups?.[0]?.users, people.policies?.length]).toEqual([['ann'], 2]);
  const policies = exportBundle(await after([policy('a', where(['DOMAIN', 'urn:li:domain:d'])), policy('c')]));
  expect([policies.groups?.[0]?.users, policies.policies?.map(({ name }) => name)]).toEqual([
    ['ann', 'bob'],
    ['datahub_c'],
  ]);
  for (const { objects } of [people, policies]) expect(objects).toEqual(exportBundle(first).objects);
});

it('removes nothing on the word of a file with a malformed record', async () => {
  const spoiled = [...FULL, ...mcps(URN, { schemaMetadata: { fields: 'email' } })];
  expect((await importJson(first, [spoiled])).changes).toEqual([]);
  expect((await importJson(first, [[...member('ann'), 7]])).changes).toEqual([]);
});
