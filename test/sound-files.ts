/** DataHub and dbt files that use most of what their readers know, for tests to spoil. */
import {
  container,
  dataset,
  dbtCatalog,
  group,
  inside,
  instance,
  manifest,
  mcps,
  model,
  patch,
  policy,
  relation,
  table,
  tagged,
  termed,
  user,
  where,
} from './metadata';

const URN = dataset('db.t');
const ownership = { owners: [{ owner: user('ann'), type: 'CUSTOM', typeUrn: 'urn:li:ownershipType:x' }] };
const fields = [
  {
    fieldPath: '[version=2.0].[type=int].a',
    nativeDataType: 'int',
    globalTags: tagged('pii:a'),
    glossaryTerms: termed('T'),
  },
];

export const PARTIAL = [
  patch(
    URN,
    'ownership',
    ['add', `/owners/${group('g')}/NONE`, { owner: group('g') }],
    ['remove', `/owners/${user('bob')}`],
  ),
  patch(URN, 'editableSchemaMetadata', ['add', '/editableSchemaFieldInfo/b/globalTags/tags/urn:li:tag:x', {}]),
  ...mcps('urn:li:dataProduct:p', {
    dataProductProperties: { assets: [{ destinationUrn: URN }] },
    domains: { domains: ['urn:li:domain:p'] },
  }),
  ...mcps(user('ann'), { corpUserInfo: { active: true }, groupMembership: { groups: [group('g')] } }),
  ...mcps(group('g'), {
    corpGroupInfo: { members: [user('bob')] },
    roleMembership: { roles: ['urn:li:dataHubRole:r'] },
  }),
  policy('p', {
    actors: { users: [user('ann')], resourceOwners: true },
    ...where(['TAG', 'urn:li:tag:ok'], ['URN', URN]),
  }),
];

export const DATAHUB = [
  ...container('top', { dataPlatformInstance: { instance: instance('eu') } }),
  ...container('db', inside('top')),
  ...table('db.t', { ...inside('db'), globalTags: tagged('ok'), subTypes: { typeNames: ['View'] } }),
  {
    proposedSnapshot: {
      Snapshot: { urn: URN, aspects: [{ 'a.SchemaMetadata': { fields } }, { 'a.Ownership': ownership }] },
    },
  },
  {
    entityUrn: `urn:li:schemaField:(${URN},a)`,
    aspectName: 'globalTags',
    aspect: { value: JSON.stringify(tagged('y')) },
  },
  ...PARTIAL,
];

const columns = { id: { name: 'id', tags: ['key'], config: { meta: { pii: true } } }, 'id.x': { tags: ['x'] } };
export const DBT = [
  manifest(
    {
      'model.shop.t': model('t', {
        tags: ['a'],
        meta: { owner: 'ann', sla: 1 },
        group: 'g',
        description: 'T',
        columns,
      }),
    },
    {
      sources: { 'source.shop.s.u': model('u', { resource_type: 'source' }) },
      groups: { g: { name: 'g', owner: { email: 'a@b' } } },
    },
  ),
  dbtCatalog({ 'model.shop.t': relation('T', ['ID', 'B']) }),
];
