import { covers, expect, test } from './support';
import { asUser, AUDIT, empower, FINANCE_TABLES, listed, ORDERS, updates, WORLD } from './support/world';

test('a metalake is created, changed and deleted by the administrator', async ({ admin, load }) => {
  const api = admin.in('made');
  const body = { name: 'made', comment: 'New', properties: { a: '1' } };
  const { metalake } = await api.post('/api/metalakes', body);
  expect(metalake).toEqual({ ...body, audit: { creator: 'admin', createTime: expect.stringMatching(/^\d{4}-.*Z$/) } });
  expect(Math.abs(Date.parse(metalake.audit.createTime) - Date.now())).toBeLessThan(600_000);
  expect((await api.get('/api/metalakes')).metalakes).toContainEqual(metalake);
  for (const query of ['', '?dryRun=true'])
    await api.fails('409 MetalakeAlreadyExists', 'POST', `/api/metalakes${query}`, body);
  await api.fails('400 IllegalArgument', 'POST', '/api/metalakes', { name: '..' });

  const other = await load(WORLD);
  await api.fails('409 MetalakeAlreadyExists', 'PUT', '', updates(['rename', { newName: other.metalake }]));
  const changed = await api.put(
    '',
    updates(['setProperty', { property: 'b', value: '2' }], ['rename', { newName: 'renamed' }]),
  );
  expect(changed.metalake).toMatchObject({
    name: 'renamed',
    properties: { a: '1', b: '2' },
    audit: { lastModifier: 'admin' },
  });
  await api.fails('404 NoSuchMetalake', 'GET', '');
  expect(await admin.in('renamed').delete('')).toEqual({ code: 0, dropped: true });
  expect(await admin.in('renamed').delete('')).toEqual({ code: 0, dropped: false });

  const alice = await asUser(other, 'alice');
  expect((await alice.get('/api/metalakes')).metalakes.map(({ name }) => name)).toEqual([other.metalake]);
  await alice.fails('403 Forbidden', 'POST', '/api/metalakes', body);
  await alice.fails('403 Forbidden', 'DELETE', '?force=true');
  await other.fails('409 NonEmptyMetalake', 'DELETE', '?force=False');
  expect((await other.delete('?force=True')).dropped).toBe(true);
  await alice.fails('401 Unauthorized', 'GET', '/api/metalakes');
});

const COLUMNS = [{ name: 'id', type: 'long', nullable: false, autoIncrement: true, comment: 'Key' }];
const IN_SCHEMA = ['/catalogs/lakehouse/schemas/finance', ['lakehouse', 'finance']];

