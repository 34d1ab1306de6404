import { describe, expect, test } from 'vitest';
import { allow, deny, NOW, only, smallWorld } from '../../../test/small-world';
import { apply } from '../../changes';
import { findingsDiff, finish } from '..';

const BOTH = ['open', 'level'];
const CONFLICTED = {
  objects: { 'c.s.a': BOTH, 'c.s.b': ['open'] },
  policies: [allow('read', 'open'), deny('shut', 'level', only('ann'))],
};

function shiftBetween(before, after) {
  const lines = (findings) => findings.map((f) => `${f.kind} ${f.policies} [${f.users.names()}] [${f.objects}]`);
  const { appear, go } = finish(findingsDiff({ state: before, at: NOW }, { state: after, at: NOW }));
  return { appear: lines(appear), go: lines(go) };
}

/** `from` and `to` are what each side changes in a world with one conflict. */
async function shift(to, from = {}) {
  const before = await smallWorld({ ...CONFLICTED, ...from });
  return shiftBetween(before, await smallWorld({ ...CONFLICTED, ...to }, before));
}

describe('a finding', () => {
  const twoTables = { objects: { 'c.s.a': BOTH, 'c.s.b': BOTH } };
  const twoUsers = { policies: [allow('read', 'open'), deny('shut', 'level')] };

  test('goes when its cause is mended, while another appears elsewhere', async () => {
    expect(await shift({ objects: { 'c.s.a': ['open'], 'c.s.b': ['open'] } })).toEqual({
      appear: ['DEAD_POLICY shut [] []'],
      go: ['CONFLICT read,shut [ann] [c.s.a]'],
    });
  });

  test('appears and goes with only the objects that its cause gains or loses', async () => {
    expect(await shift(twoTables)).toEqual({ appear: ['CONFLICT read,shut [ann] [c.s.b]'], go: [] });
    expect(await shift({}, twoTables)).toEqual({ appear: [], go: ['CONFLICT read,shut [ann] [c.s.b]'] });
  });

  test('appears below a schema that is tagged', async () => {
    const { appear } = await shift({ objects: { ...CONFLICTED.objects, 'c.s': ['level'] } });
    expect(appear).toEqual(['CONFLICT read,shut [ann] [c.s.b]']);
  });

  test('appears with only the users that its cause gains, though a new user renumbers the rest', async () => {
    const users = ['abe', 'ann', 'bob'].map((name) => ({ name, roles: ['staff'] }));
    expect(await shift({ ...twoUsers, users })).toEqual({ appear: ['CONFLICT read,shut [abe,bob] [c.s.a]'], go: [] });
  });

  test('appears whole when its cause gains both users and objects', async () => {
    const { appear } = await shift({ ...twoTables, ...twoUsers });
    expect(appear).toEqual(['CONFLICT read,shut [ann,bob] [c.s.a,c.s.b]']);
  });

  test('appears when its cause spreads to another action', async () => {
    const actions = { action: undefined, actions: ['SELECT_TABLE', 'MODIFY_TABLE'] };
    const policies = [allow('read', 'open', actions), deny('shut', 'level', { ...only('ann'), ...actions })];
    expect(await shift({ policies })).toEqual({ appear: ['CONFLICT read,shut [ann] [c.s.a]'], go: [] });
  });

  test('does not appear on a table whose neighbour gets the column that a new mask matches', async () => {
    const policies = [...CONFLICTED.policies];
    const before = await smallWorld({ objects: { 'c.s.a': BOTH, 'c.s.b': BOTH }, policies });
    const content = { mask: 'HASH', subjects: { everyone: true } };
    const after = apply(before, [
      { op: 'tag.create', value: { name: 'fresh' } },
      { op: 'object.update', name: 'c.s.b', value: { columns: [{ name: 'mail', tags: ['fresh'] }] } },
      {
        op: 'policy.create',
        value: { name: 'hash', policyType: 'system_column_mask', content, bindings: [{ tag: 'fresh' }] },
      },
    ]);
    expect(shiftBetween(before, after)).toEqual({ appear: [], go: [] });
  });

  test('neither appears nor goes when a policy is renamed', async () => {
    const before = await smallWorld(CONFLICTED);
    const after = apply(before, [{ op: 'policy.update', name: 'shut', value: { name: 'closed' } }]);
    expect(shiftBetween(before, after)).toEqual({ appear: [], go: [] });
  });
});
