import { describe, expect, it } from 'vitest';
import { granting, textOf, verdict } from '../../../../test/delegated-world';
import { stateOf } from '../../../../test/load';
import { apply } from '../../apply';

const world = await stateOf(`
version: 1
metalake: m
owners: [{ user: pat }]
users:
  - { name: pat }
  - { name: me, roles: [mine] }
  - { name: ann, attributes: { region: [eu], unit: [fin], level: [trainee], hobby: [chess] } }
  - { name: bob }
groups:
  - { name: all, users: [ann, bob], roles: [reader] }
  - { name: west, attributes: { region: [us] } }
  - { name: managers }
roles:
  - { name: mine }
  - { name: reader, grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA] }, { type: CATALOG, fullName: lake, allow: [SELECT_TABLE] }] }
tags: [{ name: regional }, { name: region }, { name: unit }, { name: walled }, { name: extra }]
objects:
  - { type: TABLE, fullName: lake.sales.orders, tags: [regional], columns: [{ name: sold_in, tags: [region] }, { name: made_in }] }
  - { type: TABLE, fullName: sea.fin.books, tags: [unit=fin], columns: [{ name: id }] }
  - { type: TABLE, fullName: sea.hr.people, tags: [unit=hr], columns: [{ name: id }] }
  - { type: TABLE, fullName: sea.hr.bare, columns: [{ name: id }] }
  - { type: SCHEMA, fullName: pond.deals, tags: [walled=fin] }
  - { type: TABLE, fullName: pond.deals.one, columns: [{ name: id }] }
  - { type: SCHEMA, fullName: bay.old }
policies:
  - name: own_regions
    policyType: system_row_filter
    content: { filter: "has_attribute('region', column_tagged('region'))", dimension: region, subjects: { everyone: true }, scope: { catalog: lake } }
    bindings: [{ tag: regional }]
  - name: made_here
    policyType: system_row_filter
    content: { filter: "made_in = 'eu'", dimension: region, subjects: { groups: [managers] }, scope: { catalog: lake, schema: sales } }
    bindings: [{ tag: regional }]
  - name: home_market
    policyType: system_row_filter
    content: { filter: "sold_in = 'eu'", dimension: region, subjects: { everyone: true }, scope: { catalog: lake, schema: sales } }
    bindings: [{ tag: extra }]
  - name: own_unit
    policyType: access_control
    content: { action: SELECT_TABLE, subjects: { matching: [{ attributes: [{ name: unit, tag: unit }] }] }, scope: { catalog: sea } }
    bindings: [{ tag: unit }]
  - name: wall
    policyType: access_control
    content: { effect: DENY, action: SELECT_TABLE, subjects: { everyone: true }, except: { matching: [{ attributes: [{ name: desk, tag: walled }] }] }, scope: { catalog: pond } }
    bindings: [{ tag: walled }]
  - name: no_trainees
    policyType: access_control
    content: { effect: DENY, action: SELECT_TABLE, subjects: { matching: [{ attributes: [{ name: level, values: [trainee] }] }] }, scope: { catalog: bay } }
    bindings: [{ tag: system_all }]
`);

const steward = granting(
  ['APPLY_TAG', 'CREATE_POLICY', 'MANAGE_USERS', 'MANAGE_GROUPS', 'EDIT_TAGS', 'EDIT_STRUCTURE'],
  world,
);
const ANN = { region: ['eu'], unit: ['fin'], level: ['trainee'], hobby: ['chess'] };
const giveAnn = (more) => ({ op: 'user.update', name: 'ann', value: { attributes: { ...ANN, ...more } } });
const join = (group) => ({ op: 'group.addMember', group, kind: 'user', name: 'bob' });
const tag = (object, name, ...values) => ({ op: 'tag.assign', object, tag: name, values });
const filter = (dimension) => ({
  op: 'policy.create',
  value: {
    name: 'all_rows',
    policyType: 'system_row_filter',
    content: { filter: 'TRUE', dimension, subjects: { users: ['me'] }, scope: { catalog: 'lake', schema: 'sales' } },
    bindings: [{ tag: 'regional' }],
  },
});

