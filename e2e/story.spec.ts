import { expect, test } from './support/console';
import { Typist } from './support/keyboard';

const ORDERS = 'lakehouse.finance.orders';

// What the tours of e2e/demos show on the sample company is not repeated here.
test('by keyboard alone, from an empty store: a policy, a tag, a mask, a filter, a deny and a restart @thorough', async ({
  me: { page, server },
}) => {
  const me = new Typist(page, server);
  const gains = me.card('Who gains and loses');
  const sentence = me.card('In words');

  await test.step('sign in and start empty', async () => {
    await me.signInByForm();
    await me.startEmpty();
  });

  await test.step('create a table', async () => {
    await me.go('Catalog');
    await me.click('New object');
    await me.fill('Full name', ORDERS);
    for (const column of ['id', 'region', 'email']) {
      await me.click('Add column');
      await me.fill('Column name', column);
      await me.fill('Data type', 'varchar');
    }
    await me.save('Create table');
    await me.sees('orders');
    await expect(me.card('Columns').getByRole('row')).toHaveCount(4);
  });

  await test.step('create a role with traversal grants, and a user', async () => {
    await me.newPerson('role', 'analyst');
    await me.save('Create role');
    await me.sees('analyst');
    await me.click('Add grant');
    await me.pick('On', 'lakehouse');
    await me.check('Allow Enter');
    await me.save();
    await expect(me.card('Grants')).toContainText('Enter catalogsEnter schemas');

    await me.newPerson('user', 'alice');
    await me.pick('Roles', 'analyst');
    await me.save('Create user');
    await me.sees('alice');
  });

  await test.step('write the policy and bind it', async () => {
    await me.newTag('certified');
    await me.newPolicy('analyst_read_certified_finance');
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'certified');
    await me.pick('Scope', 'lakehouse.finance');
    await expect(sentence).toContainText(
      'role analyst may read tables and views tagged certified in lakehouse.finance.',
    );
    await expect(gains).toContainText('Nobody’s access changes.');
    await me.savePolicy();
  });

  await test.step('tag the table', async () => {
    await me.find(ORDERS);
    await me.sees('orders');
    await me.chooseTag('Add tag', 'certified');
    await expect(gains).toContainText('1 person gains access to 1 object');
    await me.save();
  });

  await test.step('add a mask and a filter', async () => {
    await me.newTag('pii');
    await me.find(ORDERS);
    await me.chooseTag(`Tag ${ORDERS}.email`, 'pii');
    await me.save();

    await me.newPolicy('hash_pii', 'Mask');
    await me.check('Everyone');
    await me.pick('Tag', 'pii');
    await expect(sentence).toContainText('for everyone, columns tagged pii are hashed.');
    await expect(me.card('Objects that match')).toContainText(`${ORDERS}.email`);
    await expect(gains).toContainText('email: in clear → hashed');
    await me.savePolicy();

    await me.newPolicy('eu_rows', 'Row filter');
    await me.click('SQL');
    await me.fill('Keep the rows where', "region = 'EU'");
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'certified');
    await expect(gains).toContainText('rows: all → where region is EU');
    await me.savePolicy();
  });

  await test.step('restrict the schema under a deny, and write the exception', async () => {
    await me.newTag('sensitivity', 'public', 'restricted');
    await me.newPolicy('deny_restricted', 'Deny');
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'sensitivity');
    await me.select('Which of them', 'TAG_VALUE');
    await me.select('Value', 'restricted');
    await expect(sentence).toContainText('role analyst may not read tables or views tagged sensitivity=restricted.');
    await me.savePolicy();

    await me.find('lakehouse.finance');
    await me.sees('finance');
    await me.chooseTag('Add tag', 'sensitivity', 'restricted');
    await expect(me.card('Findings that appear and go')).toContainText('Allow meets denyAppears');
    await me.save();

    await me.go('Conflicts');
    await me.confirmFix('Let analyst_read_certified_finance supersede deny_restricted');
    await expect(page.getByText('Nobody is blocked by a conflict')).toBeVisible();
  });

  await test.step('restart, and find everything there', async () => {
    await server.restart();
    await page.goto(server.url);
    await me.go('Policies');
    await expect(page.getByRole('main').getByRole('row')).toContainText([
      'analyst_read_certified_finance',
      'deny_restricted',
      'eu_rows',
      'hash_pii',
    ]);
  });

  await test.step('drill down the grid, and see the table as that user would', async () => {
    await me.go('Simulator');
    const cell = (name: string) => page.getByRole('button', { name: `${name}: ` });
    await me.reach(cell('admin on lakehouse'));
    await page.keyboard.press('ArrowDown');
    for (const object of ['lakehouse', 'lakehouse.finance', ORDERS]) {
      await expect(cell(`alice on ${object}`)).toBeFocused();
      await page.keyboard.press('Enter');
    }
    await expect(me.dialog.getByRole('status')).toContainText('Allowed, but masked');
    const table = me.card('As alice would see it');
    await expect(table).toContainText('Only rows whereregion is EU');
    await expect(table.getByRole('row')).toContainText([
      'idvarcharIn clear',
      'regionvarcharIn clear',
      'emailvarcharMaskedShows a code in place of its value',
    ]);
    await me.close();
    await expect(cell(`alice on ${ORDERS}`)).toBeFocused();
  });
});
