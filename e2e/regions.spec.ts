import { findPostgres } from '../scripts/postgres.js';
import { administer, expect, test } from './support/console';
import { startShop } from './support/shop';

test.skip(!findPostgres(), 'PostgreSQL is not installed');

test.use({
  bundle: {
    users: [
      { name: 'ann', roles: ['staff'], attributes: { region: ['north', 'south'] } },
      { name: 'bob', roles: ['staff'] },
    ],
    roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }] }],
    tags: [{ name: 'regional' }],
    objects: [
      {
        type: 'TABLE',
        fullName: 'shop.sales.orders',
        tags: ['regional'],
        columns: ['region', 'market'].map((name) => ({ name, dataType: 'text' })),
      },
    ],
  },
});

test("a manager reads her two regions' EU rows, someone with no region reads none, and a move is planned and enforced", async ({
  me,
  page,
  server,
}) => {
  const shop = await startShop();
  await shop.sql(`CREATE ROLE bob LOGIN; CREATE TABLE sales.orders AS
    SELECT * FROM unnest('{north,south,west}'::text[]) region, unnest('{EU,US}'::text[]) market`);
  const rowsOf = async (login: string) =>
    (await shop.sql(`SET ROLE ${login}; SELECT * FROM sales.orders ORDER BY region`)).map(Object.values).map(String);
  const rollOut = async () => {
    await me.go('Rollout');
    await me.click('db');
    await me.click('Roll out');
    await me.save('Roll out');
    await expect(page.getByRole('main')).toContainText('Up to date');
  };
  await administer(server, 'PUT', '/prod/targets/db', { kind: 'postgresql', catalog: 'shop', url: shop.url });
  await me.signIn();

  await me.newPolicy('own_regions');
  await me.select('Template', 'Own regions: people see their regions’ rows');
  await me.pick('Tag', 'regional');
  await me.savePolicy();
  await me.newPolicy('eu_only');
  await me.select('Template', 'EU only: keep the EU’s rows');
  await me.pick('Tag', 'regional');
  await me.fill('Column', 'market');
  await me.savePolicy();
  await rollOut();
  expect([await rowsOf('ann'), await rowsOf('bob')]).toEqual([['north,EU', 'south,EU'], []]);

  await me.find('ann');
  await me.click('Edit region');
  await me.click('Remove south');
  await me.add('Values', 'west');
  await me.click('Add to draft');
  await page.getByLabel('Name of the draft').fill('Ann moves west');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(me.dialog).toBeHidden();
  await me.click('Review the plan');
  await expect(me.card('People whose attributes change what they read')).toContainText(/ann.*region.*west.*orders/);
  await expect(page.getByRole('main')).toContainText('Touches the target db');
  await me.click('Apply…');
  await me.save('Apply');
  await rollOut();
  expect(await rowsOf('ann')).toEqual(['north,EU', 'west,EU']);
  shop.remove();
});
