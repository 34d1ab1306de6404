import { expect, test } from 'vitest';
import { stateOf } from '../../test/load';
import { contextOf } from '../../test/views';
import { answer } from '../../lib/services/console';
import { choicesFor } from './name-choices';

const state = await stateOf({
  version: 1,
  metalake: 'prod',
  users: ['bob', 'bobby', 'ann.strobel', 'zoë', 'hr'].map((name) => ({ name })),
  groups: [{ name: 'hr' }],
  objects: [{ type: 'SCHEMA', fullName: 'lakehouse.hr' }],
});

async function choices(q, { kinds = ['user', 'group'], chosen = '', takesNew = false } = {}) {
  const found = await answer(contextOf(state), 'names', { kinds, q });
  return choicesFor(found, { hidden: ({ name }) => name === chosen, takesNew });
}

test.each([
  ['bob', {}, 'bob'],
  ['bobb', {}, 'bobby'],
  ['strob', {}, 'ann.strobel'],
  ['zoe', {}, 'zoë'],
  ['rob', {}, undefined],
  ['bop', {}, undefined],
  ['bob', { chosen: 'bob' }, undefined],
  ['Bob', { chosen: 'bob' }, undefined],
  ['lakehouse.hr2', { kinds: ['object'] }, undefined],
  ['lakehouse.hr2', { kinds: ['object'], takesNew: true }, 'lakehouse.hr2'],
  ['hr', { kinds: ['object'], takesNew: true }, 'lakehouse.hr'],
])('Enter on %s, with %j, takes %s', async (q, options, name) => {
  const [first] = (await choices(q, options)).choices;
  expect(first.ref?.name ?? first.newName).toBe(name);
});

test('an answer that was not seen gives only the one thing of that very name', async () => {
  expect((await choices('bob')).exact).toMatchObject({ name: 'bob' });
  for (const q of ['bobb', 'hr', '']) expect((await choices(q)).exact, q).toBeUndefined();
});