for (const [key, [under, namespace], fields] of [
  ['catalog', ['', []], { type: 'fileset', provider: 'hadoop' }],
  ['schema', ['/catalogs/lakehouse', ['lakehouse']], {}],
  ['table', IN_SCHEMA, { columns: COLUMNS, partitioning: [{ strategy: 'identity', fieldName: ['id'] }] }],
  ['view', IN_SCHEMA, { columns: COLUMNS, representations: [{ type: 'sql', dialect: 'trino', sql: 'SELECT 1' }] }],
  ['topic', IN_SCHEMA, {}],
  ['fileset', IN_SCHEMA, { type: 'external', storageLocation: 's3://bucket', secretBindings: {} }],
  ['model', IN_SCHEMA, {}],
  ['function', IN_SCHEMA, { functionType: 'aggregate', deterministic: true, definitions: [{ returnType: 'long' }] }],
]) {
  test(`a ${key} is created, listed, changed and dropped`, async ({ load }) => {
    const api = await load(WORLD);
    const noun = key[0].toUpperCase() + key.slice(1);
    const body = { name: 'a.b/c 100% Zoë', comment: 'New', properties: { k: 'v' }, ...fields };
    const [path, own] = [`${under}/${key}s`, `${under}/${key}s/${encodeURIComponent(body.name)}`];
    const created = await api.post(path, body);
    expect(created[key]).toMatchObject({ ...body, audit: AUDIT });
    expect(await api.get(own)).toEqual(created);
    expect((await api.get(path)).identifiers).toContainEqual({
      namespace: [api.metalake, ...namespace],
      name: body.name,
    });
    await api.fails(`409 ${noun}AlreadyExists`, 'POST', path, body);
    await api.fails('400 IllegalArgument', 'POST', path, { ...body, name: 'other', colour: 'red' });
    await api.in('nowhere').fails('404 NoSuchMetalake', 'GET', path);

    const edit = updates(['updateComment', { newComment: 'Old' }], ['removeProperty', { property: 'k' }]);
    expect((await api.put(own, edit))[key]).toEqual({
      ...created[key],
      comment: 'Old',
      properties: {},
      audit: { ...created[key].audit, lastModifier: 'admin', lastModifiedTime: expect.any(String) },
    });
    if (under !== IN_SCHEMA[0])
      await api.fails('405 UnsupportedOperation', 'PUT', own, updates(['rename', { newName: 'b' }]));
    else {
      expect((await api.put(own, updates(['rename', { newName: 'b' }])))[key].name).toBe('b');
      await api.fails(`404 NoSuch${noun}`, 'GET', own);
      await api.fails('400 IllegalArgument', 'PUT', `${path}/b`, updates(['rename', { newName: '' }]));
      await api.put(`${path}/b`, updates(['rename', { newName: body.name }]));
    }

    await (await asUser(api, 'bob')).fails('403 Forbidden', 'DELETE', own);
    expect([await api.delete(own), await api.delete(own)]).toMatchObject([{ dropped: true }, { dropped: false }]);
    await api.fails(`404 NoSuch${noun}`, 'GET', own);
  });
}

test('what the Python client sends is taken, and what it needs comes back', async ({ load }) => {
  const api = await load(WORLD);
  const catalog = { name: 'c', type: 'RELATIONAL', provider: 'hive', comment: null, properties: null };
  expect((await api.post('/catalogs', catalog)).catalog).toMatchObject({ type: 'relational', provider: 'hive' });
  await api.fails('400 IllegalArgument', 'POST', '/catalogs', { name: 'd', provider: 'hive' });
  expect((await api.get('/catalogs?details=true')).catalogs.map(({ name, provider }) => [name, provider])).toEqual([
    ['c', 'hive'],
    ['kafka', 'unknown'],
    ['lakehouse', 'unknown'],
  ]);
  const layout = {
    partitioning: [],
    sortOrders: [],
    indexes: [],
    distribution: { strategy: 'none', number: 0, funcArgs: [] },
  };
  await api.post(FINANCE_TABLES, {
    name: 't',
    columns: [{ name: 'a', type: 'string', nullable: true, defaultValue: null }],
    ...layout,
  });
  expect((await api.get('/bundle')).objects).toContainEqual({
    type: 'TABLE',
    fullName: 'lakehouse.finance.t',
    columns: [{ name: 'a', dataType: 'string' }],
  });
  expect((await api.get(`${FINANCE_TABLES}/orders`)).table).toMatchObject({
    ...layout,
    columns: [{ type: 'long' }, { type: { type: 'unparsed' } }],
  });
});

test('a parent must exist, and is dropped with its children only when that is asked for', async ({ load }) => {
  const api = await load(WORLD);
  await api.fails('404 NoSuchCatalog', 'POST', '/catalogs/nope/schemas', { name: 's' });
  await api.fails('404 NoSuchSchema', 'POST', '/catalogs/lakehouse/schemas/nope/tables', { name: 't' });
  await api.fails('404 NoSuchView', 'GET', '/catalogs/lakehouse/schemas/finance/views/orders');
  expect((await api.delete('/catalogs/lakehouse/schemas/finance/views/orders')).dropped).toBe(false);
  expect((await api.delete(`${FINANCE_TABLES}/orders?purge=true`)).dropped).toBe(true);
  await api.fails('409 NonEmptySchema', 'DELETE', '/catalogs/lakehouse/schemas/finance?cascade=False');
  await api.fails('409 NonEmptyCatalog', 'DELETE', '/catalogs/lakehouse');
  await api.delete('/catalogs/lakehouse/schemas/finance?cascade=True');
  await api.delete('/catalogs/kafka?force=true');
  expect((await api.get('/bundle')).objects.map(({ fullName }) => fullName)).toEqual([
    'lakehouse',
    'lakehouse.hr',
    'lakehouse.hr.people',
  ]);
});

