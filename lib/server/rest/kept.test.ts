import { afterAll, beforeAll, expect, test } from 'vitest';
import { fromDraft, toDraft } from '@/components/policies/draft';
import { newFolder } from '@/test/databases';
import { apply, loadBundle } from '../../changes';
import { bundleYaml } from '../../model/bundle/write';
import { describePolicy } from '../../model/describe';
import { exportBundle } from '../../model/export';
import { emptyState } from '../../model/state';
import { patchFor } from '../../model/values';
import { ADMINISTRATOR as admin, getStore } from '../../store';
import { shareDatabase } from '../../store/database';
import { openDatabase } from '../../store/open';
import { METALAKE } from './route';
import { ROUTES } from './table';

let database, store;

async function call(metalake, method, path, params = {}, body?) {
  const route = ROUTES.find((route) => route.method === method && route.path === METALAKE + path);
  const request = new Request('http://localhost/', { method, body: JSON.stringify(body) });
  const reply = await (await route.run(admin, request, { metalake, ...params })).text();
  return JSON.parse(reply, (key, value) => (key === 'audit' || key === 'id' ? undefined : value));
}

const properties = JSON.parse('{"__proto__":"x","z":"007","enabled":"true","":""}');
const attributes = JSON.parse('{"__proto__":["null"],"enabled":["true"],"comment":["007"],"attributes":["a, b"]}');
const nested = {
  type: 'map',
  keyType: 'string',
  valueType: { type: 'list', elementType: 'long', containsNull: false },
};
const partitioning = ['b', 'a'].map((name) => ({ strategy: 'identity', fieldName: [name] }));
const privileges = [{ name: 'create_table', condition: 'allow' }];
const TABLES = '/catalogs/{catalog}/schemas/{schema}/tables';
const IN_SCHEMA = { catalog: 'x', schema: 'x' };

const THINGS = [
  ['/catalogs', {}, 'catalog', { type: 'messaging', provider: 'kafka', properties }],
  ['/catalogs/{catalog}/schemas', { catalog: 'x' }, 'schema', { properties }],
  [TABLES, IN_SCHEMA, 'table', { partitioning, columns: [{ name: 'a', type: nested, nullable: false }] }],
  ['/tags', {}, 'tag', { properties }],
  ['/users', {}, 'user', { externalId: 'u', attributes, validUntil: '2090-01-01T00:00:00Z' }],
  ['/groups', {}, 'group', { externalId: 'g', attributes }],
  ['/roles', {}, 'role', { properties, securableObjects: [{ type: 'catalog', fullName: 'x', privileges }] }],
  ['/policies', {}, 'policy', { policyType: 'system_iceberg_compaction', content: {} }],
];

async function expectAllIn(metalake) {
  expect(Object.entries((await call(metalake, 'GET', '')).metalake.properties)).toEqual([['k', 'v']]);
  for (const [path, params, key, fields] of THINGS)
    expect((await call(metalake, 'GET', `${path}/{${key}}`, { ...params, [key]: 'x' }))[key]).toMatchObject(fields);
}

beforeAll(async () => {
  shareDatabase((database = await openDatabase(await newFolder())));
  store = getStore();
  await store.createMetalake(admin, 'm');
  await call('m', 'PUT', '', {}, { updates: [{ '@type': 'setProperty', property: 'k', value: 'v' }] });
  for (const [path, params, , fields] of THINGS) await call('m', 'POST', path, params, { name: 'x', ...fields });
}, 120_000);
afterAll(() => database.close());

test("Gravitino's fields come back from the rows, and from the log", { timeout: 60_000 }, async () => {
  const live = await store.current('m');
  database.snapshots.clear();
  expect((await store.current('m')).state).toEqual(live.state);
  await expectAllIn('m');
  const later = await store.write(admin, 'm', [{ op: 'tag.create', value: { name: 'later' } }], { route: 'test' });
  expect((await store.history.stateAt(later, live.revision)).state).toEqual(live.state);
});

test('they go through an exported file, which makes no revision where it came from', { timeout: 60_000 }, async () => {
  const { state, revision } = await store.current('m');
  const { changes } = await loadBundle(bundleYaml(exportBundle(state)), 'm.yaml');
  await store.createMetalake(admin, 'copy', changes);
  await expectAllIn('copy');
  expect((await store.write(admin, 'm', changes, { route: 'test' })).revision).toBe(revision);
});

test(
  'the policy form keeps the type that it does not show, and a type edited as text wins',
  { timeout: 60_000 },
  async () => {
    const { state } = await store.current('m');
    const policy = describePolicy(state, state.policies.byName.get('x'));
    const [column] = exportBundle(state).objects.at(-1).columns;
    await store.createMetalake(admin, 'edited', [
      { op: 'bundle.load', bundle: exportBundle(state) },
      { op: 'policy.update', name: 'x', value: patchFor(policy, fromDraft({ ...toDraft(policy), comment: 'Edited' })) },
      { op: 'object.update', name: 'x.x.x', value: { columns: [{ ...column, dataType: 'json' }] } },
    ]);
    expect((await call('edited', 'GET', '/policies/{policy}', { policy: 'x' })).policy).toMatchObject({
      comment: 'Edited',
      policyType: 'system_iceberg_compaction',
    });
    const { table } = await call('edited', 'GET', `${TABLES}/{table}`, { ...IN_SCHEMA, table: 'x' });
    expect(table.columns).toMatchObject([{ type: 'json', nullable: false }]);
  },
);

test.each(['{', '[]', '{"properties":{"a":1}}'])('a file cannot hold %s in their place', (gravitino) => {
  expect(() => apply(emptyState('m'), [{ op: 'tag.create', value: { name: 'a', gravitino } }])).toThrow(
    'must be a mapping written as JSON',
  );
});

test("the enums in a table's layout come back in lower case, and its names as they were", async () => {
  const layout = (spell) => ({
    partitioning: [{ strategy: spell('IDENTITY'), fieldName: ['ID'] }],
    distribution: { strategy: spell('HASH'), number: 2, funcArgs: [] },
    sortOrders: [{ direction: spell('DESC'), nullOrdering: spell('NULLS_LAST') }],
  });
  const { table } = await call('m', 'POST', TABLES, IN_SCHEMA, { name: 'loud', ...layout(String) });
  expect(table).toMatchObject(layout((word) => word.toLowerCase()));
});

test.each(['a`b', 'x:a`b', '`a:b`', '```c```'])('the schema %s comes back under that name', async (name) => {
  const { schema } = await call('m', 'POST', '/catalogs/{catalog}/schemas', { catalog: 'x' }, { name });
  expect(schema.name).toBe(name);
});
