import { describe, expect, it } from 'vitest';
import {
  columnsIn,
  container,
  dataset,
  group,
  inside,
  instance,
  leavesIn,
  mcps,
  namesIn,
  notesIn,
  ownersIn,
  patch,
  policy,
  table,
  tagged,
  tagsIn,
  termed,
  user,
} from '../../../test/metadata';
import { finish } from '../../engine';
import { isDataHub, readDataHub } from '.';

const readAll = (...args: Parameters<typeof readDataHub>) => finish(readDataHub(...args));
const read = (...records: unknown[]) => readAll([{ name: 'f.json', value: records.flat() }]);
const URN = dataset('db.t');
const T = 'hive.db.t';
const on = (name: string, platform = 'hive') => ({
  dataPlatformInstance: { platform: `urn:li:dataPlatform:${platform}`, instance: instance(name, platform) },
});

describe('records', () => {
  const mce = (...aspects: object[]) => ({
    auditHeader: null,
    proposedSnapshot: { 'com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot': { urn: URN, aspects } },
  });

  it.each([
    ['an MCE', mce({ 'com.linkedin.pegasus2avro.common.GlobalTags': tagged('pii') })],
    ['an MCP', mcps(URN, { globalTags: tagged('pii') })[0]],
    ['an aspect named in another letter case', mcps(URN, { ' GLOBALTAGS': tagged('pii') })[0]],
    ['an old MCP', { entityUrn: URN, aspectName: 'globalTags', aspect: { value: JSON.stringify(tagged('pii')) } }],
    ['a patch', patch(URN, 'globalTags', ['add', '/tags/urn:li:tag:pii', { tag: 'urn:li:tag:pii' }])],
  ])('reads %s, in a list or alone', (_, record) => {
    for (const value of [[record], record]) {
      const inventory = readAll([{ name: 'f.json', value }]);
      expect([isDataHub(value), tagsIn(inventory.objects.get(T)), inventory.notes]).toEqual([true, ['pii'], []]);
    }
  });

  it("reads values that Avro's JSON wraps in their types", () => {
    const field = {
      fieldPath: 'a',
      description: { string: 'A' },
      globalTags: { 'com.linkedin.pegasus2avro.common.GlobalTags': tagged('pii') },
    };
    const inventory = read(mce({ 'com.linkedin.schema.SchemaMetadata': { fields: [field] } }));
    expect([columnsIn(inventory, T), inventory.objects.get(T)?.columns.get('a')?.comment]).toEqual([['a pii'], 'A']);
  });

  it('lets a later aspect replace an earlier one, across files and spellings of the urn', () => {
    const inventory = readAll([
      { name: 'a.json', value: mcps(URN, { globalTags: tagged('old') }) },
      { name: 'b.json', value: mcps(dataset('db.%74'), { globalTags: tagged('new') }) },
    ]);
    expect(inventory.objects.get(T)?.tags).toEqual([{ name: 'new', place: 'b.json, record 1' }]);
  });

  it('deletes an aspect or an entity, and creates only what is not there', () => {
    const [tags] = mcps(URN, { globalTags: tagged('late') });
    const start = table('db.t', { globalTags: tagged('pii') });
    expect(tagsIn(read(start, { ...tags, changeType: 'CREATE' }).objects.get(T))).toEqual(['pii']);
    expect(read(start, { ...tags, changeType: 'DELETE' }).objects.get(T)?.tags).toEqual([]);
    expect(leavesIn(read(start, { entityUrn: URN, changeType: 'DELETE', aspectName: 'datasetKey' }))).toEqual([]);
  });

  it('counts what has no counterpart, in a note for each kind', () => {
    const charts = ['a', 'b', 'c'].flatMap((id) => mcps(`urn:li:chart:(looker,${id})`, { status: {}, chartInfo: {} }));
    expect(notesIn(read(table('a', { browsePaths: {} }), table('b', { browsePaths: {} }), charts))).toEqual([
      'skipped: f.json, record 2: The aspect "browsePaths" has no counterpart here. This is the first of 2.',
      'skipped: f.json, record 5: An entity of type "chart" has no counterpart here. This is the first of 3.',
    ]);
  });

  it.each([
    [7, 'it has neither "proposedSnapshot" nor "entityUrn"'],
    [{ proposedSnapshot: {} }, '"proposedSnapshot" holds no snapshot'],
    [{ entityUrn: 'orders', aspectName: 'status' }, '"orders" is not an urn'],
    [{ entityUrn: URN, aspect: { json: {} } }, '"aspectName" is missing'],
    [{ entityUrn: URN, aspectName: 'status', changeType: 'MERGE' }, '"changeType" cannot be "MERGE"'],
    [{ entityUrn: URN, aspectName: 'globalTags', aspect: { value: '{"tags' } }, '"aspect.value" must be JSON'],
    [mcps(URN, { globalTags: { tags: 'pii' } }), '"tags" must be a list, not "pii"'],
    [patch(URN, 'globalTags', ['move', '/tags/x']), '"op" cannot be "move"'],
    [patch(URN, 'globalTags', ['add', 'tags']), '"tags" is not the path of a field'],
  ])('names the place and the flaw of %j, reads on, and removes nothing', (record, flaw) => {
    const inventory = read(table('db.t'), record);
    expect([leavesIn(inventory), inventory.isPartial]).toEqual([[T], true]);
    expect(inventory.notes).toEqual([
      { kind: 'skipped', place: 'f.json, record 2', reason: expect.stringContaining(flaw) },
    ]);
  });

  it('loses only the malformed entry of a list', () => {
    const fields = [
      { fieldPath: 'a', description: 7, globalTags: { tags: [{}, { tag: 'urn:li:tag:pii' }] } },
      null,
      { fieldPath: 'b' },
    ];
    const inventory = read(mcps(URN, { schemaMetadata: { fields } }));
    expect([columnsIn(inventory, T), inventory.notes.length]).toEqual([['a pii', 'b'], 3]);
  });

  it('is partial unless it gives some aspect of an object whole', () => {
    expect([...read(table('t')).silentOn]).toEqual([]);
    const { silentOn } = read(patch(URN, 'globalTags', ['add', '/tags/urn:li:tag:a', {}]), policy('p'));
    expect([...silentOn]).toEqual(['objects', 'people', 'collections']);
  });

  it('does not take other JSON for its own', () => {
    expect([null, [], [1], { urn: 'x' }, { version: 1, metalake: 'm' }].some(isDataHub)).toBe(false);
  });
});

