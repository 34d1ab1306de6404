import { describe, expect, test } from 'vitest';
import { caseState, stateOf } from '../../../test/load';
import { explain } from '..';

const at = Date.parse('2026-06-01');
const why = (state, user, object, more = {}) =>
  explain(state, { user, action: 'SELECT_TABLE', object, at, ...more }).explanation;

test('the path runs through nested groups and the role to the object that carries the tag', async () => {
  const { steps } = why(await caseState('certified-finance'), 'dan', 'lakehouse.finance:eu.vat');
  expect(steps).toMatchObject([
    {
      policy: 'analyst_read_certified_finance',
      status: 'COUNTED',
      route: { groups: ['finance_eu', 'finance'], role: 'analyst' },
      tags: [{ tag: 'certified', from: { type: 'SCHEMA', name: 'lakehouse.finance:eu' } }],
    },
  ]);
});

test('a deny names the ancestor whose value it sees, and an allow the nearest', async () => {
  const { steps } = why(await caseState('denies'), 'alice', 'lakehouse.finance.orders');
  expect(steps.map(({ policy, tags }) => [policy, tags[0].from.name])).toEqual([
    ['deny_restricted', 'lakehouse.finance'],
    ['read_public', 'lakehouse.finance.orders'],
  ]);
});

test('a policy that is set aside, or that spares the user, is shown as such', async () => {
  const state = await caseState('denies');
  expect(why(state, 'alice', 'lakehouse.finance.rates', { at: Date.parse('2027-06-01') }).steps[0]).toMatchObject({
    policy: 'deny_restricted',
    status: 'SET_ASIDE',
    setAsideBy: ['rates_open_in_2027'],
  });
  expect(why(state, 'audrey', 'lakehouse.finance.ledger').steps).toMatchObject([
    { policy: 'deny_restricted', status: 'EXCEPTED', route: { role: 'auditor' } },
    { kind: 'grant', privilege: 'MODIFY_TABLE', on: { name: 'lakehouse.finance' } },
  ]);
});

test('an owner’s path names the ownership and the collection', async () => {
  const { steps } = why(await caseState('owners'), 'dora', 'snowflake_eu.db:billing.invoices', {
    action: 'EDIT_METADATA',
  });
  expect(steps[0].route.owner).toEqual({ type: 'DATA_STEWARD', of: { type: 'DOMAIN', name: 'revenue' } });
});

describe('a near miss', () => {
  const valued = (value) => [{ tag: 'level', selector: { type: 'TAG_VALUE', value } }];
  const lacking = { operator: 'NOT_CONTAINS', attribute: 'effectiveTags.level.values', value: 'high' };
  const missesOf = async ({ content, ...policy }, request = {}) => {
    const state = await stateOf({
      version: 1,
      metalake: 'm',
      users: [{ name: 'u', roles: ['r'] }],
      roles: [{ name: 'r' }, { name: 'other' }],
      tags: [{ name: 'level' }, { name: 'unused' }],
      objects: [
        { type: 'SCHEMA', fullName: 'c.s', tags: ['level=high'] },
        { type: 'TABLE', fullName: 'c.s.t', tags: ['level=low'] },
      ],
      policies: [
        {
          name: 'p',
          policyType: 'access_control',
          bindings: valued('low'),
          content: { action: 'SELECT_TABLE', role: 'r', ...content },
          ...policy,
        },
      ],
    });
    return why(state, 'u', 'c.s.t', request).nearMisses.map(({ failedOn, detail }) => `${failedOn}: ${detail}`);
  };

  test.each([
    ['enabled: It is disabled.', { enabled: false }],
    ['scope: It applies only in c.elsewhere.', { content: { scope: { catalog: 'c', schema: 'elsewhere' } } }],
    ['date: It starts at 2027-01-01T00:00:00Z.', { content: { validFrom: '2027-01-01' } }],
    ['date: It ended at 2026-06-01T00:00:00Z.', { content: { validUntil: '2026-06-01' } }],
    ['tag: It needs level=high, but c.s.t is tagged level=low.', { bindings: valued('high') }],
    ['tag: It needs unused, but this has no such tag.', { bindings: [{ tag: 'unused' }] }],
    [
      'tag: It rules out level=high, but c.s is tagged level=high.',
      {
        bindings: [
          { tag: 'level', selector: { type: 'EXPRESSION', expression: { operator: 'ALL_OF', conditions: [lacking] } } },
        ],
      },
    ],
    ['subject: It is for role other.', { content: { role: 'other' } }],
    ['subject: The user is among its exceptions.', { content: { except: { users: ['u'] } } }],
    ['subject: It needs role r, which is held but not active.', {}, { activeRoles: [] }],
  ])('says "%s"', async (expected, policy, request) => {
    expect(await missesOf(policy, request)).toEqual([expected]);
  });

  test('is not one if it fails on two things, or lists another action', async () => {
    expect(await missesOf({ enabled: false, bindings: valued('high') })).toEqual([]);
    expect(await missesOf({ enabled: false, content: { action: 'EDIT_TAGS' } })).toEqual([]);
  });
});

