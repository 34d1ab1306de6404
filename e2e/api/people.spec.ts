import { covers, expect, test } from './support';
import {
  allow,
  asUser,
  AUDIT,
  empower,
  FINANCE_TABLES,
  listed,
  ORDERS,
  READ_CERTIFIED,
  updates,
  WORLD,
} from './support/world';

test('a synced group names its claim value, and keeps following it under a new name', async ({ load }) => {
  const api = await load(WORLD);
  const edit = async (name, update) => (await api.put(`/groups/${name}`, updates(update))).group;
  await api.post('/groups', { name: 'temps', synced: true });
  expect(await edit('temps', ['rename', { newName: 'externals' }])).toMatchObject({ claimValue: 'temps' });
  expect(await edit('externals', ['updateClaimValue', { claimValue: '/hr/x' }])).toMatchObject({ claimValue: '/hr/x' });
  expect(await edit('externals', ['updateClaimValue', {}])).not.toHaveProperty('claimValue');
  const { group } = await api.post('/groups', { name: 'staff', synced: true, claimValue: '/staff' });
  expect(group.claimValue).toBe('/staff');
});

for (const [key, noun, fields, update, changed] of [
  ['user', 'User', { enabled: true }, ['updateEnabled', { enabled: false }], { enabled: false }],
  ['group', 'Group', {}, ['updateSynced', { synced: true }], { synced: true }],
]) {
  test(`a ${key} is created, given roles, changed and removed`, async ({ load }) => {
    const api = await load(WORLD);
    const [path, name] = [`/${key}s`, 'zoë@example.com'];
    const [own, permissions] = [path, `/permissions${path}`].map((above) => `${above}/${encodeURIComponent(name)}`);
    const created = await api.post(path, { name, externalId: 'x-1' });
    expect(created[key]).toMatchObject({
      id: expect.any(Number),
      name,
      externalId: 'x-1',
      roles: [],
      audit: AUDIT,
      ...fields,
    });
    expect(await api.get(own)).toEqual(created);
    expect((await api.get(path)).names).toContain(name);
    expect((await api.get(`${path}?details=true`))[`${key}s`]).toContainEqual(created[key]);
    await api.fails(`409 ${noun}AlreadyExists`, 'POST', path, { name });
    await api.fails('400 IllegalArgument', 'GET', `${path}?detail=true`);

    for (const [verb, roles] of [
      ['grant', ['analyst']],
      ['revoke', []],
    ]) {
      expect((await api.put(`${permissions}/${verb}/`, { roleNames: ['analyst'] }))[key].roles).toEqual(roles);
      await api.fails('400 IllegalRole', 'PUT', `${permissions}/${verb}`, { roleNames: ['nope'] });
      await api.fails('400 IllegalArgument', 'PUT', `${permissions}/${verb}`, { roleNames: [] });
      await api.fails(`404 NoSuch${noun}`, 'PUT', `/permissions${path}/nope/${verb}`, { roleNames: ['analyst'] });
    }

    expect((await api.put(own, updates(update, ['rename', { newName: 'zoe' }])))[key]).toMatchObject({
      id: created[key].id,
      name: 'zoe',
      externalId: 'x-1',
      ...changed,
    });
    await api.fails(`404 NoSuch${noun}`, 'GET', own);
    await api.fails(`404 NoSuch${noun}`, 'PUT', own, updates());
    await (await asUser(api, 'bob')).fails('403 Forbidden', 'DELETE', `${path}/zoe`);
    for (const removed of [true, false]) expect(await api.delete(`${path}/zoe`)).toEqual({ code: 0, removed });
  });
}

for (const key of ['user', 'group']) {
  test(`a ${key}'s attributes are set, added to and removed`, async ({ load }) => {
    const api = await load(WORLD);
    const path = `/${key}s/emea`;
    const edit = async (...list) => (await api.put(path, updates(...list)))[key].attributes;
    const created = await api.post(`/${key}s`, { name: 'emea', attributes: { region: ['fr', 'de'], unit: 'sales' } });
    expect(created[key].attributes).toEqual({ region: ['de', 'fr'], unit: ['sales'] });
    expect(
      await edit(
        ['addAttributeValues', { attribute: 'region', values: ["Côte d'Ivoire, 東", 'de'] }],
        ['removeAttributeValues', { attribute: 'region', values: ['fr', 'never'] }],
        ['setAttribute', { attribute: 'constructor', values: ['x'] }],
        ['removeAttribute', { attribute: 'unit' }],
      ),
    ).toEqual({ region: ["Côte d'Ivoire, 東", 'de'], constructor: ['x'] });
    await api.fails(
      '400 IllegalArgument',
      'PUT',
      path,
      updates(['setAttribute', { attribute: 'region', values: [''] }]),
    );
    await api.fails('400 IllegalArgument', 'POST', `/${key}s`, { name: 'other', attributes: { region: [1] } });
    const emptied = ['region', 'constructor'].map((attribute) => ['setAttribute', { attribute, values: [] }]);
    expect(await edit(...emptied)).toBeUndefined();
  });
}

