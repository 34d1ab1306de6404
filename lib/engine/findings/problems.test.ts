import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, only, smallWorld } from '../../../test/small-world';
import { findingSentence, findingsDiff, finish, problems, withDeadPoliciesOnce } from '..';

async function found(kind, world) {
  return finish(problems(await smallWorld(world), NOW))
    .filter((finding) => finding.kind === kind)
    .map(({ policies, details, users, objects }) => ({ policies, details, users: users.names(), objects }));
}

const users = [
  { name: 'ann', roles: ['staff'], attributes: { unit: 'hr' } },
  { name: 'bob', roles: ['staff'], attributes: { unit: 'tax' } },
  { name: 'cy', attributes: { unit: 'hr' } },
];
const whose = (condition) => ({ matching: [{ attributes: [{ name: 'unit', ...condition }] }] });
const sentences = async (world) =>
  withDeadPoliciesOnce(finish(problems(await smallWorld(world), NOW))).map(findingSentence);

describe('UNKNOWN_ATTRIBUTE', () => {
  const objects = { 'c.s.t': ['open'] };
  const reading = (...names) => [
    filter('own', 'open', { filter: names.map((name) => `has_attribute('${name}', x)`).join(' OR ') }),
  ];

  test('offers the nearest name, also where the slip leaves the policy dead', async () => {
    const policies = [allow('read', 'open', { subjects: whose({ name: 'Unit', values: ['hr'] }) })];
    expect(await sentences({ users, objects, policies })).toEqual([
      'read names the attribute "Unit", which nobody has. Did you mean "unit" for "Unit"?',
      'read is enabled, but it applies to nobody who is enabled.',
    ]);
  });

  test('counts the values of a group only if it has members', async () => {
    const groups = [
      { name: 'full', users: ['ann'], attributes: { site: 'oslo' } },
      { name: 'empty', attributes: { grade: '7' } },
    ];
    const policies = reading('unit', 'site', 'grade');
    expect(await found('UNKNOWN_ATTRIBUTE', { users, groups, objects, policies })).toMatchObject([
      { details: ['grade'] },
    ]);
  });

  test('appears in a plan when the last holder loses it, and when a second one is named', async () => {
    const appearing = async (...worlds) => {
      const before = await smallWorld({ users, objects, ...worlds[0] });
      const after = await smallWorld({ users, objects, ...worlds[0], ...worlds[1] }, before);
      const { appear } = finish(findingsDiff({ state: before, at: NOW }, { state: after, at: NOW }));
      return appear.map(({ kind, details }) => `${kind} ${details}`);
    };
    const bare = users.map(({ name, roles }) => ({ name, roles }));
    expect(await appearing({ policies: reading('unit') }, { users: bare })).toEqual(['UNKNOWN_ATTRIBUTE unit']);
    expect(await appearing({ policies: reading('x') }, { policies: reading('x', 'y') })).toEqual([
      'UNKNOWN_ATTRIBUTE x,y',
    ]);
  });
});

test.each([
  [[], 'no columns are listed'],
  [[[], []], 'no column has it'],
  [[['pii'], ['pii=a']], 'several columns have it'],
])('BROKEN_FILTER says what column_tagged finds among the columns %j', async (tags, words) => {
  const objects = { 'c.s.t': { tags: ['open'], columns: tags.map((own, at) => ({ name: `c${at}`, tags: own })) } };
  const policies = [allow('read', 'open'), filter('own', 'open', { filter: "column_tagged('pii') IS NULL" })];
  expect(await sentences({ objects, policies })).toEqual([
    `own cannot tell which column to filter on, so reading is refused. It needs exactly one column tagged pii, and fails where ${words}.`,
  ]);
});

test('TYPE_MISMATCH names the tables and columns whose known types a filter or mask cannot fit', async () => {
  const table = (dataType) => ({ tags: ['open'], columns: [{ name: 'id', dataType, tags: ['pii'] }] });
  const objects = { 'c.s.text': table('varchar(9)'), 'c.s.number': table('bigint'), 'c.s.odd': table('geometry') };
  const policies = [filter('positive', 'open'), mask('shifted', 'pii', { mask: { expression: 'value + 1' } })];
  expect(await found('TYPE_MISMATCH', { objects, policies })).toMatchObject([
    { policies: ['positive'], users: ['ann', 'bob'], objects: ['c.s.text'] },
    { policies: ['shifted'], objects: ['c.s.text.id'] },
  ]);
  expect((await sentences({ objects, policies }))[0]).toContain('(id is varchar(9))');
});