describe('patches', () => {
  it('adds and removes by key, and leaves the records as they were', () => {
    const records = [
      ...table('db.t', { globalTags: tagged('a/b', 'c'), domains: { domains: ['urn:li:domain:old'] } }),
      patch(URN, 'globalTags', ['remove', '/tags/urn:li:tag:a~1b'], ['add', '/tags/urn:li:tag:d', {}]),
      patch(
        URN,
        'domains',
        ['remove', '/domains/urn:li:domain:old'],
        ['add', '/domains/urn:li:domain:new', 'urn:li:domain:new'],
      ),
      patch(URN, 'datasetProperties', ['add', '/description', 'Orders'], ['add', '/__proto__/x', 1]),
    ];
    const before = structuredClone(records);
    const object = read(records).objects.get(T);
    expect([tagsIn(object), namesIn(object?.in), object?.comment]).toEqual([['c', 'd'], ['new'], 'Orders']);
    expect(records).toEqual(before);
    expect({}).not.toHaveProperty('x');
  });

  it('removes an owner under one type, or under all', () => {
    const owners = ['ann', 'bob'].flatMap((name) =>
      ['DATAOWNER', 'DEVELOPER'].map((type) => ({ owner: user(name), type })),
    );
    const change = patch(
      URN,
      'ownership',
      ['remove', `/owners/${user('ann')}/DATAOWNER`],
      ['remove', `/owners/${user('bob')}`],
      ['add', `/owners/${group('ops')}/PRODUCER`, { owner: group('ops'), type: 'PRODUCER' }],
    );
    expect(ownersIn(read(mcps(URN, { ownership: { owners } }), change).objects.get(T))).toEqual([
      'user ann DEVELOPER',
      'group ops PRODUCER',
    ]);
  });

  it("reaches a field's tags, and does not claim to list all columns", () => {
    const path = '/editableSchemaFieldInfo/email/globalTags/tags/urn:li:tag:';
    const inventory = read(
      patch(URN, 'editableSchemaMetadata', ['add', `${path}a`, {}], ['add', `${path}b`, {}], ['remove', `${path}a`]),
      patch(URN, 'schemaMetadata', ['add', '/fields/id/glossaryTerms/terms/urn:li:glossaryTerm:Key', {}]),
    );
    expect([columnsIn(inventory, T), inventory.objects.get(T)?.hasAllColumns]).toEqual([
      ['id Key', 'email b'],
      undefined,
    ]);
  });

  it('reads the form that names its keys', () => {
    const json = {
      arrayPrimaryKeys: { tags: ['attribution␟source', 'tag'] },
      patch: [
        { op: 'remove', path: '/tags//urn:li:tag:a' },
        { op: 'add', path: '/tags/urn:li:dataHubAction:x/urn:li:tag:b', value: { tag: 'urn:li:tag:b' } },
      ],
    };
    const inventory = read(mcps(URN, { globalTags: tagged('a') }), { ...patch(URN, 'globalTags'), aspect: { json } });
    expect(tagsIn(inventory.objects.get(T))).toEqual(['b']);
  });
});