test('the dry run of a move lists the values that change, and the risk of other rows', async ({ load }) => {
  const content = { filter: "has_attribute('region', 'eu')", subjects: { everyone: true } };
  const own = { name: 'own', policyType: 'system_row_filter', content, bindings: [{ tag: 'system_all' }] };
  const read = { ...READ_CERTIFIED, bindings: own.bindings };
  const api = await load({ ...WORLD, policies: [read, own] });
  const plan = await api.put(
    '/users/alice?dryRun=true',
    updates(['setAttribute', { attribute: 'region', values: ['eu'] }]),
  );
  expect(plan.moves).toMatchObject([{ attribute: 'region', people: [{ user: 'alice' }] }]);
  expect(plan.risks).toContainEqual({
    kind: 'NEW_ROWS',
    object: 'lakehouse.finance.orders',
    action: 'SELECT_TABLE',
    users: ['alice'],
  });
});

test("a user's attributes are shown to them, and to no other user who may not see them", async ({ load }) => {
  const api = await load(WORLD);
  const setting = (value) => updates(['setAttribute', { attribute: 'region', values: [value] }]);
  await api.put('/users/alice', setting('eu'));
  const [alice, bob] = [await asUser(api, 'alice'), await asUser(api, 'bob')];
  expect((await alice.get('/users/alice')).user.attributes).toEqual({ region: ['eu'] });
  await alice.fails('403 Forbidden', 'PUT', '/users/alice', setting('us'));
  await bob.fails('403 Forbidden', 'GET', '/users/alice');
  await empower(api, 'bob', undefined, 'manage_groups');
  // A write that changes nothing is refused alike, so that it confirms no guess.
  for (const guess of ['eu', 'us']) await bob.fails('403 Forbidden', 'PUT', '/users/alice', setting(guess));
  expect((await bob.get('/users/alice')).user).not.toHaveProperty('attributes');
  expect(JSON.stringify(await bob.get('/users?details=true'))).not.toContain('region');
});

test("a user's end date ends their tokens, and is removed again", async ({ load }) => {
  const api = await load(WORLD);
  const ending = (validUntil) => updates(['updateValidUntil', { validUntil }]);
  const created = await api.post('/users', { name: 'temp', validUntil: '2090-01-31' });
  expect(created.user).toMatchObject({ enabled: true, validUntil: '2090-01-31T00:00:00Z' });
  const temp = await asUser(api, 'temp');
  await temp.get('/users/temp');
  await api.fails('400 IllegalArgument', 'PUT', '/users/temp', ending('2090-02-30'));
  await api.put('/users/temp', ending('2020-01-01T09:00:00+01:00'));
  expect((await temp.send('GET', '/users/temp')).status).toBe(401);
  expect((await api.put('/users/temp', ending())).user).not.toHaveProperty('validUntil');
});

test("a group's members are users and groups", async ({ load }) => {
  const api = await load({ ...WORLD, groups: [...WORLD.groups, { name: 'eu' }] });
  const path = '/groups/finance/members';
  const members = { code: 0, users: ['bob'], groups: ['eu'] };
  expect(await api.put(path, { usersToAdd: ['bob'], usersToRemove: ['alice'], groupsToAdd: ['eu'] })).toEqual(members);
  await api.fails('404 NoSuchUser', 'PUT', path, { usersToAdd: ['nope'], groupsToRemove: ['eu'] });
  await api.fails('400 IllegalArgument', 'PUT', path, {});
  expect(await api.get(path)).toEqual(members);
  await api.fails('404 NoSuchGroup', 'GET', '/groups/nope/members');

  await empower(api, 'bob', undefined, 'manage_groups');
  const idp = ['/api/idp/groups/eu/users', { usersToAdd: ['alice'] }];
  expect((await (await asUser(api, 'bob')).put(...idp)).users).toEqual(['alice']);
  await load();
  await api.fails('400 IllegalArgument', 'PUT', ...idp);
});

