import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, only, smallWorld } from '../../../test/small-world';
import { finish, problems } from '..';

async function found(kind, world) {
  return finish(problems(await smallWorld(world), NOW))
    .filter((finding) => finding.kind === kind)
    .map(({ policies, details, users, objects }) => ({ policies, details, users: users.names(), objects }));
}

describe('OVERRIDDEN_TAG', () => {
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
    ['for the owners of what has none', 'NO_USER', allow('p', 'open', owners('SCHEMA'))],
  ])('is raised for a policy %s: %s', async (_, reason, policy) => expect(await why(policy)).toEqual([reason]));

  test.each([
    ['that is disabled', { ...allow('p', 'level'), enabled: false }],
    ['that is custom', { name: 'p', policyType: 'custom' }],
    ['that has not begun', allow('p', 'open', { validFrom: '2999-01-01' })],
    ['that masks by a tag on columns', mask('p', 'pii')],
    ['that denies reading by a tag on columns', deny('p', 'pii')],
    ['that has a user on only the last of its objects', allow('p', 'open', owners('SELF'))],
    ['that is scoped to one table', allow('p', 'open', { scope: { catalog: 'c', schema: 'z', table: 't' } })],
  ])('is not raised for a policy %s', async (_, policy) => expect(await why(policy)).toEqual([]));
});