describe('leaves and their places', () => {
  it.each([
    [dataset('t'), {}, 'hive.default.t', undefined],
    [dataset('a.b.t', 'hive', 'DEV'), { subTypes: { typeNames: ['Table'] } }, 'hive_dev.a:b.t', 'TABLE'],
    [dataset('eu.a.t', 'hive', 'QA'), on('EU'), 'hive_EU_qa.a.t', undefined],
    [dataset('a.v'), { subTypes: { typeNames: ['Materialized View'] } }, 'hive.a.v', 'VIEW'],
    [dataset('a.r'), { subTypes: { typeNames: ['Review'] } }, 'hive.a.r', 'TABLE'],
    [dataset('eu.shop.orders.v1', 'kafka'), on('eu', 'kafka'), 'kafka_eu.default.`shop.orders.v1`', 'TOPIC'],
    [dataset('a.b', 'pulsar'), { subTypes: { typeNames: ['Topic'] } }, 'pulsar.default.`a.b`', 'TOPIC'],
    [dataset('/my.bucket/in/x.csv', 's3'), {}, 's3.`my.bucket`:in.`x.csv`', 'FILESET'],
    ['urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn.v2,PROD)', {}, 'mlflow.default.`churn.v2`', 'MODEL'],
    [dataset('a.m', 'dbt'), { subTypes: { typeNames: ['Model'] } }, 'dbt.a.m', 'TABLE'],
  ])('%s with %j is %s', (urn, aspects, name, type) => {
    const inventory = read(mcps(urn, { globalTags: tagged(), ...aspects }));
    expect([leavesIn(inventory), inventory.objects.get(name)?.type]).toEqual([[name], type]);
  });

  it('skips what is removed, a definition of a schema, and an urn that is only named', () => {
    const inventory = read(
      table('a', { status: { removed: true } }),
      table('b', { subTypes: { typeNames: ['Schema'] } }),
      mcps(dataset('c'), { status: { removed: false } }),
    );
    expect(leavesIn(inventory)).toEqual([]);
    expect(inventory.notes.map(({ reason }) => reason.split('" ')[1])).toEqual([
      'is removed in DataHub.',
      "is a schema's definition, not data.",
      'has no properties, schema, subtype, tags or owners.',
    ]);
  });

  it("takes the schemas from the containers and the instance from the top one, whatever the records' order", () => {
    const records = [
      table('eu.x.t', { ...inside('s.1'), ...on('other') }),
      container('s.1', { ...inside('DB'), globalTags: tagged('pii') }),
      container('DB', on('eu')),
    ];
    for (const inventory of [read(...records), read(...records.toReversed())]) {
      expect(leavesIn(inventory)).toEqual(['hive_eu.DB:`s.1`.t']);
      expect(tagsIn(inventory.objects.get('hive_eu.DB:`s.1`'))).toEqual(['pii']);
    }
    expect(leavesIn(read(container('p'), table('p.t', { ...inside('p'), ...on('p') })))).toEqual(['hive.p.t']);
  });

  it("keeps the dots of a table's name where its container and its properties agree on it", () => {
    const versions = ['orders.v1', 'users.v1'].map((name) =>
      table(`db.${name}`, { ...inside('db'), datasetProperties: { name } }),
    );
    const qualified = table('db.t', { ...inside('db'), datasetProperties: { name: 'db.t' } });
    expect(leavesIn(read(container('db'), ...versions, qualified))).toEqual([
      'hive.db.`orders.v1`',
      'hive.db.`users.v1`',
      T,
    ]);
  });

  it('names an absent parent by the database, and does without a container that is absent or has no platform', () => {
    const orphan = container('s', {
      ...inside('gone'),
      containerProperties: { name: 's', customProperties: { database: 'DB' } },
    });
    const inventory = read(
      orphan,
      container('n', { dataPlatformInstance: {} }),
      table('a.t', inside('s')),
      table('b.u', inside('gone')),
      table('c.v', inside('n')),
    );
    expect(leavesIn(inventory)).toEqual(['hive.DB:s.t', 'hive.b.u', 'hive.c.v']);
    expect(notesIn(inventory)[0]).toContain('The container "urn:li:container:n" has no platform.');
  });

  it('puts a container, with its tags, in each environment of its datasets', () => {
    const copies = ['DEV', 'QA'].map((env) =>
      mcps(dataset('db.t', 'hive', env), { datasetProperties: {}, ...inside('db') }),
    );
    const { objects } = read(
      container('db', { globalTags: tagged('pii') }),
      container('empty', inside('db')),
      ...copies,
    );
    expect(['hive_dev.db', 'hive_qa.db'].map((name) => tagsIn(objects.get(name)))).toEqual([['pii'], ['pii']]);
    expect([objects.has('hive_dev.db:empty'), objects.has('hive')]).toEqual([true, false]);
  });

  it('skips containers in a loop or nested too deep, and keeps their datasets', () => {
    const loop = read(
      container('a', inside('b')),
      container('b', inside('a')),
      container('c', inside('a')),
      container('d', inside('d')),
      table('db.t', inside('c')),
    );
    expect([...loop.objects.keys()]).toEqual([T, 'hive']);
    expect(notesIn(loop).filter((note) => note.includes('lies in a loop'))).toHaveLength(4);
    const chain = Array.from({ length: 10_000 }, (_, depth) =>
      container(`c${depth}`, depth > 0 ? inside(`c${depth - 1}`) : {}),
    );
    const deep = readAll([{ name: 'f.json', value: chain.reverse().flat() }]);
    expect([deep.objects.size, deep.notes.length]).toEqual([1 + 64, 10_000 - 64]);
  });

  it("gives an instance's owners and tags to its catalog", () => {
    const ownership = { owners: [{ owner: user('ann'), type: 'TECHNICAL_OWNER' }] };
    const { objects } = read(
      mcps(instance('eu'), { ownership, globalTags: tagged('gdpr') }),
      table('eu.db.t', on('eu')),
    );
    expect([ownersIn(objects.get('hive_eu')), tagsIn(objects.get('hive_eu'))]).toEqual([
      ['user ann TECHNICAL_OWNER'],
      ['gdpr'],
    ]);
  });

  it('says so when the catalog that the user names makes one object of two', () => {
    const value = ['PROD', 'DEV'].flatMap((env) => mcps(dataset('db.t', 'hive', env), { globalTags: tagged(env) }));
    const inventory = readAll([{ name: 'f.json', value }], { catalog: 'lake' });
    expect(tagsIn(inventory.objects.get('lake.db.t'))).toEqual(['PROD', 'DEV']);
    expect(notesIn(inventory)).toEqual([expect.stringMatching(/^warning: .* are both "lake.db.t"/)]);
  });
});