test('schemas nest at a colon, unless it stands in backticks', async ({ load }) => {
  const api = await load(WORLD);
  const path = '/catalogs/kafka/schemas';
  for (const name of ['a:b:c', '`x:y`']) expect((await api.post(path, { name })).schema.name).toBe(name);
  expect(await listed(api, path)).toEqual(['`x:y`', 'a', 'events']);
  expect(await listed(api, `${path}?parentSchema=a:b`)).toEqual(['a:b:c']);
  await api.post(`${path}/a:b/topics`, { name: 't:1' });
  await api.get('/objects/topic/kafka.a:b.%60t:1%60/tags');
  await api.fails('400 IllegalArgument', 'POST', path, { name: 'a::b' });
  await api.fails('404 NoSuchSchema', 'GET', `${path}?parentSchema=nope`);
});

test("a table's columns are altered in order, all or nothing, and keep their tags", async ({ load }) => {
  const api = await load(WORLD);
  const path = `${FINANCE_TABLES}/orders`;
  await api.post('/objects/column/lakehouse.finance.orders.email/tags', { tagsToAdd: ['certified'] });
  const address = { type: 'struct', fields: [{ name: 'lines', type: { type: 'list', elementType: 'string' } }] };
  const defaultValue = { type: 'literal', dataType: 'long', value: '0' };
  const { table } = await api.put(
    path,
    updates(
      ['addColumn', { fieldName: ['address'], type: address, position: { after: 'id' } }],
      ['addColumn', { fieldName: ['n'], type: 'integer', position: 'first' }],
      ['updateColumnType', { fieldName: ['n'], newType: 'long' }],
      ['updateColumnNullability', { fieldName: ['n'], nullable: false }],
      ['updateColumnAutoIncrement', { fieldName: ['n'], autoIncrement: true }],
      ['updateColumnDefaultValue', { fieldName: ['n'], newDefaultValue: defaultValue }],
      ['updateColumnComment', { fieldName: ['email'], newComment: 'Work' }],
      ['updateColumnPosition', { fieldName: ['email'], newPosition: 'FIRST' }],
      ['deleteColumn', { fieldName: ['id'] }],
      ['deleteColumn', { fieldName: ['gone'], ifExists: true }],
    ),
  );
  expect(table.columns).toMatchObject([
    { name: 'email', comment: 'Work' },
    { name: 'n', type: 'long', nullable: false, autoIncrement: true, defaultValue },
    { name: 'address', type: address, nullable: true },
  ]);
  const { columns } = (await api.get('/bundle')).objects.find(({ fullName }) => fullName.endsWith('orders'));
  expect(columns[0]).toEqual({ name: 'email', comment: 'Work', tags: ['certified'] });
  expect(columns[2].dataType).toBe('struct<lines:list<string>>');

  const valid = ['deleteColumn', { fieldName: ['address'] }];
  for (const [expected, ...update] of [
    ['400 IllegalArgument', 'deleteColumn', { fieldName: ['gone'] }],
    ['400 IllegalArgument', 'addColumn', { fieldName: ['n'], type: 'long' }],
    ['400 IllegalArgument', 'addColumn', { fieldName: ['a', 'b'], type: 'long' }],
    ['400 IllegalArgument', 'addColumn', { fieldName: ['a'], type: 7 }],
    ['400 IllegalArgument', 'paint', {}],
    ['400 IllegalArgument', 'renameColumn', { oldFieldName: ['email'], newFieldName: 'n' }],
    ['400 IllegalArgument', 'renameColumn', { oldFieldName: ['gone'], newFieldName: 'mail' }],
    ['409 TableAlreadyExists', 'rename', { newName: 'salaries' }],
    ['404 NoSuchSchema', 'rename', { newName: 'orders', newSchemaName: 'nope' }],
  ])
    await api.fails(expected, 'PUT', path, updates(valid, update));
  expect((await api.get(path)).table).toEqual(table);
});

