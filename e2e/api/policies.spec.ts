import { covers, expect, test } from './support';
import {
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

const BINDING = '/tags/certified/policies/read_certified';
const BOUND = { ...READ_CERTIFIED, bindings: [{ tag: 'certified' }] };
const CERTIFY = { tagsToAdd: [{ name: 'certified' }] };

test('three calls let analysts read the certified table, and list no other', async ({ admin }) => {
  const api = admin.in('prod');
  await api.put('/bundle', { version: 1, metalake: 'prod', ...WORLD });
  const alice = await asUser(api, 'alice');
  expect(await listed(alice, '/catalogs')).toEqual([]);

  await api.post(
    '/api/metalakes/prod/policies',
    `{ "name": "analyst_read_certified_finance", "policyType": "system_access_control", "enabled": true,
       "content": { "action": "SELECT_TABLE", "role": { "name": "analyst" }, "scope": { "catalog": "lakehouse", "schema": "finance" } } }`,
  );
  await api.put(
    '/api/metalakes/prod/tags/certified/policies/analyst_read_certified_finance',
    '{ "selector": { "type": "ALL_VALUES" } }',
  );
  const tagging = [
    '/api/metalakes/prod/objects/TABLE/lakehouse.finance.orders/tags',
    '{ "tagsToAdd": [{ "name": "certified" }] }',
  ];
  expect(await api.post(`${tagging[0]}?dryRun=true`, tagging[1])).toMatchObject({
    authorized: true,
    changes: [{ kind: 'GAINED', action: 'SELECT_TABLE', users: ['alice'], objects: ['lakehouse.finance.orders'] }],
  });
  await api.post(...tagging);

  expect(await listed(alice, FINANCE_TABLES)).toEqual(['orders']);
  expect(await listed(alice, '/catalogs/lakehouse/schemas')).toEqual(['finance']);
  expect(await listed(alice, '/catalogs')).toEqual(['lakehouse']);
  for (const [roles, tables] of [
    ['analyst', ['orders']],
    [' other , analyst', ['orders']],
    ['ALL', ['orders']],
    ['NONE', []],
    ['other', []],
  ])
    expect(await listed(alice.with({ 'X-Gravitino-Active-Roles': roles }), FINANCE_TABLES), roles).toEqual(tables);
  for (const roles of ['analyst,', 'ALL,analyst'])
    await alice.with({ 'X-Gravitino-Active-Roles': roles }).fails('400 IllegalActiveRoles', 'GET', FINANCE_TABLES);

  await empower(api, 'bob', undefined, 'view_access');
  expect(await listed(await asUser(api, 'bob'), FINANCE_TABLES)).toEqual(['orders', 'salaries']);
  await api.delete('?force=true');
});

test('a policy is created, changed, disabled and deleted', async ({ load }) => {
  const api = await load(WORLD);
  const path = '/policies/read_certified';
  const { policy } = await api.post('/policies', { ...READ_CERTIFIED, policyType: 'ACCESS_CONTROL', comment: null });
  const content = { effect: 'ALLOW', actions: ['SELECT_TABLE'], subjects: { roles: ['analyst'] } };
  expect(policy).toMatchObject({ policyType: 'system_access_control', enabled: true, content, audit: AUDIT });
  await api.fails('409 PolicyAlreadyExists', 'POST', '/policies', READ_CERTIFIED);
  for (const [bad, path] of [
    [{ policyType: 'system_other' }, ['policyType']],
    [{ content: { action: 'SELECT_TABLE', role: 'nobody' } }, ['content', 'role']],
    [{ content: { ...content, scope: null } }, ['content', 'scope']],
    [
      { policyType: 'system_row_filter', content: { filter: '1; DROP TABLE t', role: 'analyst' } },
      ['content', 'filter'],
    ],
    [{ policyType: 'custom', content: { supportedObjectTypes: [] } }, ['content']],
  ]) {
    const { faults } = await api.fails('400 IllegalArgument', 'POST', '/policies', {
      ...READ_CERTIFIED,
      name: 'bad',
      ...bad,
    });
    expect(faults[0].path).toEqual(path);
  }

  const newContent = { ...policy.content, effect: 'deny' };
  const changed = await api.put(
    path,
    updates(['updateContent', { policyType: 'access_control', newContent }], ['updateComment', { newComment: 'No' }]),
  );
  expect(changed.policy).toMatchObject({ comment: 'No', content: { ...content, effect: 'DENY' } });
  await api.fails(
    '400 IllegalArgument',
    'PUT',
    path,
    updates(['updateContent', { policyType: 'custom', newContent: {} }]),
  );
  await api.fails('400 IllegalArgument', 'PATCH', path, { enabled: false });
  expect(await api.patch(path, { enable: false })).toEqual({ code: 0 });
  expect((await api.get(path)).policy.enabled).toBe(false);
  await (await asUser(api, 'bob')).fails('403 Forbidden', 'DELETE', path);
  expect([await api.delete(path), await api.delete(path)]).toMatchObject([{ dropped: true }, { dropped: false }]);
  await api.fails('404 NoSuchPolicy', 'GET', path);
});

test('policies of every type are listed, all or by the role that they name', async ({ load }) => {
  const api = await load({ ...WORLD, policies: [READ_CERTIFIED] });
  const custom = { customRules: { keep: [3, 1, null] }, supportedObjectTypes: ['table'] };
  const bodies = [
    { name: 'a', policyType: 'custom', content: custom },
    { name: 'b', policyType: 'system_iceberg_compaction', content: { minDataFileMse: 1 } },
    {
      name: 'c',
      policyType: 'system_row_filter',
      content: { filter: 'id > 0', subjects: { everyone: true }, except: { roles: ['analyst'] } },
    },
    { name: 'd', policyType: 'system_column_mask', content: { mask: 'HASH', subjects: { groups: ['finance'] } } },
    {
      name: 'e',
      policyType: 'system_row_filter',
      content: { filter: 'id > 1', dimension: 'ids', subjects: { matching: [{ roles: ['analyst'] }] } },
    },
  ];
  for (const body of bodies) await api.post('/policies', body);
  expect((await api.get('/policies?details=true')).policies).toMatchObject([...bodies, { name: 'read_certified' }]);
  expect((await api.get('/policies?role=analyst')).names).toEqual(['c', 'e', 'read_certified']);
  await api.fails('404 NoSuchRole', 'GET', '/policies?role=nobody');
});

test('a binding is set, replaced and removed, with any selector', async ({ load }) => {
  const api = await load({ ...WORLD, policies: [READ_CERTIFIED] });
  const path = '/tags/tier/policies/read_certified';
  const names = { code: 0, policy: 'read_certified', tag: 'tier' };
  expect(await api.put(path)).toEqual(names);
  const conditions = [
    { operator: 'ANY_OF', conditions: [{ attribute: 'effectiveTags.certified', operator: 'EXISTS' }] },
  ];
  for (const selector of [
    { type: 'TAG_VALUE', value: 'gold' },
    { type: 'OBJECT_TYPE', value: 'TABLE' },
    { type: 'EXPRESSION', expression: { operator: 'ALL_OF', conditions } },
  ]) {
    expect(await api.put(path, { selector: { ...selector, type: selector.type.toLowerCase() } })).toEqual({
      ...names,
      selector,
    });
    expect((await api.get('/tags/tier/policies?details=true')).associations).toMatchObject([
      { policy: { name: 'read_certified' }, selector },
    ]);
    expect((await api.get('/policies/read_certified/tags?details=true')).associations).toMatchObject([
      { tag: { name: 'tier' }, selector },
    ]);
  }
  await api.fails('400 IllegalArgument', 'PUT', path, { selector: { type: 'TAG_VALUE', value: 'bronze' } });
  await api.fails('400 IllegalArgument', 'DELETE', '/tags/tier');
  await api.put('/tags/system_all/policies/read_certified', {});
  expect((await api.get('/policies/read_certified/tags?details=true')).associations).toMatchObject([
    { tag: { name: 'system_all' } },
    {},
  ]);

  expect([await api.delete(path), await api.delete(path)]).toEqual(['', '']);
  expect((await api.get('/tags/tier/policies')).names).toEqual([]);
  expect((await api.get('/policies/read_certified/tags')).names).toEqual(['system_all']);
  await api.fails('404 NoSuchTag', 'DELETE', '/tags/nope/policies/read_certified');
  await api.fails('404 NoSuchPolicy', 'PUT', '/tags/tier/policies/nope', {});
  await api.fails('404 NoSuchTag', 'GET', '/tags/nope/policies');
  await api.fails('404 NoSuchPolicy', 'GET', '/policies/nope/tags');
});

test("an object's policies come from its tags", async ({ load }) => {
  const scoped = {
    ...BOUND,
    name: 'scoped',
    content: { ...BOUND.content, scope: { catalog: 'lakehouse', schema: 'hr' } },
  };
  const custom = {
    name: 'gold',
    policyType: 'custom',
    bindings: [{ tag: 'tier', selector: { type: 'TAG_VALUE', value: 'gold' } }],
  };
  const api = await load({ ...WORLD, policies: [BOUND, scoped, custom, { ...BOUND, name: 'off', enabled: false }] });
  const path = `/objects/${ORDERS}/policies`;
  await api.post('/objects/catalog/lakehouse/tags', CERTIFY);
  await api.post(`/objects/${ORDERS}/tags`, { tagsToAdd: [{ name: 'tier', value: 'gold' }] });
  expect((await api.get(path)).names).toEqual(['gold', 'read_certified']);
  expect((await api.get(`${path}?details=true`)).policies).toMatchObject([{ inherited: false }, { inherited: true }]);
  expect((await api.get(`${path}/gold`)).policy).toMatchObject({ policyType: 'custom', inherited: false });
  await api.fails('404 NoSuchPolicy', 'GET', `${path}/scoped`);
  await api.fails('404 NoSuchMetadataObject', 'GET', '/objects/catalog/nope/policies');
  const { message } = await api.fails('405 UnsupportedOperation', 'POST', path, { policiesToAdd: ['gold'] });
  expect(message).toContain('/tags/{tag}/policies/{policy}');

  for (const [policy, objects] of [
    ['read_certified', ['lakehouse']],
    ['scoped', ['lakehouse.hr']],
    ['gold', ['lakehouse.finance.orders']],
    ['off', []],
  ])
    expect((await api.get(`/policies/${policy}/objects`)).metadataObjects.map(({ fullName }) => fullName)).toEqual(
      objects,
    );
  await api.fails('404 NoSuchPolicy', 'GET', '/policies/nope/objects');
});

test('a token without authority is refused each write that can widen access', async ({ load }) => {
  const tagged = { type: 'TABLE', fullName: 'lakehouse.finance.ledger', tags: ['certified', 'tier=gold'] };
  const api = await load({
    ...WORLD,
    objects: [...WORLD.objects, tagged],
    policies: [BOUND, { ...BOUND, name: 'off', enabled: false }],
  });
  const bob = await asUser(api, 'bob');
  const newContent = { action: 'SELECT_TABLE', subjects: { everyone: true } };
  const writes = [
    ['POST', '/policies', { ...READ_CERTIFIED, name: 'new' }],
    ['PUT', '/policies/read_certified', updates(['updateContent', { policyType: 'access_control', newContent }])],
    ['PATCH', '/policies/off', { enable: true }],
    ['PUT', '/tags/tier/policies/read_certified', {}],
    ['POST', `/objects/${ORDERS}/tags`, CERTIFY],
  ];
  const missingFor = async (...write) =>
    (await bob.fails('403 Forbidden', ...write)).missing.map(({ privilege }) => privilege);
  for (const write of [...writes, ['PUT', BINDING, {}], ['PATCH', '/policies/off', { enable: false }]])
    expect(await missingFor(...write)).not.toEqual([]);

  await empower(api, 'bob', undefined, 'create_policy', 'apply_tag', 'edit_tags');
  const before = await api.get('/bundle');
  for (const write of writes) expect(await missingFor(...write)).toEqual(['MANAGE_GRANTS']);
  expect(await bob.post(`/objects/${ORDERS}/tags?dryRun=true`, CERTIFY)).toMatchObject({
    authorized: false,
    missing: [{ privilege: 'MANAGE_GRANTS', on: { type: 'TABLE', name: 'lakehouse.finance.orders' } }],
    changes: [],
  });
  expect(await api.get('/bundle')).toEqual(before);

  await empower(api, 'bob', undefined, 'manage_grants');
  await bob.with({ 'X-Gravitino-Active-Roles': 'NONE' }).fails('403 Forbidden', ...writes[0]);
  for (const write of writes) await bob.ok(...write);
});

covers('Policies', 'Bindings');