describe('columns', () => {
  const fieldUrn = (path: string) => `urn:li:schemaField:(${URN},${path})`;
  const V2 = '[version=2.0].[type=string].email';

  it.each([
    [V2, 'email'],
    ['email', V2],
  ])('makes one column of %s and %s, with the tags of all three places', (listed, other) => {
    const inventory = read(
      mcps(URN, {
        schemaMetadata: {
          fields: [
            { fieldPath: listed, nativeDataType: 'varchar', globalTags: tagged('a'), glossaryTerms: termed('Mail') },
          ],
        },
        editableSchemaMetadata: {
          editableSchemaFieldInfo: [{ fieldPath: other, description: 'Mail', globalTags: tagged('b:1') }],
        },
      }),
      mcps(fieldUrn(other), { globalTags: tagged('c') }),
    );
    expect(columnsIn(inventory, T)).toEqual(['email a Mail b=1 c']);
    expect(inventory.objects.get(T)?.columns.get('email')).toMatchObject({ dataType: 'varchar', comment: 'Mail' });
    expect([inventory.collections.size, inventory.objects.get(T)?.hasAllColumns]).toEqual([0, true]);
  });

  it("gives a nested field's tags, but not its type, to its top-level column", () => {
    const fields = [
      {
        fieldPath: '[version=2.0].[type=struct].to.[type=string].city',
        nativeDataType: 'string',
        globalTags: tagged('pii'),
      },
      { fieldPath: '[version=2.0].[type=struct].to', nativeDataType: 'struct' },
      { fieldPath: 'from.zip', globalTags: tagged('zip') },
    ];
    const inventory = read(mcps(URN, { schemaMetadata: { fields } }));
    expect(columnsIn(inventory, T)).toEqual(['to pii', 'from zip']);
    expect(inventory.objects.get(T)?.columns.get('to')?.dataType).toBe('struct');
    expect(notesIn(inventory)).toEqual([
      expect.stringContaining('"from.zip" is read as a field inside the column "from"'),
    ]);
  });

  it('adds a tagged field that is not listed, unless it is a listed one in another letter case', () => {
    const editableSchemaFieldInfo = [
      { fieldPath: 'EMAIL', globalTags: tagged('pii') },
      { fieldPath: 'new', globalTags: tagged('pii') },
      { fieldPath: 'old' },
    ];
    const inventory = read(
      mcps(URN, {
        schemaMetadata: { fields: [{ fieldPath: 'email' }] },
        editableSchemaMetadata: { editableSchemaFieldInfo },
      }),
    );
    expect(columnsIn(inventory, T)).toEqual(['email pii', 'new pii']);
    expect(notesIn(inventory)).toEqual(['matched: f.json, record 2: The field "EMAIL" is taken for "email".']);
    expect(columnsIn(read(mcps(fieldUrn('ssn'), { globalTags: tagged('pii') })), T)).toEqual(['ssn pii']);
  });

  it("keeps a topic's field tags off the topic", () => {
    const inventory = read(
      mcps(dataset('t', 'kafka'), { schemaMetadata: { fields: [{ fieldPath: 'id', globalTags: tagged('public') }] } }),
    );
    expect(inventory.objects.get('kafka.default.t')).toMatchObject({ tags: [], columns: new Map() });
    expect(notesIn(inventory)[0]).toContain('The tags of the field "id" are left out');
  });
});

