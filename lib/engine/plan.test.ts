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