const ON_ORDERS = { fullName: 'lakehouse.finance.orders', type: 'table' };
const DENY_WRITE = { name: 'modify_table', condition: 'deny' };

test('a role is created with its grants, changed and deleted', async ({ load }) => {
  const api = await load({ ...WORLD, policies: [READ_CERTIFIED] });
  const securableObjects = [
    { ...ON_ORDERS, privileges: [...allow('select_table'), DENY_WRITE] },
    { fullName: api.metalake, type: 'metalake', privileges: allow('create_catalog', 'manage_users') },
    { fullName: 'tier', type: 'tag', privileges: allow('apply_tag') },
    { fullName: 'read_certified', type: 'policy', privileges: allow('apply_policy') },
  ];
  const body = { name: 'r', properties: { k: 'v' }, securableObjects };
  const created = await api.post('/roles', body);
  expect(created.role).toEqual({ ...body, audit: expect.objectContaining(AUDIT) });
  expect(await api.get('/roles/r')).toEqual(created);
  expect((await api.get('/roles')).names).toEqual(['analyst', 'r']);
  await api.in('nowhere').fails('404 NoSuchMetalake', 'GET', '/roles');
  await api.fails('409 RoleAlreadyExists', 'POST', '/roles', body);
  for (const [expected, ...securableObjects] of [
    ['IllegalMetadataObject', { ...ON_ORDERS, type: 'VIEW', privileges: allow('select_view') }],
    ['IllegalMetadataObject', { fullName: 'other', type: 'metalake', privileges: allow('create_tag') }],
    ['IllegalPrivilege', { ...ON_ORDERS, privileges: allow('view_tag') }],
    ['IllegalPrivilege', { ...ON_ORDERS, privileges: allow('manage_users') }],
    ['IllegalArgument', { ...ON_ORDERS, privileges: [] }],
    [
      'IllegalArgument',
      body.securableObjects[0],
      { ...body.securableObjects[0], fullName: 'lakehouse.`finance`.orders' },
    ],
  ])
    await api.fails(`400 ${expected}`, 'POST', '/roles', { name: 'bad', securableObjects });

  for (const object of [ORDERS, 'tag/tier', `metalake/${api.metalake}`])
    expect((await api.get(`/objects/${object}/roles`)).names).toEqual(['r']);
  await api.fails('404 NoSuchMetadataObject', 'GET', '/objects/tag/nope/roles');
  expect((await api.put('/roles/r', updates(['rename', { newName: 's' }]))).role).toMatchObject({ ...body, name: 's' });
  await api.fails('404 NoSuchRole', 'GET', '/roles/r');
  await api.fails('404 NoSuchRole', 'PUT', '/roles/r', updates());
  await (await asUser(api, 'bob')).fails('403 Forbidden', 'DELETE', '/roles/s');
  for (const gone of [true, false])
    expect(await api.delete('/roles/s')).toEqual({ code: 0, dropped: gone, deleted: gone });
});

test("privileges that Gravitino's clients do not know are hidden from them, and outlive their override", async ({
  load,
}) => {
  const api = await load({ ...WORLD, roles: [{ name: 'analyst' }] });
  const path = '/permissions/roles/analyst';
  const grantsAfter = async (...call) => (await api.put(...call)).role.securableObjects;
  const onOrders = (...privileges) => [{ ...ON_ORDERS, privileges }];
  const privileges = [...allow('SELECT_TABLE', 'edit_tags'), DENY_WRITE];
  expect(await grantsAfter(`${path}/${ORDERS}/grant/`, { privileges })).toEqual(
    onOrders(...allow('select_table'), DENY_WRITE),
  );
  expect(await grantsAfter(`${path}/${ORDERS}/revoke`, { privileges: [DENY_WRITE] })).toEqual(
    onOrders(...allow('select_table')),
  );
  expect(await grantsAfter(`${path}/`, { overrides: [] })).toEqual([]);
  expect((await api.get('/roles/analyst?extended=true')).role.securableObjects).toEqual(
    onOrders(...allow('edit_tags')),
  );
  const overrides = onOrders({ name: 'edit_tags', condition: 'deny' });
  expect(await grantsAfter(`${path}?extended=true`, { overrides })).toEqual(overrides);

  for (const verb of ['grant', 'revoke']) {
    await api.fails('404 NoSuchMetadataObject', 'PUT', `${path}/catalog/nope/${verb}`, { privileges });
    await api.fails('404 NoSuchRole', 'PUT', `/permissions/roles/nope/${ORDERS}/${verb}`, { privileges });
  }
  await api.fails('400 IllegalMetadataObject', 'PUT', path, {
    overrides: [{ fullName: 'nope', type: 'catalog', privileges }],
  });
});