describe('owners and collections', () => {
  it('makes one owner where type and typeUrn both give it', () => {
    const steward = 'urn:li:ownershipType:__system__data_steward';
    const owners = [
      { owner: user('ann'), type: 'DATA_STEWARD' },
      { owner: user('ann'), type: 'DATA_STEWARD', typeUrn: steward },
      { owner: user('ann'), type: 'NONE', typeUrn: steward },
      { owner: user('ann'), type: 'DATAOWNER' },
      { owner: group('ann'), type: 'CUSTOM', typeUrn: 'urn:li:ownershipType:architect' },
      { owner: 'urn:li:tag:x', type: 'DATAOWNER' },
    ];
    const inventory = read(mcps(URN, { ownership: { owners } }));
    expect(ownersIn(inventory.objects.get(T))).toEqual([
      'user ann DATA_STEWARD',
      'user ann DATAOWNER',
      'group ann architect',
    ]);
    expect(notesIn(inventory)).toEqual([expect.stringContaining('"urn:li:tag:x" is neither a user nor a group')]);
  });

  it('nests domains and the glossary, loops too, and puts assets in their product', () => {
    const inventory = read(
      table('db.t', { domains: { domains: ['urn:li:domain:eu'] }, glossaryTerms: termed('Money.Net') }),
      mcps('urn:li:domain:eu', { domainProperties: { name: 'Europe', parentDomain: 'urn:li:domain:all' } }),
      mcps('urn:li:domain:all', { domainProperties: { parentDomain: 'urn:li:domain:eu' } }),
      mcps('urn:li:glossaryTerm:Money.Net', { glossaryTermInfo: { parentNode: 'urn:li:glossaryNode:Money' } }),
      mcps('urn:li:dataProduct:p', {
        dataProductProperties: { assets: [URN, dataset('x')].map((destinationUrn) => ({ destinationUrn })) },
        globalTags: tagged('gold'),
      }),
    );
    expect(namesIn(inventory.objects.get(T)?.in)).toEqual(['eu', 'Money.Net', 'p']);
    expect(
      [...inventory.collections.values()].map((each) => [each.name, each.type, ...namesIn(each.in)!].join(' ')),
    ).toEqual([
      'eu DOMAIN all',
      'all DOMAIN eu',
      'Money.Net GLOSSARY_TERM Money',
      'Money GLOSSARY_TERM',
      'p DATA_PRODUCT',
    ]);
    expect([inventory.collections.get('eu')?.comment, [...inventory.tags.keys()], leavesIn(inventory)]).toEqual([
      'Europe',
      ['gold'],
      [T],
    ]);
    expect(notesIn(inventory)).toEqual([
      expect.stringContaining('a collection carries no tags'),
      expect.stringContaining('The asset'),
    ]);
  });

  it('tells collections with one id apart by their type, in any order of the records', () => {
    const records = ['dataProduct', 'glossaryTerm', 'domain'].map((type) =>
      mcps(`urn:li:${type}:sales`, { status: {} }),
    );
    for (const { collections } of [read(...records), read(...records.toReversed())])
      expect([...collections.values()].map(({ name, type }) => `${name} ${type}`).sort()).toEqual([
        'sales DOMAIN',
        'sales_DATA_PRODUCT DATA_PRODUCT',
        'sales_GLOSSARY_TERM GLOSSARY_TERM',
      ]);
  });

  it('puts nothing in a removed collection', () => {
    const inventory = read(
      table('db.t', { domains: { domains: ['urn:li:domain:d'] } }),
      mcps('urn:li:domain:d', { status: { removed: true } }),
    );
    expect([inventory.objects.get(T)?.in, inventory.collections.size]).toEqual([[], 0]);
  });
});

