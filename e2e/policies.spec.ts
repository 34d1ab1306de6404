import { expect, test } from './support/console';

const ORDERS = 'shop.sales.orders';

test.describe('with tables and people, but no role or policy', () => {
  test.use({
    bundle: {
      users: [{ name: 'ann' }],
      tags: [{ name: 'open' }, { name: 'pii' }],
      objects: [
        {
          type: 'TABLE',
          fullName: ORDERS,
          tags: ['open'],
          columns: [{ name: 'id' }, { name: 'email', tags: ['pii'] }],
        },
        { type: 'TABLE', fullName: 'shop.stock.items' },
      ],
    },
  });
  test.beforeEach(({ me }) => me.signIn());

  test('a first policy lets its people in, and tagging a table elsewhere offers to', async ({ me, page }) => {
    const offer = me.card('Permission to enter');
    const gains = me.card('Who gains and loses');
    await me.newPolicy('read_open');
    await me.pick('Applies to', 'ann');
    await me.pick('Tag', 'open');
    await expect(offer).toContainText('1 person lacks permission to enter shop.sales');
    await expect(gains).toContainText('1 person gains access to 1 object');
    await me.check('Let them in');
    await expect(gains).toContainText('Nobody’s access changes');
    await me.check('Let them in');
    await me.savePolicy();
    await expect(page.getByText('Created policy read_open, and gave permission to enter shop.sales')).toBeVisible();

    await me.find('shop.stock.items');
    await me.sees('items');
    await me.chooseTag('Add tag', 'open');
    await expect(offer.getByRole('checkbox')).not.toBeChecked();
    await me.check('Let them in');
    await me.save();
    await expect(await me.explain('ann', 'shop.stock.items')).toContainText('Allowed');
  });

  test('saving before the offer to let people in has appeared shows it first', async ({ me, page }) => {
    await me.newPolicy('read_open');
    await me.pick('Applies to', 'ann');
    // The form's own question fails, so its card never appears. The one that Save asks is answered.
    const isOffer = (request) => (request.url() + request.postData()).includes('entryOffer');
    await page.route('**/api/console/**', (route) => (isOffer(route.request()) ? route.abort() : route.continue()));
    await Promise.all([page.waitForEvent('requestfailed', isOffer), me.pick('Tag', 'open')]);
    await page.unroute('**/api/console/**');
    await me.click('Create policy');
    await expect(me.dialog).toContainText('1 person lacks permission to enter shop.sales');
    await me.check('Let them in');
    await me.save('Continue');
    await expect(page.getByText('Created policy read_open', { exact: true })).toBeVisible();

    await page.setViewportSize({ width: 1024, height: 768 });
    await me.click('For', page.getByRole('table'));
    await expect(page).toHaveURL(/sort=subject$/);
    await expect(await me.explain('ann', ORDERS)).toContainText('Cannot enter');
  });

  test('a new policy needs people, and takes the group and the tag that are created in its form', async ({ me }) => {
    await me.newPolicy('hash_secrets', 'Mask');
    await me.click('Create a tag');
    await me.dialog.getByLabel('Name', { exact: true }).fill('hush');
    await me.save('Create tag');
    await me.click('Create policy');
    await expect(me.page.getByText('Choose who it applies to, or tick Everyone.')).toBeVisible();
    await me.click('Create a group');
    await me.dialog.getByLabel('Name', { exact: true }).fill('interns');
    await me.save('Create group');
    await expect(me.card('In words')).toContainText('for group interns, columns tagged hush are hashed.');
    await me.savePolicy();
  });

  test('a deny on a column’s tag reads as hiding it, in the form, the list and the picture', async ({ me, page }) => {
    await me.newPolicy('no_pii', 'Deny');
    await me.check('Everyone');
    await me.pick('Tag', 'pii');
    await expect(me.card('In words')).toContainText('for everyone, columns tagged pii are hidden.');
    await expect(me.card('Objects that match')).toContainText('1 column hidden');
    await me.savePolicy();

    await me.click('Objects');
    await expect(page).toHaveURL(/policies\?sort=objects&desc=true$/);
    await expect(page.getByRole('row', { name: 'no_pii' })).toContainText(/are hidden.*1 column hidden2.*admin/);
    await me.click('no_pii');
    await expect(me.card('Reach')).toContainText('Hidden from 2 people');
    await expect(me.card('Reach').getByRole('link')).toHaveText(['pii', `${ORDERS}.email`]);
    await me.click('2 people');
    await expect(me.dialog.getByRole('listitem')).toHaveText(['admin', 'ann']);
  });
});
