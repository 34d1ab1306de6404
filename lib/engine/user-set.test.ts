import { describe, expect, test } from 'vitest';
import { allow, deny, NOW, smallWorld } from '../../test/small-world';
import { check, explain, finish, planSummary, whoCan } from '.';
import { minus, NOBODY, UserIndex, sizeOf } from './user-set';

const NAMES = Array.from({ length: 301 }, (_, i) => `u${String(i).padStart(3, '0')}`);
const every = (step) => NAMES.filter((_, i) => i % step === 0);

describe('a set of users', () => {
  const userIndex = new UserIndex(NAMES.toReversed());

  test.each([0, 1, 63, 64, 65, 300, 301])('gives back %i names in order', (size) => {
    for (const names of [NAMES.slice(0, size), NAMES.slice(NAMES.length - size)]) {
      const set = userIndex.setOf([...names.toReversed(), 'stranger']);
      expect(userIndex.namesIn(set)).toEqual(names);
      expect(sizeOf(set)).toBe(size);
    }
  });

  test('is the same whether it is made at once or a user at a time', () => {
    const oneByOne = every(3).reduce((set, name) => set | userIndex.setOf([name]), NOBODY);
    expect(userIndex.setOf([...every(3), ...every(6)])).toBe(oneByOne);
  });

  test('loses to another only the users that they share', () => {
    const left = minus(userIndex.setOf(every(2)), userIndex.setOf(every(3)));
    expect(userIndex.namesIn(left)).toEqual(NAMES.filter((_, i) => i % 2 === 0 && i % 3 !== 0));
  });
});

describe('principals', () => {
  const request = { action: 'SELECT_TABLE', object: 'c.s.t', at: NOW };
  const objects = { 'c.s.t': ['open'] };

  test('by the hundred are evaluated as each of them is alone', async () => {
    const world = (users) => ({
      objects,
      users: users.map((name) => ({ name })),
      groups: [{ name: 'even', users: every(2), roles: ['staff'] }],
      policies: [allow('read', 'open'), deny('shut', 'open', { subjects: { users: every(3) } })],
    });
    const state = await smallWorld(world(NAMES));
    const readers = NAMES.filter((_, i) => i % 2 === 0 && i % 3 !== 0);
    expect(whoCan(state, request).names()).toEqual(readers);
    expect(NAMES.filter((user) => check(state, { ...request, user }).allowed)).toEqual(readers);

    const closed = await smallWorld({ ...world(['a newcomer', ...NAMES]), policies: [] }, state);
    expect(finish(planSummary(state, closed, NOW))).toEqual({ gained: 0, lost: readers.length, changed: 0 });
  });

  test('may hold a role through groups of any depth', async () => {
    const groups = Array.from({ length: 20_000 }, (_, i) =>
      i === 0 ? { name: 'g0', users: ['cy'] } : { name: `g${i}`, groups: [`g${i - 1}`] },
    );
    groups.at(-1).roles = ['staff'];
    const state = await smallWorld({ objects, groups, policies: [allow('read', 'open')] });
    expect(whoCan(state, request).names()).toEqual(['ann', 'bob', 'cy']);
    expect(explain(state, { ...request, user: 'cy' }).allowed).toBe(true);
  });
});

test('a set is counted rightly when it is full, however many users there are', () => {
  for (const size of [0, 1, 255, 256, 32_767, 32_768, 32_769, 65_535, 100_000])
    expect(sizeOf((1n << BigInt(size)) - 1n)).toBe(size);
});
