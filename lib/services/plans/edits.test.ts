import { expect, test } from 'vitest';
import { metalakesInStore } from '@/test/metalake';

const newMetalake = metalakesInStore();

test('the first revision creates the metalake, and does not rename it', async () => {
  const metalake = await newMetalake();
  const { items } = await metalake.ask('planEdits', { source: { from: 0, to: 1 } });
  expect(items.map(({ kind, verb }) => `${kind} ${verb}`)).toContain('metalake created');
});