describe('OVERRIDDEN_TAG', () => {
  test.each([
    ['whom it would except', { except: whose({ tag: 'level' }) }, ['ann']],
    ['whom it would leave out', { subjects: whose({ tag: 'level' }) }, ['bob']],
  ])('names those %s, if a restriction compared only the child’s own value', async (_, content, names) => {
    const objects = { 'c.s': ['level=tax'], 'c.s.t': ['level=hr'], 'c.s.both': ['level=tax'] };
    expect(await found('OVERRIDDEN_TAG', { users, objects, policies: [deny('shut', 'level', content)] })).toEqual([
      { policies: ['shut'], details: ['level'], users: names, objects: ['c.s.t'] },
    ]);
  });

  test('names the tables and columns that re-tag in vain, and not those that only inherit', async () => {
    const objects = {
      'c.s': ['level=secret'],
      'c.s.retagged': ['level=public'],
      'c.s.both': ['level=public', 'level=secret'],
      'c.s.plain': { columns: [{ name: 'id' }, { name: 'note', tags: ['level=public'] }] },
    };
    expect(await found('OVERRIDDEN_TAG', { objects, policies: [deny('shut', 'level=secret')] })).toEqual([
      { policies: ['shut'], details: ['level'], users: ['ann', 'bob'], objects: ['c.s.plain.note', 'c.s.retagged'] },
    ]);
  });

  test('is not raised by an allow, or by a restriction on every value', async () => {
    const objects = { 'c.s': ['level=secret'], 'c.s.t': ['level=public'] };
    const policies = [allow('read', 'level=secret'), deny('shut', 'level')];
    expect(await found('OVERRIDDEN_TAG', { objects, policies })).toEqual([]);
  });
});

describe('NO_TRAVERSAL', () => {
  const objects = { 'c.s.t': ['open'], 'c.s.other': [] };
  const everyone = { subjects: { everyone: true } };

  test('names the enabled users whom an allow cannot help', async () => {
    expect(await found('NO_TRAVERSAL', { objects, policies: [allow('read', 'open', everyone)] })).toEqual([
      { policies: ['read'], details: [], users: ['cy'], objects: ['c.s.t'] },
    ]);
  });

  test('names only the objects on which those users match', async () => {
    const objects = { 'c.s.hr': ['level=hr'], 'c.s.tax': ['level=tax'] };
    const policies = [allow('read', 'level', { subjects: whose({ tag: 'level' }) })];
    expect(await found('NO_TRAVERSAL', { users, objects, policies })).toMatchObject([
      { users: ['cy'], objects: ['c.s.hr'] },
    ]);
  });

  test('is not raised by a deny, a stewardship action or an allow that has not begun', async () => {
    const policies = [
      deny('shut', 'open', everyone),
      allow('curate', 'open', { ...everyone, action: 'EDIT_TAGS' }),
      allow('later', 'open', { ...everyone, validFrom: '2999-01-01' }),
    ];
    expect(await found('NO_TRAVERSAL', { objects, policies })).toEqual([]);
  });
});

describe('DEAD_POLICY', () => {
  const objects = {
    'c.s.t': { tags: ['open'], columns: [{ name: 'id', tags: ['pii'] }] },
    'c.z.t': { tags: ['open'], owners: [{ user: 'cy', type: 'DATA_STEWARD' }] },
  };
  const why = async (policy) =>
    (await found('DEAD_POLICY', { objects, policies: [policy] })).flatMap(({ details }) => details);
  const owners = (of) => ({ subjects: { owners: [{ of }] } });

  test.each([
    ['with no binding', 'UNBOUND', { ...allow('p', 'open'), bindings: [] }],
    ['at the instant that it ends', 'EXPIRED', allow('p', 'open', { validUntil: new Date(NOW).toISOString() })],
    ['whose tag is on nothing', 'NO_OBJECT', allow('p', 'level')],
    ['whose scope does not exist', 'NO_OBJECT', allow('p', 'open', { scope: { catalog: 'later' } })],
    ['whose action fits nothing that it matches', 'NO_OBJECT', allow('p', 'open', { action: 'USE_MODEL' })],
    ['that filters rows by a tag on columns', 'NO_OBJECT', filter('p', 'pii')],
    ['that allows by a tag on columns', 'NO_OBJECT', allow('p', 'pii')],
    ['that denies writing by a tag on columns', 'NO_OBJECT', deny('p', 'pii', { action: 'MODIFY_TABLE' })],
    ['with no subjects', 'NO_USER', allow('p', 'open', only())],
    ['for a disabled user', 'NO_USER', allow('p', 'open', only('dee'))],
    ['that excepts all its subjects', 'NO_USER', deny('p', 'open', { except: { users: ['ann', 'bob'] } })],
    [
      'that compares an attribute with a tag that has no value',
      'NO_USER',
      allow('p', 'open', { subjects: whose({ tag: 'open' }) }),
    ],
    ['for the owners of what has none', 'NO_USER', allow('p', 'open', owners('SCHEMA'))],
  ])('is raised for a policy %s: %s', async (_, reason, policy) => expect(await why(policy)).toEqual([reason]));

  test.each([
    ['that is disabled', { ...allow('p', 'level'), enabled: false }],
    ['that is custom', { name: 'p', policyType: 'custom' }],
    ['that has not begun', allow('p', 'open', { validFrom: '2999-01-01' })],
    [
      'that reads an attribute that nobody has, as it shows no rows',
      filter('p', 'open', { filter: "has_attribute('unit', id)" }),
    ],
    ['that masks by a tag on columns', mask('p', 'pii')],
    ['that denies reading by a tag on columns', deny('p', 'pii')],
    ['that has a user on only the last of its objects', allow('p', 'open', owners('SELF'))],
    ['that is scoped to one table', allow('p', 'open', { scope: { catalog: 'c', schema: 'z', table: 't' } })],
  ])('is not raised for a policy %s', async (_, policy) => expect(await why(policy)).toEqual([]));
});
