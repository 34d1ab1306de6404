import { expect, test } from 'vitest';
import { NOW } from '../../../test/small-world';
import { loadBundle } from '../../changes';
import { allFindings, finish } from '..';

test('a broken filter is found on the leaves that its own users would read, with the columns that those lack', async () => {
  const table = (name, columns, readers) => ({
    type: 'TABLE',
    fullName: `c.s.${name}`,
    tags: ['stores'],
    owners: readers.map((user) => ({ user })),
    columns: columns.map((column) => ({ name: column })),
  });
  const filter = (user, sql) => ({
    name: `for_${user}`,
    policyType: 'system_row_filter',
    content: { filter: sql, subjects: { users: [user] } },
    bindings: [{ tag: 'stores' }],
  });
  const bundle = {
    version: 1,
    metalake: 'm',
    users: ['ann', 'bob'].map((name) => ({ name, roles: ['staff'] })),
    roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'c', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
    tags: [{ name: 'stores' }],
    objects: [
      table('both', ['id'], ['ann', 'bob']),
      table('anns', ['other'], ['ann']),
      table('bobs', ['store'], ['ann', 'bob']),
      table('whole', ['store', 'town'], ['ann', 'bob']),
    ],
    policies: [filter('ann', 'store = 1'), filter('bob', "store = 2 AND town = 'Oslo'")],
  };
  const { state } = await loadBundle(JSON.stringify(bundle), 'm.json');
  const found = finish(allFindings(state, NOW))
    .filter(({ kind }) => kind === 'BROKEN_FILTER')
    .map(({ policies, users, objects, details }) => [policies, users.names(), objects, details]);
  expect(found).toEqual([
    [['for_ann'], ['ann'], ['c.s.anns', 'c.s.both'], ['store']],
    [['for_bob'], ['bob'], ['c.s.bobs', 'c.s.both'], ['store', 'town']],
  ]);
});
