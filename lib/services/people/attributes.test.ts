import { expect, test } from 'vitest';
import { twoCatalogs } from '../../../test/load';
import { NOW } from '../../../test/random-world';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { DAY_MS, formatTime } from '../../model/time';
import { answer } from '../console';

const setting = (kind, name, value) => ({ op: `${kind}.update`, name, value });
const STORES = Array.from({ length: 300 }, (_, at) => `s${String(at).padStart(3, '0')}`);
const state = apply(await twoCatalogs(), [
  setting('user', 'cara', {
    attributes: { region: ['de', 'fr'] },
    origins: [{ source: 'people.csv', attributes: { region: ['fr'] } }],
  }),
  setting('user', 'bob', { attributes: { region: 'fr', store: STORES }, validUntil: formatTime(NOW + 3 * DAY_MS) }),
  setting('group', 'finance', { attributes: { region: 'uk' } }),
  {
    op: 'policy.create',
    value: {
      name: 'own_regions',
      policyType: 'system_row_filter',
      content: { filter: "has_attribute('region', region)", subjects: { everyone: true } },
    },
  },
]);
const proposals = { open: async () => [] };
const ask = (who, view, params = {}) => answer({ ...contextOf(state, who), proposals }, view, params);

test('the attributes in use come with their counts and first values, and values are searched', async () => {
  expect((await ask('olga', 'attributes')).items).toMatchObject([
    { name: 'region', people: 2, values: { items: ['de', 'fr', 'uk'] } },
    { name: 'store', people: 1, values: { items: STORES.slice(0, 10), total: 300 } },
  ]);
  expect((await ask('olga', 'attributes', { q: 'regoin' })).nearest).toEqual(['region']);
  expect((await ask('olga', 'attributeValues', { attribute: 'region', q: 'f' })).items).toEqual([
    { value: 'fr', people: 2 },
  ]);
});

test('a plain user is told only what policies name and what they have themselves', async () => {
  expect((await ask('paula', 'attributes')).items).toMatchObject([
    { name: 'region', people: undefined, values: { total: 0 } },
  ]);
  await expect(ask('paula', 'heldAttributes', { kind: 'user', name: 'bob' })).rejects.toThrow("people's attributes");
  await expect(ask('paula', 'attributeHolders', { attribute: 'region' })).rejects.toThrow("people's attributes");
});

test('each value says which group and which source it comes from', async () => {
  const held = (who, q) => ask(who, 'heldAttributes', { kind: 'user', name: 'cara', q });
  const own = [{ values: ['de'] }, { values: ['fr'], origin: { sources: ['people.csv'], byHand: false } }];
  expect((await held('cara')).rows.items).toEqual([
    {
      name: 'region',
      parts: [...own, { values: ['uk'], group: 'finance' }],
      policies: [{ kind: 'policy', name: 'own_regions', type: 'system_row_filter' }],
    },
  ]);
  expect((await held('cara', 'uk')).rows.items[0].parts).toEqual([{ values: ['uk'], group: 'finance' }]);
  expect(await held('uma')).toMatchObject({ seesGroups: false, rows: { items: [{ parts: own }] } });
});

test('people are found by a value, with the group that gives it', async () => {
  const finance = { kind: 'group', name: 'finance' };
  expect((await ask('olga', 'attributeHolders', { attribute: 'region', value: 'uk' })).items).toEqual([
    { ref: finance },
    { ref: { kind: 'user', name: 'cara' }, via: finance },
  ]);
});

test('an end date is on the Overview of its user and of those who see users, and among the coming dates', async () => {
  const titles = async (who) => (await ask(who, 'attention', { topic: 'ending' })).items.map(({ title }) => title);
  expect(await titles('uma')).toEqual([['All access of ', { name: 'bob' }, ' ends in 3 days']]);
  expect(await titles('bob')).toEqual([['All your access ends in 3 days']]);
  expect(await titles('paula')).toEqual([]);
  expect((await ask('olga', 'future')).items[0]).toMatchObject({
    leaving: 'bob',
    headline: expect.stringContaining('1 person loses'),
  });
});
