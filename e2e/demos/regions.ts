import { expect } from '@playwright/test';
import type { Presenter } from './presenter';

const ORDERS = 'lakehouse.finance.orders';

export const cast = [['grace.adeyemi', 'who runs data governance at Larkspur Outfitters']];

export async function play(me: Presenter) {
  const path = (policy) => me.dialog.getByRole('group', { name: `Path through ${policy}` });
  const table = me.dialog.getByRole('table', { name: 'Made-up rows' });
  const seen = table.getByRole('row').filter({ hasText: /^Seen/ });

  await me.find('own_regions');
  await expect(me.card('In words')).toContainText('is one of the person’s values of region');
  await me.say('One row filter serves every region. It reads each person’s own values.', me.card('In words'));

  await me.explain('glen.armstrong', ORDERS);
  await expect(path('own_regions')).toContainText(/EU from group sales_europe.*US from group sales_america/);
  await me.say('Glen heads sales on two continents. Each of his groups gives him a region.', path('own_regions'));
  await me.say('The privacy filter has another dimension, so both apply.', path('hide_erased_customers'));
  for (const region of ['EU', 'US']) await expect(seen.filter({ hasText: region }).first()).toBeVisible();
  await expect(table).toContainText('Removed by hide_erased_customers');
  await me.say('These made-up rows show the result: both regions, without the erased customers.', table);
  await me.close();

  await me.click('Explain tyler.brooks');
  const verdict = me.dialog.getByRole('status');
  await expect(verdict).toContainText('tyler.brooks has no region, so sees no rows.');
  await me.say('Tyler is new, and has no region yet. He sees no rows, not all of them.', verdict);
  await me.close();

  await me.find('tyler.brooks');
  await me.sees('tyler.brooks');
  await me.click('Add attribute');
  await me.fill('Attribute', 'region');
  await me.add('Values', 'US');
  const gains = me.card('Who gains and loses');
  await expect(gains).toContainText('US');
  await me.say('A value that a rule reads is access, so giving him one is planned like any change.', gains);
  await me.save();

  await me.explain('tyler.brooks', ORDERS);
  await expect(seen.first()).toContainText('US');
  await me.say('Now he sees the American rows. No policy had to change.', table);
}
