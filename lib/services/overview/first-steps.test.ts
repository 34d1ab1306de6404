import { expect, test } from 'vitest';
import { metalakesInStore } from '@/test/metalake';

const newMetalake = metalakesInStore();

const table = (fullName, ...names) => ({
  op: 'object.create',
  value: { type: 'TABLE', fullName, columns: names.map((name) => ({ name })) },
});
const tagging = (object, tag) => [
  { op: 'tag.create', value: { name: tag } },
  { op: 'tag.assign', object, tag, values: [] },
];
const policy = (name, policyType, tag, content) => ({
  op: 'policy.create',
  value: { name, policyType, content, bindings: [{ tag }] },
});
const ticked = ({ done }) => Object.keys(done).filter((step) => done[step]);

test('the steps name the metalake’s own things, and are ticked only by what really holds', async () => {
  const { ask, write } = await newMetalake();
  const after = async (...changes) => (await write(...changes), ask('firstSteps'));
  expect(ticked(await ask('firstSteps'))).toEqual([]);

  const imported = await after(table('shop.a.stock', 'item'), table('shop.crm.buyers', 'email', 'town'), {
    op: 'user.create',
    value: { name: 'a_program', service: true },
  });
  expect(imported).toMatchObject({
    table: { name: 'shop.crm.buyers', schema: 'shop.crm' },
    column: { name: 'shop.crm.buyers.email' },
    tableTag: { tag: 'certified', exists: false },
    suggestions: 1,
  });
  expect(ticked(imported)).toEqual(['table']);

  const tagged = await after({ op: 'user.create', value: { name: 'zoë' } }, ...tagging('shop.crm.buyers', 'gold'));
  expect(tagged).toMatchObject({ person: 'zoë', allow: { name: 'read_gold', exists: false } });
  expect(ticked(tagged)).toEqual(['table', 'person', 'tagged']);

  const content = { actions: ['SELECT_TABLE'], subjects: { users: ['zoë'] } };
  const shutOut = await after(policy('gold_readers', 'system_access_control', 'gold', content));
  expect(shutOut).toMatchObject({ allow: { name: 'gold_readers', exists: true }, done: { readable: false } });

  const privileges = ['USE_CATALOG', 'USE_SCHEMA'];
  const readable = await after(
    { op: 'role.create', value: { name: 'enter' } },
    { op: 'grant.add', role: 'enter', type: 'CATALOG', fullName: 'shop', effect: 'ALLOW', privileges },
    { op: 'role.give', role: 'enter', kind: 'user', name: 'zoë' },
    ...tagging('shop.crm.buyers.town', 'location'),
  );
  expect(readable).toMatchObject({ column: { name: 'shop.crm.buyers.town' }, mask: { name: 'mask_location' } });
  expect(ticked(readable)).toEqual(['table', 'person', 'tagged', 'readable', 'column']);

  const mask = (name, user) =>
    policy(name, 'system_column_mask', 'location', { mask: 'HASH', subjects: { users: [user] } });
  expect((await after(mask('for_admin', 'admin'))).done.masked).toBe(false);
  expect((await after(mask('for_her', 'zoë'))).done.masked).toBe(true);
  expect(await ask('firstSteps', {}, 'zoë')).toBeNull();
});

test('no step asks for what could not tick it', async () => {
  const deny = { effect: 'DENY', actions: ['SELECT_TABLE'], subjects: { everyone: true } };
  const { ask } = await newMetalake([
    table('shop.crm.buyers', 'email'),
    ...tagging('shop.crm.buyers', 'pii'),
    { op: 'tag.assign', object: 'shop.crm.buyers.email', tag: 'pii', values: [] },
    { op: 'tag.create', value: { name: 'certified' } },
    policy('keep_out', 'system_access_control', 'certified', deny),
  ]);
  const steps = await ask('firstSteps');
  expect([ticked(steps), steps.tableTag.exists]).toEqual([['table', 'column'], false]);
});