test('a renamed table and column keep their tags, and the view that reads them follows', async ({ load }) => {
  const api = await load(WORLD);
  const views = '/catalogs/lakehouse/schemas/finance/views';
  await api.post('/objects/column/lakehouse.finance.orders.email/tags', { tagsToAdd: ['certified'] });
  const reads = [{ object: 'lakehouse.finance.orders', columns: ['email'] }];
  expect((await api.post(views, { name: 'contacts', reads })).view.reads).toEqual(reads);

  const { table } = await api.put(
    `${FINANCE_TABLES}/orders`,
    updates(
      ['renameColumn', { oldFieldName: ['email'], newFieldName: 'mail' }],
      ['rename', { newName: 'sales', newSchemaName: 'hr' }],
      ['updateColumnComment', { fieldName: ['mail'], newComment: 'Work' }],
      ['addColumn', { fieldName: ['email'], type: 'string' }],
    ),
  );
  expect(table).toMatchObject({ name: 'sales', columns: [{ name: 'id' }, { name: 'mail' }, { name: 'email' }] });
  const { columns } = (await api.get('/bundle')).objects.find(({ fullName }) => fullName === 'lakehouse.hr.sales');
  expect(columns.slice(1)).toEqual([
    { name: 'mail', comment: 'Work', tags: ['certified'] },
    { name: 'email', dataType: 'string' },
  ]);
  expect((await api.get(`${views}/contacts`)).view.reads).toEqual([
    { object: 'lakehouse.hr.sales', columns: ['mail'] },
  ]);

  const reviewed = [{ policy: 'nope', source: 'lakehouse.hr.sales' }];
  await api.fails('400 IllegalArgument', 'PUT', `${views}/contacts`, updates(['setReviewed', { reviewed }]));
  expect((await api.put(`${views}/contacts`, updates(['setReads', { reads: [] }]))).view.reads).toBeUndefined();
  await (
    await asUser(api, 'bob')
  ).fails('403 Forbidden', 'PUT', `${views}/contacts`, updates(['rename', { newName: 'b' }]));
});

test('updates that arrive together are all kept', async ({ load }) => {
  const api = await load(WORLD);
  const path = `${FINANCE_TABLES}/orders`;
  const names = Array.from({ length: 6 }, (_, i) => `n${i}`);
  await Promise.all(
    names.flatMap((name) => [
      api.send(
        'PUT',
        path,
        updates(['addColumn', { fieldName: [name], type: 'long' }], ['setProperty', { property: name, value: '' }]),
      ),
      api.send('POST', `/objects/${ORDERS}/tags`, { tagsToAdd: [{ name: 'certified', value: name }] }),
    ]),
  );
  const { table } = await api.get(path);
  expect(table.columns).toHaveLength(8);
  expect(Object.keys(table.properties)).toEqual(names);
  expect((await api.get(`/objects/${ORDERS}/tags/certified`)).tag.assignmentValues.sort()).toEqual(names);
});

test('audit names who made a thing and who last changed it, and no neighbour', async ({ load }) => {
  const api = await load(WORLD);
  await empower(api, 'bob', 'schema/lakehouse.finance', 'edit_structure');
  await (await asUser(api, 'bob')).post(FINANCE_TABLES, { name: 'new' });
  await api.put(`${FINANCE_TABLES}/new`, updates(['updateComment', { newComment: 'Seen' }]));
  expect((await api.get(`${FINANCE_TABLES}/new`)).table.audit).toMatchObject({ creator: 'bob', lastModifier: 'admin' });
  expect((await api.get(`${FINANCE_TABLES}/orders`)).table.audit).toEqual({
    creator: 'admin',
    createTime: expect.any(String),
  });
});

covers('Metalakes', 'Catalogs', 'Schemas', 'Tables', 'Other leaves');
