import { Operator } from '../support/operator';
import { expect, test } from './support';
import { FINANCE_TABLES, WORLD } from './support/world';

test('the reference needs a sign-in, is linked from the console, and loads nothing from another host', async ({
  load,
  page,
  server,
}) => {
  await load();
  await page.goto(`${server.url}/reference`);
  await expect(page).toHaveURL(/\/signin/);
  await new Operator(page, server).signInByForm();

  const origins = new Set();
  page.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  const [reference] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('link', { name: 'API reference' }).click(),
  ]);
  await reference.getByLabel('Find a route').fill('put bind tag');
  await reference.keyboard.press('Enter');
  await reference.getByText('Bind a policy to a tag', { exact: true }).click();
  await reference.getByRole('link', { name: 'Selector' }).first().click();
  await expect(reference.getByRole('region', { name: 'Selector' })).toContainText('"TAG_VALUE"');
  expect([...origins]).toEqual([server.url]);
});

test("an edit in the console keeps what Gravitino's clients stored", async ({ load, page, server }) => {
  const api = await load(WORLD);
  const properties = { format: 'parquet' };
  const columns = [{ name: 'a', type: { type: 'list', elementType: 'long' }, nullable: false }];
  const me = new Operator(page, server);
  await me.signIn();
  for (const [path, key, fields, screen] of [
    [FINANCE_TABLES, 'table', { properties, columns }, 'catalog?object=lakehouse.finance.x'],
    ['/tags', 'tag', { properties }, 'tags?name=x'],
    ['/users', 'user', { externalId: 'x-1' }, 'people?kind=user&name=x'],
  ]) {
    await api.post(path, { name: 'x', ...fields });
    await page.goto(`${server.url}/m/${api.metalake}/${screen}`);
    await me.click('Edit');
    await me.dialog.getByLabel('Comment', { exact: true }).first().fill('Edited');
    await me.save();
    expect((await api.get(`${path}/x`))[key]).toMatchObject({ comment: 'Edited', ...fields });
  }
});
