import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import {
  columnsIn,
  dbtCatalog,
  leavesIn,
  manifest,
  model,
  namesIn,
  notesIn,
  ownersIn,
  relation,
  tagsIn,
} from '../../../test/metadata';
import { readFiles } from '..';
import { finish } from '../../engine';
import { isDbt, readDbt } from '.';

const readAll = (...args: Parameters<typeof readDbt>) => finish(readDbt(...args));
const files = (...values: unknown[]) => values.map((value, index) => ({ name: `${index + 1}.json`, value }));
const read = (...values: unknown[]) => readAll(files(...values))[0]!;
const one = (fields: object, ...others: unknown[]) =>
  read(manifest({ 'model.shop.orders': model('orders', fields) }), ...others);
const ORDERS = 'postgres.dw:main.orders';

describe('the relations of a manifest', () => {
  it('takes models, seeds, snapshots and sources under their names in the warehouse, and reports the rest', () => {
    const inventory = read(
      manifest(
        {
          'model.shop.a': model('a', { alias: 'a_v2', config: { materialized: 'materialized_view' } }),
          'seed.shop.b': model('b', { resource_type: 'seed', config: { materialized: 'seed' } }),
          'snapshot.shop.c': model('c', { resource_type: 'snapshot', database: null }),
          'model.shop.d': model('d', { config: { materialized: 'ephemeral' } }),
          'test.shop.e': { resource_type: 'test' },
          'test.shop.f': { resource_type: 'test' },
        },
        {
          sources: {
            'source.shop.crm.g': {
              resource_type: 'source',
              name: 'g',
              identifier: 'G_RAW',
              database: 'dw',
              schema: 'crm',
            },
          },
          disabled: { 'model.shop.h': [model('h')] },
        },
      ),
    );
    expect(leavesIn(inventory).map((name) => [name, inventory.objects.get(name)?.type])).toEqual([
      ['postgres.dw:main.a_v2', 'VIEW'],
      ['postgres.dw:main.b', 'TABLE'],
      ['postgres.main.c', 'TABLE'],
      ['postgres.dw:crm.G_RAW', undefined],
    ]);
    expect(inventory).toMatchObject({ source: 'dbt:shop', isPartial: false });
    expect(inventory.objects.get('postgres')?.platform).toBe('postgres');
    expect(notesIn(inventory)).toEqual([
      'skipped: 1.json, model.shop.d: "d" is ephemeral, so it is not in the warehouse.',
      'warning: 1.json: A manifest lists only the documented columns. Give catalog.json with it for all of them.',
      'skipped: 1.json: "disabled" has 1 entry, with no table or view.',
      'skipped: 1.json, test.shop.e: A node of type "test" is no table or view. This is the first of 2.',
    ]);
  });

  it('keeps names with dots whole, and takes any name as a name', () => {
    const columns = JSON.parse('{ "a.b": { "tags": ["pii"] }, "__proto__": { "meta": { "__proto__": "x" } } }');
    const inventory = one({ alias: 'orders.v2', schema: 'eu.west', columns });
    expect(columnsIn(inventory, 'postgres.dw:`eu.west`.`orders.v2`')).toEqual(['a.b pii', '__proto__ __proto__=x']);
  });

  it('puts everything in the catalog that the user names', () => {
    const nameless = manifest({ 'model.shop.orders': model('orders') }, {}, { adapter_type: null });
    expect(leavesIn(readAll(files(nameless), { catalog: 'lake' })[0]!)).toEqual(['lake.dw:main.orders']);
    expect(() => read(nameless)).toThrow('1.json: This manifest has no "metadata.adapter_type"');
  });

  it('reads a manifest from before dbt named its version or its project', () => {
    const old = {
      metadata: { adapter_type: 'redshift', project_id: createHash('md5').update('shop').digest('hex') },
      macros: {},
      disabled: [],
      nodes: {
        'model.audit.log': model('log'),
        'source.shop.crm.people': {
          resource_type: 'source',
          name: 'people',
          database: 'dw',
          schema: 'crm',
          tags: ['raw'],
        },
      },
    };
    expect(isDbt(old)).toBe(true);
    expect(read(old).source).toBe('dbt:shop');
    expect(leavesIn(read(old))).toEqual(['redshift.dw:main.log', 'redshift.dw:crm.people']);
  });
});

