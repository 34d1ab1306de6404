import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, smallWorld } from '../../test/small-world';
import { runTest } from '.';

const COLUMNS = { id: [], z: ['pii'], a: ['pii'], y: ['level'], b: ['level'] };

async function run(expected, request = {}) {
  const state = await smallWorld({
    objects: { 'c.s.t': { tags: ['open'], columns: Object.entries(COLUMNS).map(([name, tags]) => ({ name, tags })) } },
    policies: [
      allow('read', 'open', { validUntil: '2999-01-01' }),
      filter('rows', 'open'),
      mask('hash', 'pii'),
      deny('hide', 'level'),
    ],
    tests: [{ name: 't', user: 'ann', action: 'SELECT_TABLE', object: 'c.s.t', ...request, expect: expected }],
  });
  return runTest(state, state.tests[0], NOW);
}

describe("a bundle's test", () => {
  test('compares only the fields that it names', async () => {
    expect(await run({ allowed: true })).toMatchObject({ passed: true, problems: [], actual: { filter: 'id > 0' } });
  });

  test('takes masks and hidden columns in any order, and a filter trimmed', async () => {
    const expected = { masks: { a: 'HASH', z: 'HASH' }, hidden: ['b', 'y'], filter: ' id > 0\n' };
    expect((await run(expected)).problems).toEqual([]);
  });

  test('fails with a sentence for each field that differs, an expected false, null or empty one too', async () => {
    expect(
      await run({ allowed: false, reason: 'ALLOWED', filter: null, masks: { a: 'HASH' }, hidden: [] }),
    ).toMatchObject({
      passed: false,
      problems: [
        'It is allowed, but must be refused.',
        'It gives only the rows where id > 0, but must give every row.',
        'It has a hashed, z hashed, but must have a hashed.',
        'It has b, y hidden, but must have no hidden column.',
      ],
    });
  });

  test.each([
    [{ at: '2999-01-01' }, 'NO_ALLOW'],
    [{ activeRoles: [] }, 'NO_TRAVERSAL'],
    [{ user: 'nobody' }, 'UNKNOWN_USER'],
    [{ object: 'c.s.t.y' }, 'DENIED'],
  ])('can ask with %j', async (request, reason) => expect((await run({ reason }, request)).passed).toBe(true));

  test('does not take an action that does not fit for a denial', async () => {
    expect(await run({ allowed: false }, { action: 'USE_MODEL' })).toEqual({
      passed: false,
      problems: [expect.stringContaining('USE_MODEL does not fit the TABLE "c.s.t"')],
    });
  });
});
