import { expect, test } from './support/console';
import { SHOP } from './support/shop';

const CONTACTS = { type: 'VIEW', fullName: 'shop.sales.contacts', columns: [{ name: 'email' }] };

test.use({ bundle: { ...SHOP, objects: [...SHOP.objects, CONTACTS] } });

test("a view's sources are edited, and follow the renames of a table and its column", async ({ me, page, server }) => {
  const open = (object) => page.goto(`${server.url}/m/prod/catalog?object=${object}`);
  const main = page.getByRole('main');
  await me.signIn();
  await open('shop.sales.contacts');
  await me.click('Edit');
  await me.click('Add source', me.dialog);
  await me.pick('Source', 'shop.sales.leads');
  await me.add('Columns read', 'email');
  await me.click('Add review', me.dialog);
  await me.pick('Policy', 'redact');
  await me.pick('On source', 'shop.sales.leads.email');
  await me.save();

  await open('shop.sales.leads');
  await expect(main).toContainText('Read by views');
  await me.click('Rename');
  await me.fill('Name', 'customers');
  await me.click('Rename', me.dialog);
  await expect(me.dialog.getByRole('alert').first()).toContainText(
    'There is already an object "shop.sales.customers".',
  );
  await me.fill('Name', 'prospects');
  await me.save('Rename');
  await expect(page).toHaveURL(/shop\.sales\.prospects/);
  await me.click('Edit');
  await me.dialog.getByLabel('Column name').nth(1).fill('mail');
  await me.save();

  await open('shop.sales.contacts');
  const source = main.getByRole('row', { name: /prospects/ }).getByRole('cell');
  await expect(source).toHaveText(['shop.sales.prospects', 'mail', 'redact on mail']);
});
