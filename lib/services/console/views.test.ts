import { describe, expect, test } from 'vitest';
import { caseState, stateOf } from '../../../test/load';
import { dice, NOW, randomWorld } from '../../../test/random-world';
import { LEAVES } from '../../../test/reference';
import { contextOf } from '../../../test/views';
import { check, whatCan } from '../../engine';
import { answer } from '.';
import { accessOf } from '../access/queries';
import { statusOf } from '../access/status';

const ask = (state, view, params = {}) => answer(contextOf(state), view, params);

test('a role’s grants are found by the words that their rows show', async () => {
  const grants = [
    { type: 'METALAKE', allow: ['USE_CATALOG'] },
    { type: 'TABLE', fullName: 'c.s.t', deny: ['SELECT_TABLE'], comment: 'Until the audit' },
  ];
  const state = await stateOf({
    version: 1,
    metalake: 'prod',
    objects: [{ type: 'TABLE', fullName: 'c.s.t' }],
    roles: [{ name: 'staff', grants }],
  });
  const found = async (q) => (await ask(state, 'grants', { name: 'staff', q })).items.map(({ type }) => type);
  for (const q of ['whole metalake', 'enter catalogs']) expect(await found(q)).toEqual(['METALAKE']);
  for (const q of ['may not read', 'audit']) expect(await found(q)).toEqual(['TABLE']);
});

test('the grid and both lists agree with single decisions, on random worlds', async () => {
  for (let seed = 1; seed <= 25; seed++) {
    const world = randomWorld(dice(seed));
    const state = await stateOf(world);
    const leaves = world.objects.filter(({ type }) => LEAVES[type]);
    const decision = (user, { type, fullName }) =>
      check(state, { user, action: LEAVES[type][0], object: fullName, at: NOW });
    const tally = (decisions) => {
      const counts = { allowed: 0, limited: 0, conflict: 0, denied: 0, none: 0 };
      for (const each of decisions) counts[statusOf(each)]++;
      return counts;
    };

    for (const leaf of leaves) {
      const { counts } = await ask(state, 'objectAccess', { object: leaf.fullName });
      expect(counts).toEqual(tally(world.users.map(({ name }) => decision(name, leaf))));
    }
    const { rows, columns, cells } = await ask(state, 'grid', { by: 'user' });
    for (const [down, { name }] of rows.items.entries()) {
      expect((await ask(state, 'personAccess', { user: name })).counts).toEqual(
        tally(leaves.map((leaf) => decision(name, leaf))),
      );
      for (const [across, catalog] of columns.items.entries()) {
        const below = leaves.filter(({ fullName }) => fullName.startsWith(catalog.name));
        const { allowed, limited, denied, conflict } = tally(below.map((leaf) => decision(name, leaf)));
        const expected = {
          unit: 'objects',
          total: below.length,
          allowed: allowed + limited,
          limited,
          denied,
          conflict,
          people: Math.sign(allowed + limited),
        };
        expect(cells[across][down]).toEqual(below.length > 0 ? expected : null);
      }
    }
  }
});

test("the console and REST list what the library's what-can does, under a column too, on random worlds", async () => {
  for (let seed = 1; seed <= 25; seed++) {
    const world = randomWorld(dice(seed));
    const state = await stateOf(world);
    const columns = world.objects.flatMap(({ fullName, columns = [] }) =>
      columns.map(({ name }) => `${fullName}.${name}`),
    );
    for (const { name: user } of world.users) {
      for (const under of [undefined, ...columns.slice(0, 5)]) {
        const expected = whatCan(state, { user, under, at: NOW });
        expect(await (await accessOf(state, { user, under, at: NOW })).allowed()).toEqual(expected);
        const { rows } = await ask(state, 'personAccess', { user, under });
        if (under) expect(rows.items.map(({ ref }) => ref.name)).toEqual([under]);
      }
    }
  }
});

describe('a preview', () => {
  const changes = [{ op: 'tag.assign', object: 'lakehouse.finance', tag: 'certified', values: [] }];

  test('counts people and objects, and lists either, or those of one of the other', async () => {
    const state = await caseState('certified-finance');
    const byUser = await ask(state, 'preview', { changes, list: 'users' });
    expect(byUser.totals).toEqual([{ kind: 'GAINED', users: 2, objects: 2 }]);
    expect(byUser.rows.items.map(({ ref }) => ref.name)).toEqual(['alice', 'dan']);
    expect(byUser.rows.items[0].effects).toEqual([
      { kind: 'GAINED', rights: ['read'], first: 'lakehouse.finance.drafts', count: 2, differences: [] },
    ]);
    const ofDan = await ask(state, 'preview', { changes, list: 'objects', focus: 'dan' });
    expect(ofDan.rows.items.map(({ ref, effects }) => [ref.name, effects[0].first])).toEqual([
      ['lakehouse.finance.drafts', 'dan'],
      ['lakehouse.finance.secrets', 'dan'],
    ]);
  });

  test('says which column comes out from under its mask', async () => {
    const lifted = [{ op: 'policy.update', name: 'hash_pii', value: { enabled: false } }];
    const { rows } = await ask(await caseState('filters-and-masks'), 'preview', {
      changes: lifted,
      list: 'users',
      q: 'emma',
    });
    expect(rows.items[0].effects.find(({ kind }) => kind === 'CHANGED').differences).toEqual([
      'phone: hashed → in clear',
    ]);
  });
});

test('a search finds columns by their own name, and offers the nearest names when it finds nothing', async () => {
  const state = await caseState('denies');
  const search = (q) => ask(state, 'names', { kinds: ['object', 'role'], types: ['TABLE', 'COLUMN'], q });
  expect((await search('people ssn')).items).toEqual([
    { kind: 'object', name: 'lakehouse.sales.people.ssn', type: 'COLUMN' },
  ]);
  expect(await search('legder')).toMatchObject({ similar: true, items: [{ name: 'lakehouse.finance.ledger' }] });
});

test('an unknown view, or a parameter of the wrong kind, is refused by name', async () => {
  const state = await caseState('denies');
  await expect(ask(state, '__proto__')).rejects.toThrow('There is no view "__proto__"');
  await expect(ask(state, 'grid', { by: 'users' })).rejects.toThrow('Did you mean "user"?');
});
