import { expect, test } from 'vitest';
import { allow, NOW, smallWorld } from '../../test/small-world';
import { finish, plan } from '.';

test('a plan that allows writing shows the reading that comes with it', async () => {
  const objects = { 'c.s.t': ['open'] };
  const before = await smallWorld({ objects });
  const after = await smallWorld({ objects, policies: [allow('write', 'open', { action: 'MODIFY_TABLE' })] }, before);
  const gained = { kind: 'GAINED', users: ['ann', 'bob'], objects: ['c.s.t'] };
  expect(JSON.parse(JSON.stringify(finish(plan(before, after, NOW))))).toEqual({
    summary: { gained: 4, lost: 0, changed: 0 },
    changes: [
      { ...gained, action: 'SELECT_TABLE' },
      { ...gained, action: 'MODIFY_TABLE' },
    ],
  });
});

test('a plan reaches a nested schema that follows a table of its parent', async () => {
  const objects = { 'c.s.t': [], 'c.s:nested.t': ['open'] };
  const before = await smallWorld({ objects });
  const after = await smallWorld({ objects, policies: [allow('read', 'open')] }, before);
  expect([...before.catalogs.get('c').children.get('c.s').children.keys()]).toEqual(['c.s.t', 'c.s:nested']);
  expect(finish(plan(before, after, NOW)).changes.flatMap(({ objects }) => objects)).toEqual(['c.s:nested.t']);
});