describe('people', () => {
  it.each([
    [{ corpUserInfo: { active: true } }, true],
    [{ status: { removed: false } }, undefined],
    [{ corpUserInfo: { active: false } }, false],
    [{ corpUserInfo: { active: true }, status: { removed: true } }, false],
    [{ corpUserInfo: { active: true }, corpUserStatus: { status: 'SUSPENDED' } }, false],
    [{ corpUserInfo: { active: 'no' } }, false],
  ])('a user with %j is enabled: %s', (aspects, enabled) => {
    expect(read(mcps(user('ann'), aspects)).users.get('ann')).toMatchObject({ enabled });
  });

  it('takes members from each place, nests groups, and leaves out the lists that DataHub ignores', () => {
    const roleMembership = { roles: ['urn:li:dataHubRole:Reader'] };
    const { groups, users, notes } = read(
      mcps(user('ann'), {
        groupMembership: { groups: [group('eu'), group('old')] },
        nativeGroupMembership: { nativeGroups: [group('all')] },
        roleMembership,
      }),
      mcps(group('eu'), { groupMembership: { groups: [group('all')] }, roleMembership }),
      mcps(group('all'), {
        corpGroupInfo: { members: [user('bob'), group('us')], admins: [user('root')], groups: [group('x')] },
      }),
      mcps(group('old'), { status: { removed: true } }),
    );
    expect(
      [...groups.values()].map((each) => [each.name, namesIn(each.users), namesIn(each.groups), namesIn(each.roles)]),
    ).toEqual([
      ['eu', ['ann'], [], ['Reader']],
      ['all', ['ann', 'bob'], ['eu', 'us'], []],
    ]);
    expect(namesIn(users.get('ann')?.roles)).toEqual(['Reader']);
    expect(notes.map(({ reason }) => reason.split(' ')[0])).toEqual([
      `"${group('old')}"`,
      '"admins"',
      '"groups"',
      `"${group('old')}"`,
    ]);
  });
});
