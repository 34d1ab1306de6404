import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stateOf } from '../../test/load';
import {
  container,
  dataset,
  dbtCatalog,
  group,
  importJson,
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
} from '../../test/metadata';
import { exportBundle } from '../model/export';
import { isRefusal } from '../model/faults';
import { emptyState } from '../model/state';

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

const PARTIAL = [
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

const DATAHUB = [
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
const DBT = [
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

const ODD = [
  ...[undefined, null, true, 0, -1.5, [], [null], [[]], {}, { string: 'x' }, JSON.parse('{"__proto__":{"a":1}}')],
  ...[
    '',
    ' ',
    '.',
    '=',
    '/',
    '`',
    '%',
    '\0',
    '\ud800',
    'x'.repeat(900),
    '__proto__',
    'constructor',
    'a.b:c`d',
    'OWNER',
    'system_all',
  ],
  ...[
    'urn:li:tag:=',
    'urn:li:tag:dbt:',
    'urn:li:container:db',
    'urn:li:corpuser: ',
    'urn:li:dataset:(,,)',
    dataset('.'),
    dataset('/', 's3'),
  ],
];

/** Each value inside, with what holds it. */
const slotsIn = (holder): [object, string][] =>
  typeof holder === 'object' && holder !== null
    ? Object.keys(holder).flatMap((key): [object, string][] => [[holder, key], ...slotsIn(holder[key])])
    : [];

const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('odd', 'odd', 'other', 'cut', 'rename')), {
  minLength: 1,
  maxLength: 4,
});

it.each([
  ['DataHub', [DATAHUB]],
  ['partial DataHub', [PARTIAL]],
  ['dbt', DBT],
])(
  '%s files, spoiled at random, give a bundle that loads or a refusal that names the file',

  async (_, files) => {
    let loaded = 0;
    const property = fc.asyncProperty(mutations, async (steps) => {
      const values = JSON.parse(JSON.stringify(files));
      for (const [where, which, how] of steps) {
        const slots = values.flatMap(slotsIn);
        const [[holder, key], [other, otherKey]] = [slots[where % slots.length], slots[which % slots.length]];
        const [old, odd] = [holder[key], structuredClone(ODD[which % ODD.length])];
        if (how === 'rename')
          Object.defineProperty(holder, typeof odd === 'string' ? odd : 'x', {
            value: old,
            enumerable: true,
            writable: true,
          });
        else if (how === 'other') holder[key] = structuredClone(other[otherKey]);
        else holder[key] = how === 'cut' && typeof old === 'string' ? old.slice(0, which % (old.length + 1)) : odd;
      }
      const result = await importJson(emptyState('m'), values).catch((error) => {
        if (!isRefusal(error) || !error.faults.every(({ file }) => file)) throw error;
      });
      if (!result) return;
      expect(result.notes.filter(({ place, reason }) => !place.includes('.json') || !reason)).toEqual([]);
      expect((await importJson(await stateOf(exportBundle(result.state)), values)).changes).toEqual([]);
      loaded++;
    });
    await fc.assert(property, { seed: 7, numRuns: 200, examples: [[[[0, 0, 'odd']]]] });
    expect(loaded).toBeGreaterThan(150);
  },
);