describe('tags and owners', () => {
  it('takes tags from each place on a node, the later meta winning', () => {
    const { objects } = one({
      tags: ['daily', 'pii:email', 'tier=1'],
      source_meta: { zone: 'raw', sla: 'none' },
      meta: { sla: 4, certified: true, contains_pii: true },
      config: { tags: 'core', meta: { sla: '1 hour', certified: false } },
    });
    expect(tagsIn(objects.get(ORDERS))).toEqual([
      'daily',
      'pii:email',
      'tier=1',
      'core',
      'zone=raw',
      'sla=1 hour',
      'contains_pii=true',
    ]);
  });

  it('takes column tags from each place where dbt keeps them', () => {
    const columns = {
      a: { tags: ['one'] },
      b: { meta: { two: 2 } },
      c: { config: { tags: ['three'] } },
      d: { meta: { four: 'old' }, config: { meta: { four: 'new', owner: 'ann' } } },
    };
    expect(columnsIn(one({ columns }), ORDERS)).toEqual(['a one', 'b two=2', 'c three', 'd four=new owner=ann']);
  });

  it.each([
    [false, 'false'],
    ['False', 'false'],
    [null, 'empty'],
    [' ', 'empty'],
    [['x'], 'a list'],
    [{ by: 'x' }, 'a mapping'],
  ])('does not certify by the meta value %j, and says so', (certified, word) => {
    const inventory = one({ meta: { certified } });
    expect(tagsIn(inventory.objects.get(ORDERS))).toEqual([]);
    expect(notesIn(inventory)).toContain(
      `skipped: 1.json, model.shop.orders: The meta key "certified" is ${word}, and so gives nothing.`,
    );
  });

  it('makes an owner of meta.owner, and a domain of a group', () => {
    const nodes = {
      'model.shop.orders': model('orders', { meta: { owner: '@ann' }, group: 'sales' }),
      'model.shop.pay': model('pay', { config: { group: 'money' } }),
    };
    const groups = {
      a: { name: 'sales', owner: { email: 'sales@example.com', name: 'Sal' } },
      b: { name: 'money', owner: { email: null, name: 'Mo' } },
      c: { name: 'ops', owner: { email: ['a@example.com', 'b@example.com'] } },
    };
    const { objects, collections } = read(manifest(nodes, { groups }));
    expect([ownersIn(objects.get(ORDERS)), tagsIn(objects.get(ORDERS))]).toEqual([['user @ann DATAOWNER'], []]);
    expect([ORDERS, 'postgres.dw:main.pay'].map((name) => namesIn(objects.get(name)?.in))).toEqual([
      ['sales'],
      ['money'],
    ]);
    expect([...collections.values()].map((domain) => [domain.type, ...ownersIn(domain)!])).toEqual([
      ['DOMAIN', 'user sales@example.com TECHNICAL_OWNER'],
      ['DOMAIN', 'user Mo TECHNICAL_OWNER'],
      ['DOMAIN', 'user a@example.com TECHNICAL_OWNER', 'user b@example.com TECHNICAL_OWNER'],
    ]);
  });
});

