import { expect, test } from 'vitest';
import { allow, deny, NOW, only, smallWorld } from '../../../test/small-world';
import { finish, redundancies } from '..';

test('a second allow is redundant, unless it uncovers a hidden column', async () => {
  const state = await smallWorld({
    objects: { 'c.s.t': { tags: ['open'], columns: [{ name: 'mail', tags: ['pii'] }] } },
    policies: [
      allow('read', 'open'),
      deny('hide', 'pii'),
      allow('again', 'open', only('ann')),
      allow('uncover', 'open', { ...only('ann'), supersedes: ['hide'] }),
    ],
  });
  expect(finish(redundancies(state, NOW)).map(({ policies }) => policies)).toEqual([['again']]);
});