describe.each([
  ['a user gains a value that a filter reads', [giveAnn({ region: ['eu', 'us'] })], 'CATALOG lake', '"region"'],
  ['a user loses one, which shows more under a NOT', [giveAnn({ region: [] })], 'CATALOG lake', '"own_regions"'],
  ['a user joins a group that has one', [join('west')], 'CATALOG lake', '"own_regions"'],
  [
    'a group with members gains one',
    [{ op: 'group.update', name: 'all', value: { attributes: { region: ['us'] } } }],
    'CATALOG lake',
    '"own_regions"',
  ],
  [
    'a new user has one',
    [{ op: 'user.create', value: { name: 'new', attributes: { region: ['us'] } } }],
    'CATALOG lake',
    '"own_regions"',
  ],
  ['a value brings a user under an allow', [giveAnn({ unit: ['fin', 'hr'] })], 'TABLE sea.hr.people', '"own_unit"'],
  ['a re-tag brings a user under one', [tag('sea.hr.people', 'unit', 'fin')], 'TABLE sea.hr.people', '"own_unit"'],
  ['a lost value takes a user out of a deny', [giveAnn({ level: [] })], 'CATALOG bay', '"no_trainees"'],
  ['a value brings a user into its exceptions', [giveAnn({ desk: ['fin'] })], 'CATALOG pond', '"wall"'],
  ['it would, with a tag value that nothing has yet', [giveAnn({ desk: ['later'] })], 'CATALOG pond', '"wall"'],
  ['a user comes under a second filter of a dimension', [join('managers')], 'CATALOG lake', '"own_regions"'],
  ['another filter of it starts to match', [tag('lake.sales.orders', 'extra')], 'CATALOG lake', '"own_regions"'],
  [
    'the tag that a filter reads moves to another column',
    [
      { op: 'tag.unassign', object: 'lake.sales.orders.sold_in', tag: 'region' },
      tag('lake.sales.orders.made_in', 'region'),
    ],
    'CATALOG lake',
    '"own_regions"',
  ],
  [
    'that column is renamed, perhaps to another that the database has',
    [{ op: 'object.rename', name: 'lake.sales.orders.sold_in', to: 'lake.sales.orders.billed_in' }],
    'CATALOG lake',
    '"own_regions"',
  ],
])('when %s', (_title, changes, place, cause) => {
  it('it takes MANAGE_GRANTS there, and the refusal gives the cause', () => {
    const { missing, refusal } = verdict(steward, changes);
    expect(missing.map(textOf)).toEqual([`MANAGE_GRANTS ${place}`]);
    expect(refusal.join('\n')).toContain(cause);
    expect(verdict(granting([`MANAGE_GRANTS ${place}`], steward), changes).refusal).toEqual([]);
  });
});

it.each([
  ['change an attribute that no rule reads', [giveAnn({ hobby: ['go'] })]],
  ['take away a value that only an allow reads', [giveAnn({ unit: [] })]],
  ['give a value that only a deny reads', [giveAnn({ level: ['trainee', 'senior'] })]],
  ['give a value to a group with no members', [{ op: 'group.update', name: 'west', value: { attributes: ANN } }]],
])('a steward without MANAGE_GRANTS can %s', (_title, changes) => {
  expect(verdict(steward, changes).refusal).toEqual([]);
});

it("lets a schema's manager add a filter, but not to the dimension of a wider one", () => {
  const manager = granting(['MANAGE_GRANTS SCHEMA lake.sales'], steward);
  expect(verdict(manager, [filter('privacy')]).refusal).toEqual([]);
  expect(verdict(manager, [filter('region')]).missing.map(textOf)).toEqual(['MANAGE_GRANTS CATALOG lake']);
  const moved = { op: 'policy.update', name: 'all_rows', value: { content: filter('region').value.content } };
  expect(verdict(apply(manager, [filter('privacy')]), [moved]).missing.map(textOf)).toEqual([
    'MANAGE_GRANTS CATALOG lake',
  ]);
});

it('asks for the tables that an allow opens to a new user by a value', () => {
  const hire = { op: 'user.create', value: { name: 'new', attributes: { unit: ['hr'] } } };
  const places = verdict(steward, [hire]).missing.map(textOf);
  expect(places.filter((place) => place.includes('sea'))).toEqual(['MANAGE_GRANTS TABLE sea.hr.people']);
});

describe('a synced group that meets one part of a matching entry', () => {
  const entry = { roles: ['reader'], groups: ['managers'], attributes: [{ name: 'site', values: ['oslo'] }] };
  const policy = (effect, side) => ({
    op: 'policy.create',
    value: {
      name: 'in_oslo',
      policyType: 'access_control',
      content: {
        effect,
        action: 'SELECT_TABLE',
        subjects: { everyone: true },
        [side]: { matching: [entry] },
        scope: { catalog: 'bay' },
      },
      bindings: [{ tag: 'system_all' }],
    },
  });
  const parts = (has) => [
    { op: 'group.update', name: 'synced', value: { attributes: has ? { site: 'oslo' } : null } },
    { op: has ? 'group.addMember' : 'group.removeMember', group: 'managers', kind: 'group', name: 'synced' },
  ];

  it.each([
    ['ALLOW', 'subjects', true],
    ['ALLOW', 'except', false],
    ['DENY', 'subjects', false],
    ['DENY', 'except', true],
  ])('may be joined by someone who meets the others: %s, %s', (effect, side, widensByHaving) => {
    const bare = apply(steward, [
      { op: 'policy.delete', name: 'made_here' },
      { op: 'group.create', value: { name: 'synced', synced: true } },
      policy(effect, side),
    ]);
    for (const has of [true, false]) {
      for (const change of parts(has)) {
        const { missing } = verdict(has ? bare : apply(bare, parts(true)), [change]);
        expect(missing.map(textOf)).toEqual(has === widensByHaving ? ['MANAGE_GRANTS CATALOG bay'] : []);
      }
    }
  });
});

it('does not let a filter wait in a dimension for a wider one to match', () => {
  const manager = granting(['MANAGE_GRANTS SCHEMA lake.sales', 'MANAGE_GRANTS CATALOG sea'], steward);
  const untagged = apply(manager, [{ op: 'tag.unassign', object: 'lake.sales.orders', tag: 'regional' }]);
  expect(verdict(untagged, [filter('region')]).missing.map(textOf)).toEqual(['MANAGE_GRANTS CATALOG lake']);
  const elsewhere = filter('region');
  elsewhere.value.content.scope = { catalog: 'sea' };
  expect(verdict(untagged, [elsewhere]).refusal).toEqual([]);
});