test('people and grants are shown to their own user, to those who manage them, and with VIEW_ACCESS', async ({
  load,
}) => {
  const api = await load(WORLD);
  const [alice, bob] = [await asUser(api, 'alice'), await asUser(api, 'bob')];
  expect((await alice.get('/users?details=true')).users).toMatchObject([{ name: 'alice', roles: ['analyst'] }]);
  expect((await alice.get('/roles/analyst')).role.securableObjects).toHaveLength(1);
  const secrets = [
    '/users/alice',
    '/groups/finance',
    '/groups/finance/members',
    '/roles/analyst',
    '/objects/catalog/lakehouse/roles',
  ];
  for (const path of [...secrets, '/users/nobody']) await bob.fails('403 Forbidden', 'GET', path);
  for (const path of ['/groups', '/roles']) expect((await bob.get(path)).names).toEqual([]);
  await bob.fails('403 Forbidden', 'PUT', '/permissions/users/alice/grant', { roleNames: ['analyst'] });

  await empower(api, 'bob', undefined, 'manage_users');
  expect((await bob.get('/users/alice')).user).not.toHaveProperty('roles');
  await empower(api, 'bob', 'catalog/kafka', 'manage_grants');
  const { role } = await bob.put('/permissions/roles/analyst/catalog/kafka/grant', {
    privileges: allow('use_catalog'),
  });
  expect(role.securableObjects.map(({ fullName }) => fullName)).toEqual(['kafka']);
  await empower(api, 'bob', undefined, 'view_access');
  for (const path of secrets) expect(await bob.get(path)).toEqual(await api.get(path));
});

test('a role, a user or a table that is deleted and made again inherits nothing', async ({ load }) => {
  const reading = [{ type: 'TABLE', fullName: 'lakehouse.finance.orders', allow: ['SELECT_TABLE'] }];
  const api = await load({
    ...WORLD,
    users: [{ name: 'alice', roles: ['analyst', 'reader', 'walker'] }],
    roles: [{ name: 'analyst' }, { name: 'reader', grants: reading }, { ...WORLD.roles[0], name: 'walker' }],
    policies: [{ ...READ_CERTIFIED, bindings: [{ tag: 'certified' }] }],
  });
  const alice = await asUser(api, 'alice');
  for (const object of [ORDERS, 'table/lakehouse.finance.salaries'])
    await api.post(`/objects/${object}/tags`, { tagsToAdd: ['certified'] });
  await api.put(`/owners/${ORDERS}`, { name: 'alice', type: 'USER' });
  expect(await listed(alice, FINANCE_TABLES)).toEqual(['orders', 'salaries']);

  await api.delete(`${FINANCE_TABLES}/orders`);
  expect((await api.post(FINANCE_TABLES, { name: 'orders' })).table.audit).not.toHaveProperty('lastModifier');
  expect(await listed(alice, FINANCE_TABLES)).toEqual(['salaries']);
  for (const list of ['tags', 'roles']) expect((await api.get(`/objects/${ORDERS}/${list}`)).names).toEqual([]);
  expect(await api.get(`/owners/${ORDERS}`)).toEqual({ code: 0 });

  await api.delete('/roles/analyst');
  await api.post('/roles', { name: 'analyst', securableObjects: [] });
  expect((await api.get('/users/alice')).user.roles).toEqual(['reader', 'walker']);
  await api.put('/permissions/users/alice/grant', { roleNames: ['analyst'] });
  expect(await listed(alice, FINANCE_TABLES)).toEqual([]);
  expect((await api.get('/policies?role=analyst')).names).toEqual([]);

  await api.delete('/users/alice');
  expect((await api.post('/users', { name: 'alice' })).user.roles).toEqual([]);
  expect((await api.get('/groups/finance/members')).users).toEqual([]);
  await alice.fails('401 Unauthorized', 'GET', FINANCE_TABLES);
});

covers('Users', 'Groups', 'Roles');
