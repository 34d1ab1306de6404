import { expect, test } from 'vitest';
import { allow, mask, smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { answer } from '../console';

const columns = [
  { name: 'mail', dataType: 'varchar', tags: ['pii'] },
  { name: 'born', dataType: 'date', tags: ['pii'] },
];
const scope = { catalog: 'c', schema: 's', table: 'people' };
const state = await smallWorld({
  objects: { 'c.s.people': { columns } },
  policies: [allow('asked_for', 'system_all', { scope }), mask('hash', 'pii')],
});

test('My access says that a column shows NULL where its mask does not fit its type', async () => {
  const { rows } = await answer(contextOf(state, 'ann'), 'myAccess', { list: 'limited' });
  expect(rows.items[0].columns).toEqual([
    { name: 'mail', mask: 'HASH' },
    { name: 'born', mask: 'NULLIFY' },
  ]);
});

test('an explanation names the scope of a policy that is bound to every object', async () => {
  const asked = { user: 'ann', object: 'c.s.people', action: 'SELECT_TABLE' };
  const { steps } = await answer(contextOf(state, 'ann'), 'explanation', asked);
  expect(steps).toMatchObject([{ policy: 'asked_for', scope: 'c.s.people' }]);
});