describe('with attributes', () => {
  const policy = (name, policyType, content) => ({ name, policyType, bindings: [{ tag: 'domain' }], content });
  const filter = (name, content) => policy(name, 'system_row_filter', { subjects: { everyone: true }, ...content });
  const ownRegions = filter('own', { filter: "has_attribute('region', column_tagged('region'))", dimension: 'region' });
  const company = (...filters) =>
    stateOf({
      version: 1,
      metalake: 'm',
      users: [
        { name: 'mia', roles: ['staff'], attributes: { region: ['eu'] } },
        { name: 'new', roles: ['staff'], attributes: { department: ['sales'] } },
        { name: 'hal', roles: ['staff'], attributes: { department: ['hr'] } },
      ],
      groups: [
        { name: 'managers', users: ['mia'], attributes: { region: ['eu', 'us'] } },
        { name: 'sales', groups: ['managers'], attributes: { department: ['sales'] } },
      ],
      roles: [
        {
          name: 'staff',
          grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }],
        },
      ],
      tags: [{ name: 'domain' }, { name: 'region' }],
      objects: [
        { type: 'SCHEMA', fullName: 'c.s', tags: ['domain=sales'] },
        { type: 'TABLE', fullName: 'c.s.t', columns: [{ name: 'area', tags: ['region'] }, { name: 'open' }] },
        { type: 'TABLE', fullName: 'c.s.untagged', columns: [{ name: 'open' }] },
      ],
      policies: [
        policy('read', 'access_control', {
          action: 'SELECT_TABLE',
          subjects: { matching: [{ attributes: [{ name: 'department', tag: 'domain' }] }] },
        }),
        ...filters,
      ],
    });

  test('each value names its group, each tag its object, and column_tagged its column', async () => {
    const [allow, own] = why(await company(ownRegions), 'mia', 'c.s.t').steps;
    expect(allow.route.conditions).toEqual([
      {
        attribute: 'department',
        origins: [{ values: ['sales'], groups: ['managers', 'sales'] }],
        comparedWith: [{ tag: 'domain', values: ['sales'], from: { type: 'SCHEMA', name: 'c.s' } }],
      },
    ]);
    expect(own.taggedColumns).toEqual([{ tag: 'region', columns: ['area'] }]);
    expect(own.attributes[0].origins).toEqual([
      { values: ['eu'], groups: [] },
      { values: ['us'], groups: ['managers'] },
    ]);
  });

  test('a near miss gives the value of the person and that of the tag', async () => {
    expect(why(await company(), 'hal', 'c.s.t').nearMisses.map(({ detail }) => detail)).toEqual([
      "hal's department is hr; it needs sales, from the tag domain on the schema c.s.",
    ]);
  });

  test('a person with no value sees no rows, unless another filter of the dimension adds some', async () => {
    expect(why(await company(ownRegions), 'new', 'c.s.t').summary).toBe(
      'Allowed by policy read. But new has no region, so sees no rows.',
    );
    const state = await company(
      ownRegions,
      filter('shared', { filter: "area = 'global'", dimension: 'region' }),
      filter('privacy', { filter: 'open' }),
    );
    const { summary, steps } = why(state, 'new', 'c.s.t');
    expect(summary).toBe('Allowed by policy read.');
    expect(steps.slice(1).map(({ policy, part }) => `${policy} ${part}`)).toEqual([
      'own ADDS',
      'privacy REQUIRED',
      'shared ADDS',
    ]);
  });

  test('a filter that finds no tagged column says so', async () => {
    expect(why(await company(ownRegions), 'mia', 'c.s.untagged').summary).toBe(
      'The row filter of policy own cannot be applied: no column is tagged region.',
    );
  });
});