describe('with a catalog', () => {
  const catalogOf = (...args: Parameters<typeof relation>) => dbtCatalog({ 'model.shop.orders': relation(...args) });

  it("takes the warehouse's names, type, columns and order, and joins documented columns in any letter case", () => {
    const catalog = catalogOf('ORDERS', ['ID', 'EMAIL', 'Card No'], { type: 'VIEW', database: 'DW', schema: 'MAIN' });
    const columns = { email: { tags: ['pii'], data_type: 'string' }, '"Card No"': { tags: ['pci'] }, planned: {} };
    const inventory = one({ columns }, catalog);
    const orders = inventory.objects.get('postgres.DW:MAIN.ORDERS');
    expect(columnsIn(inventory, 'postgres.DW:MAIN.ORDERS')).toEqual(['ID', 'EMAIL pii', 'Card No pci', 'planned']);
    expect([orders?.type, orders?.hasAllColumns, orders?.columns.get('EMAIL')?.dataType]).toEqual([
      'VIEW',
      true,
      'text',
    ]);
    expect(inventory.notes.map(({ kind }) => kind)).toEqual(['matched', 'matched', 'warning']);
  });

  it('tags every column that a documented name could mean', () => {
    const inventory = one({ columns: { email: { tags: ['pii'] } } }, catalogOf('orders', ['Email', 'EMAIL']));
    expect(columnsIn(inventory, ORDERS)).toEqual(['Email pii', 'EMAIL pii']);
    expect(notesIn(inventory)[0]).toContain('"email" fits "Email" and "EMAIL"');
  });

  it('merges a source with the model that it names, though the catalog has only one of them', () => {
    const sources = { 'source.shop.s.orders': { ...model('orders'), resource_type: 'source', tags: ['raw'] } };
    const inventory = read(
      manifest({ 'model.shop.orders': model('orders', { tags: ['core'] }) }, { sources }),
      catalogOf('ORDERS', []),
    );
    expect(leavesIn(inventory)).toEqual(['postgres.dw:main.ORDERS']);
    expect(tagsIn(inventory.objects.get('postgres.dw:main.ORDERS'))).toEqual(['core', 'raw']);
  });

  it("gives a nested field's tags to its column, but not those of a column with a dot in its name", () => {
    const nodes = { 'model.shop.orders': model('orders', { columns: { 'to.city': { tags: ['pii'] } } }) };
    const both = catalogOf('orders', ['to', 'to.city']);
    expect(columnsIn(read(manifest(nodes, {}, { adapter_type: 'bigquery' }), both), 'bigquery.dw:main.orders')).toEqual(
      ['to pii', 'to.city pii'],
    );
    expect(columnsIn(read(manifest(nodes), catalogOf('orders', ['TO'])), ORDERS)).toEqual(['TO pii', 'to.city pii']);
    expect(columnsIn(read(manifest(nodes), both), ORDERS)).toEqual(['to', 'to.city pii']);
  });

  it('pairs each catalog with its own project, in any order', () => {
    const other = manifest({ 'model.hr.staff': model('staff') }, {}, { project_name: 'hr' });
    const inventories = readAll(
      files(
        dbtCatalog({ 'model.hr.staff': relation('STAFF', []) }),
        manifest({ 'model.shop.orders': model('orders') }),
        other,
        catalogOf('ORDERS', []),
      ),
    );
    expect(inventories.map((inventory) => [inventory.source, ...leavesIn(inventory)])).toEqual([
      ['dbt:shop', 'postgres.dw:main.ORDERS'],
      ['dbt:hr', 'postgres.dw:main.STAFF'],
    ]);
  });
});

describe('bad input', () => {
  const shop = manifest({ 'model.shop.orders': model('orders') });
  const catalog = dbtCatalog({ 'model.shop.orders': relation('orders', []) });

  it.each([
    [[catalog], '1.json: A dbt catalog holds no tags or owners. Give it together with its manifest.json.'],
    [[shop, dbtCatalog({ 'model.hr.staff': relation('staff', []) })], '2.json: This dbt catalog is of another project'],
    [[shop, catalog, catalog], '3.json: 1.json has the catalog 2.json already.'],
    [[manifest({}, {}, { project_name: 'a\0' })], "1.json: The project's name cannot name a source"],
    [[shop, shop], '2.json: 1.json is a manifest of the same dbt project.'],
    [
      [{ metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json' } }],
      `1.json: This is dbt's "run-results" artifact.`,
    ],
    [[{ ...shop, nodes: [] }], '1.json: This is not a whole dbt manifest: "nodes" must be a mapping, not a list.'],
  ])('refuses files that make no project (%#)', (values, message) => {
    expect(() => read(...values)).toThrow(message);
  });

  it('keeps what it can read of a malformed node, names the rest, and removes nothing', () => {
    const inventory = read(
      manifest({
        'model.shop.orders': model('orders', { description: 7, tags: ['pii', {}] }),
        'model.shop.x': { resource_type: 'model' },
      }),
    );
    expect([leavesIn(inventory), tagsIn(inventory.objects.get(ORDERS)), inventory.isPartial]).toEqual([
      [ORDERS],
      ['pii'],
      true,
    ]);
    expect(notesIn(inventory).filter((note) => note.startsWith('skipped'))).toEqual([
      'skipped: 1.json, model.shop.orders: This cannot be read in full: "description" must be text, not 7. So the import removes nothing.',
      'skipped: 1.json, model.shop.x: This cannot be read in full: "name" is missing. So the import removes nothing.',
      'skipped: 1.json, model.shop.orders: A tag must be text, not a mapping.',
    ]);
  });

  it.each(['```json', '// from CI'])('names the line %s above a manifest as the cause', async (line) => {
    const bytes = Buffer.from(`${line}\n${JSON.stringify(shop, null, 2)}`);
    await expect(readFiles([{ name: 'm.json', bytes }])).rejects.toThrow(
      'm.json: This is JSON under a comment or a code fence.',
    );
  });

  it('does not take other JSON for an artifact', () => {
    expect([null, [], {}, { nodes: {}, edges: [] }, { version: 1, metalake: 'm' }].some(isDbt)).toBe(false);
  });
});
