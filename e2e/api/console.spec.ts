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

  await page.getByRole('link', { name: 'Help' }).click();
  const origins = new Set();
  const errors = [];
  page.context().on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  const [reference] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('link', { name: 'API reference' }).click(),
  ]);
  await reference.getByRole('textbox', { name: 'Filter' }).fill('bind a policy');
  await reference.keyboard.press('Enter');
  await expect(reference.locator('#link-list-catalogs')).toBeHidden();
  await reference.locator('#link-bind-a-policy-to-a-tag').click();
  await expect(reference.getByText('/api/metalakes/{metalake}/tags/{tag}/policies/{policy}').first()).toBeVisible();
  await expect(reference.getByText('TAG_VALUE').filter({ visible: true }).first()).toBeVisible();
  expect(errors).toEqual([]);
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
