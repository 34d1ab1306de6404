import { covers, expect, test } from './support';
import { asUser, AUDIT, ORDERS, updates, WORLD } from './support/world';

const OWNED = { ...WORLD, collections: [{ name: 'money', type: 'DOMAIN' }] };

test('replacing the owners of one type leaves the others', async ({ load }) => {
  const api = await load(OWNED);
  const stewards = [
    { name: 'alice', type: 'user' },
    { name: 'finance', type: 'group' },
  ];
  for (const object of [ORDERS, 'collection/money']) {
    expect(await api.get(`/owners/${object}`)).toEqual({ code: 0 });
    await api.put(`/ownerships/${object}/DATA_STEWARD`, { owners: stewards });
    expect(await api.put(`/owners/${object}`, { name: 'finance', type: 'GROUP' })).toEqual({ code: 0, set: true });
    await api.put(`/owners/${object}`, { name: 'bob', type: 'USER' });
    expect((await api.get(`/owners/${object}`)).owner).toEqual({ name: 'bob', type: 'user' });
    expect(
      (await api.get(`/ownerships/${object}`)).owners.map(({ name, ownershipType }) => `${name} ${ownershipType}`),
    ).toEqual(['alice DATA_STEWARD', 'bob OWNER', 'finance DATA_STEWARD']);
    expect((await api.put(`/ownerships/${object}/OWNER`, { owners: [] })).owners).toMatchObject(stewards);
  }
  await api.fails('404 NoSuchUser', 'PUT', `/owners/${ORDERS}`, { name: 'finance', type: 'USER' });
  await api.fails('404 NoSuchMetadataObject', 'GET', '/owners/catalog/nope');
  await api.fails('400 IllegalArgument', 'GET', '/ownerships/column/lakehouse.finance.orders.id');
  await (await asUser(api, 'alice')).fails('403 Forbidden', 'PUT', `/ownerships/${ORDERS}/OWNER`, { owners: stewards });
});

test('the metalake can be handed over, but not left without an owner', async ({ load }) => {
  const api = await load(WORLD);
  const object = `metalake/${api.metalake}`;
  const bob = await asUser(api, 'bob');
  await api.fails('400 IllegalArgument', 'PUT', `/ownerships/${object}/OWNER`, { owners: [] });
  await api.put(`/owners/${object}`, { name: 'bob', type: 'USER' });
  expect((await bob.get(`/owners/${object}`)).owner.name).toBe('bob');
  await api.fails('403 Forbidden', 'POST', '/tags', { name: 'mine' });
});

test('a collection is created, filled, changed and deleted', async ({ load }) => {
  const api = await load(OWNED);
  const body = { name: 'revenue', type: 'data_product', comment: 'New', in: ['money'] };
  const created = await api.post('/collections', body);
  expect(created.collection).toMatchObject({ ...body, audit: AUDIT });
  expect(await api.get('/collections/revenue')).toEqual(created);
  expect((await api.get('/collections?type=domain')).names).toEqual(['money']);
  await api.fails('400 IllegalArgument', 'GET', '/collections?type=folder');
  await api.fails('409 CollectionAlreadyExists', 'POST', '/collections', body);

  const path = `/objects/${ORDERS}/collections`;
  expect((await api.post(path, { collectionsToAdd: ['revenue', 'money'] })).names).toEqual(['money', 'revenue']);
  await api.post(path, { collectionsToRemove: ['money'] });
  await api.fails('404 NoSuchCollection', 'POST', path, { collectionsToAdd: ['nope'] });
  expect((await api.get(path)).names).toEqual(['revenue']);
  await api.fails('404 NoSuchCollection', 'GET', '/objects/collection/nope/collections');
  expect((await api.post('/objects/collection/money/collections', { collectionsToAdd: ['revenue'] })).names).toEqual([
    'revenue',
  ]);
  expect((await api.get('/collections/revenue/objects')).metadataObjects).toEqual([
    { type: 'table', fullName: 'lakehouse.finance.orders' },
  ]);
  const bob = await asUser(api, 'bob');
  expect((await bob.get('/collections/revenue/objects')).metadataObjects).toEqual([]);

  const edit = updates(['updateType', { newType: 'PLATFORM' }]);
  expect((await api.put('/collections/revenue', edit)).collection.type).toBe('platform');
  await bob.fails('403 Forbidden', 'PUT', '/collections/revenue', edit);
  await bob.fails('403 Forbidden', 'DELETE', '/collections/revenue');
  expect((await api.delete('/collections/revenue')).dropped).toBe(true);
  expect((await api.get(path)).names).toEqual([]);
  for (const gone of ['/collections/revenue', '/collections/revenue/objects'])
    await api.fails('404 NoSuchCollection', 'GET', gone);
});

covers('Owners', 'Collections');
