import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stateOf } from '../../../../test/load';
import {
  container,
  dataset,
  group,
  importJson,
  inside,
  instance,
  mcps,
  policy,
  table,
  tagged,
  user,
  where,
} from '../../../../test/metadata';
import { check, whatCan } from '../../../engine';
import { exportBundle } from '../../../model/export';
import type { Action } from '../../../model/vocabulary';

const NAMES = ['ann', 'bob', 'cy'];
/** No imported policy gives traversal, so everyone has it beforehand. */
const start = await stateOf({
  version: 1,
  metalake: 'm',
  users: NAMES.map((name) => ({ name, roles: ['walker'] })),
  roles: [{ name: 'walker', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
});

const tag = (id: string) => `urn:li:tag:${id}`;
const eu = { dataPlatformInstance: { platform: 'urn:li:dataPlatform:hive', instance: instance('eu') } };
const owned = (name: string, type: string) => ({ ownership: { owners: [{ owner: user(name), type }] } });
const STEWARD = 'urn:li:ownershipType:__system__data_steward';

const WORLD = [
  ...container('a'),
  ...container('b', { globalTags: tagged('zone', 'tier:low') }),
  ...table('a.gold', {
    ...inside('a'),
    globalTags: tagged('ok', 'tier:gold', 'zone'),
    ...owned('ann', 'DATA_STEWARD'),
  }),
  ...table('a.view', {
    ...inside('a'),
    subTypes: { typeNames: ['View'] },
    globalTags: tagged('ok', 'dbt:raw'),
    ...owned('bob', 'OWNER'),
  }),
  ...table('b.plain', { ...inside('b'), globalTags: tagged('tier:tin', 'raw') }),
  ...table('eu.c.far', eu),
  ...mcps(instance('eu'), owned('cy', 'DATA_STEWARD')),
  ...mcps(dataset('events', 'kafka'), { globalTags: tagged('ok') }),
  ...mcps(user('bob'), { groupMembership: { groups: [group('inner')] } }),
  ...mcps(group('inner'), { groupMembership: { groups: [group('outer')] } }),
  ...mcps(user('cy'), { roleMembership: { roles: ['urn:li:dataHubRole:Reader'] } }),
];
const [GOLD, VIEW, PLAIN, FAR] = ['hive.a.gold', 'hive.a.view', 'hive.b.plain', 'hive_eu.c.far'];
const ALL = [GOLD, VIEW, PLAIN, FAR];

async function imported(info: object, options = {}) {
  const { state, notes } = await importJson(start, [[...WORLD, policy('p', info)]], options);
  return {
    policies: exportBundle(state).policies ?? [],
    said: notes.map(({ reason }) => reason).join('\n'),
    can: (user = 'ann', action?: Action) => whatCan(state, { user, action, at: 0 }),
  };
}

describe('privileges', () => {
  it.each([
    [['DATA_READ_ONLY'], ['SELECT_TABLE', 'SELECT_VIEW']],
    [['DATA_READ_WRITE'], ['MODIFY_TABLE', 'SELECT_TABLE', 'SELECT_VIEW']],
    [['EDIT_ENTITY_TAGS', 'EDIT_DATASET_COL_TAGS'], ['EDIT_TAGS']],
    [['EDIT_ENTITY_TAGS', 'EDIT_ENTITY_OWNERS'], ['EDIT_OWNERS']],
    [
      ['EDIT_ENTITY', 'VIEW_ENTITY_PAGE'],
      ['EDIT_METADATA', 'EDIT_OWNERS', 'EDIT_TAGS'],
    ],
  ])('%j are %j', async (privileges, actions) => {
    const { policies } = await imported({ privileges });
    expect(policies).toMatchObject([{ name: 'datahub_p', content: { actions }, bindings: [{ tag: 'system_all' }] }]);
  });

  it('names those that it leaves out', async () => {
    const { said } = await imported({ privileges: ['DATA_READ_ONLY', 'VIEW_ENTITY_PAGE'] });
    expect(said).toContain('is imported without the privileges that are no action here: "VIEW_ENTITY_PAGE".');
  });

  it('disables an inactive policy', async () => {
    const { policies, can } = await imported({ state: 'INACTIVE' });
    expect([policies[0]?.enabled, can()]).toEqual([false, []]);
  });

  it('reads the aspect as well as the record, and gives no traversal', async () => {
    const { urn, info } = policy('p');
    const { state } = await importJson(start, [
      [...table('a.t'), ...mcps(user('dee'), { status: {} }), ...mcps(urn, { dataHubPolicyInfo: info })],
    ]);
    const reasons = ['ann', 'dee'].map(
      (user) => check(state, { user, action: 'SELECT_TABLE', object: 'hive.a.t', at: 0 }).reason,
    );
    expect(reasons).toEqual(['ALLOWED', 'NO_TRAVERSAL']);
  });
});

describe('actors', () => {
  it.each([
    [{ allUsers: true }, [ALL, ALL, ALL]],
    [{ users: [user('ann')] }, [ALL, [], []]],
    [{ groups: [group('outer')] }, [[], ALL, []]],
    [{ roles: ['urn:li:dataHubRole:Reader'] }, [[], [], ALL]],
    [{ resourceOwners: true }, [[GOLD], [VIEW], []]],
    [{ resourceOwners: true, resourceOwnersTypes: [STEWARD] }, [[GOLD], [], []]],
    [{ resourceOwners: true, resourceOwnersTypes: ['urn:li:ownershipType:OWNER'] }, [[], [VIEW], []]],
    [{ resourceOwners: true, resourceOwnersTypes: [] }, [[], [], []]],
    [{ resourceOwners: false, resourceOwnersTypes: [STEWARD] }, [[], [], []]],
    [{ platformInstanceOwners: true, platformInstanceOwnersTypes: [STEWARD] }, [[], [], [FAR]]],
  ])('%j lets ann, bob and cy read %j', async (actors, reads) => {
    const { can } = await imported({ actors });
    expect(NAMES.map((name) => can(name))).toEqual(reads);
  });
});

describe('resources', () => {
  it.each([
    [where(), ALL, 1],
    [where(['TYPE', 'dataset', 'chart']), ALL, 2],
    [where(['URN', dataset('a.gold'), dataset('b.plain')], ['RESOURCE_TYPE', 'dataset']), [GOLD, PLAIN], 2],
    [where(['RESOURCE_URN', dataset('a.view')], ['TYPE', 'dataset']), [VIEW], 1],
    [where(['CONTAINER', 'urn:li:container:a']), [GOLD, VIEW], 1],
    [where(['CONTAINER', 'urn:li:container:a'], ['URN', dataset('a.gold'), dataset('b.plain')]), [GOLD], 1],
    [where(['DATA_PLATFORM_INSTANCE', instance('eu')]), [FAR], 1],
    [where(['TAG', tag('ok')]), [GOLD, VIEW], 1],
    [where(['TAG', tag('tier:gold'), tag('tier:tin')], ['TYPE', 'dataset']), [GOLD, PLAIN], 1],
    [where(['TAG', tag('ok')], ['TAG', tag('tier:gold'), tag('unused')]), [GOLD], 1],
    [where(['TAG', tag('raw'), tag('dbt:raw')]), [VIEW, PLAIN], 1],
    [where(['TAG', tag('zone')], ['CONTAINER', 'urn:li:container:a']), [GOLD], 1],
    [{ resources: { type: 'dataset', resources: [dataset('a.gold')], allResources: false } }, [GOLD], 1],
    [{ resources: { type: 'dataset', resources: [dataset('a.gold')], allResources: true } }, ALL, 2],
    [
      {
        resources: { resources: [dataset('a.gold')], filter: { criteria: [] }, privilegeConstraints: { criteria: [] } },
      },
      ALL,
      1,
    ],
  ])('%j opens %j', async (info, reads, count) => {
    const { can, policies } = await imported(info);
    expect([can(), policies.length]).toEqual([reads, count]);
  });

  it('keeps an editing policy to the types that it names', async () => {
    const edits = async (...types: string[]) =>
      (await imported({ privileges: ['EDIT_ENTITY'], ...where(['TYPE', ...types]) })).can('ann', 'EDIT_TAGS');
    expect(await edits('dataset')).toEqual([...ALL, 'kafka.default.events']);
    expect(await edits('container')).toEqual(expect.arrayContaining(['hive.a', 'hive.b']));
    expect(await edits('container')).not.toContain(GOLD);
  });
});

describe('a policy without an exact counterpart', () => {
  it.each([
    [{ type: 'PLATFORM' }, 'it is of type "PLATFORM"'],
    [{ privileges: ['VIEW_ENTITY_PAGE', 'EDIT_ENTITY_TAGS'] }, 'none of its privileges'],
    [{ actors: { allGroups: true } }, '"allGroups"'],
    [{ actors: { users: [group('outer')] } }, 'is not the urn of a corpuser'],
    [{ actors: { allUsers: true, excludedUsers: [user('ann')] } }, 'the unknown key "excludedUsers"'],
    [{ effect: 'DENY' }, 'the unknown key "effect"'],
    [{ resources: { filter: { criteria: [{ field: 'URN', values: 'x' }] } } }, 'must be a list'],
    [
      { resources: { filter: { criteria: [{ field: 'TAG', values: [tag('ok')], condition: 'NOT_EQUALS' }] } } },
      '"NOT_EQUALS"',
    ],
    [{ resources: { privilegeConstraints: where(['URN', tag('ok')]).resources.filter } }, '"privilegeConstraints"'],
    [{ resources: { resources: [], allResources: false } }, 'matches nothing'],
    [where(['DOMAIN', 'urn:li:domain:d']), 'a criterion on "DOMAIN"'],
    [where(['TYPE', 'chart']), 'it can match no object here'],
    [where(['URN', 'urn:li:container:a']), 'no scope holds just what its URN'],
    [where(['CONTAINER', 'urn:li:container:absent']), 'has no place of its own'],
    [where(['CONTAINER', 'urn:li:container:a'], ['CONTAINER', 'urn:li:container:b']), 'it can match no object here'],
    [where(['URN', ...Array.from({ length: 1001 }, (_, n) => dataset(`t${n}`))]), 'more than 1000 places'],
    [where(['TAG', tag('zone')]), 'is on "hive.b", and here all below that inherits it'],
    [where(['TAG', tag('tier:low')]), 'is on "hive.b", and here all below that inherits it'],
    [where(['TAG', tag('tier')], ['CONTAINER', 'urn:li:container:a']), 'would here also match "tier:gold"'],
    [where(['TAG', tag('raw')]), 'would here also match "dbt:raw"'],
    [where(['TAG', tag('OK')]), 'would here also match "ok"'],
    [where(['TAG', tag('system_all')]), 'is on every object here'],
    [
      { privileges: ['EDIT_ENTITY'], ...where(['TAG', tag('tier:gold')], ['TYPE', 'dataset']) },
      "cannot test an object's type together",
    ],
  ])('is skipped, with the reason (%#)', async (info, reason) => {
    const { policies, said } = await imported(info);
    expect(policies).toEqual([]);
    expect(said).toMatch('The policy "p" is not imported: ');
    expect(said).toContain(reason);
  });

  it.each([where(['DATA_PLATFORM_INSTANCE', instance('eu')]), { actors: { platformInstanceOwners: true } }])(
    'is skipped when one catalog takes in several instances (%#)',
    async (info) => {
      const { policies, said } = await imported(info, { catalog: 'lake' });
      expect([policies, said]).toEqual([[], expect.stringContaining('is "lake" here, which also holds')]);
    },
  );

  it('is judged by what earlier imports made, too', async () => {
    const { state } = await importJson(start, [WORLD]);
    const reads = async (info: object) =>
      whatCan((await importJson(state, [[policy('p', info)]])).state, { user: 'ann', at: 0 });
    expect(await reads(where(['CONTAINER', 'urn:li:container:a'], ['TAG', tag('ok')]))).toEqual([GOLD, VIEW]);
    expect(await reads(where(['TAG', tag('zone')]))).toEqual([]);
    expect(await reads(where(['TAG', tag('tier')], ['CONTAINER', 'urn:li:container:a']))).toEqual([]);
  });
});

it('opens just what DataHub does, or nothing, for random policies on random datasets', async () => {
  const TAGS = ['x', 'X', 'dbt:x', 'x:1', 'x=1', 'x:2', 'y', 'z'];
  const someTags = (maxLength: number) => fc.uniqueArray(fc.constantFrom(...TAGS), { maxLength });
  // `b` lies in `a`. A dataset in no container is still named after one.
  const HOLDERS = new Map([
    ['a', ['a']],
    ['b', ['a', 'b']],
    ['c', ['c']],
    ['none', []],
  ]);
  const sets = fc.array(fc.record({ holder: fc.constantFrom(...HOLDERS.keys()), tags: someTags(2) }), {
    minLength: 3,
    maxLength: 3,
  });
  const urnOf = (index: number) => dataset(`c.t${index}`);
  const any = (field: string, values: string[]) =>
    fc
      .uniqueArray(fc.constantFrom(...values), { minLength: 1, maxLength: 3 })
      .map((chosen): [string, ...string[]] => [field, ...chosen]);
  const criteria = fc.array(
    fc.oneof(
      any('TAG', TAGS.map(tag)),
      any('URN', [0, 1, 2].map(urnOf)),
      any(
        'CONTAINER',
        ['a', 'b', 'c'].map((id) => `urn:li:container:${id}`),
      ),
      any('TYPE', ['dataset', 'container']),
    ),
    { minLength: 1, maxLength: 3 },
  );
  let opened = 0;
  const property = fc.asyncProperty(sets, someTags(1), criteria, async (sets, above, criteria) => {
    const records = [
      ...container('a', { globalTags: tagged(...above) }),
      ...container('b', inside('a')),
      ...container('c'),
      ...sets.flatMap(({ holder, tags }, index) =>
        table(`c.t${index}`, { ...(holder !== 'none' && inside(holder)), globalTags: tagged(...tags) }),
      ),
      policy('p', where(...criteria)),
    ];
    const theirs = sets.flatMap(({ holder, tags }, index) => {
      const facts = [
        'dataset',
        urnOf(index),
        ...tags.map(tag),
        ...HOLDERS.get(holder)!.map((id) => `urn:li:container:${id}`),
      ];
      return criteria.every(([, ...values]) => values.some((value) => facts.includes(value))) ? `t${index}` : [];
    });
    const { state } = await importJson(start, [records]);
    const ours = whatCan(state, { user: 'ann', at: 0 }).map((name) => name.slice(-2));
    expect(ours.sort()).toEqual(state.policies.byId.size > 0 ? theirs : []);
    opened += Number(ours.length > 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(opened).toBeGreaterThan(30);
});
