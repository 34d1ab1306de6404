import { expect, test } from './support/console';

test.use({ bundle: 'test/reporting-views.yaml' });

const CARRY = 'Carry the tags over to these 3 views, computed columns too';

test('views over masked data are listed with their sources, and take over the tags at once', async ({ me, page }) => {
  const row = (name) => page.getByRole('listitem', { name, exact: true });
  await me.signIn();
  await me.go('Conflicts');
  await page
    .getByRole('navigation', { name: 'Findings' })
    .getByRole('link', { name: /mask_pii/ })
    .click();
  await expect(page.getByRole('heading', { name: 'Refuses 4 views' })).toBeVisible();
  await expect(row('shop.reports.newsletter')).toContainText('reads shop.crm.customers.email through contacts');

  const carry = await me.fix(CARRY);
  await expect(carry).toContainText('You vouch for this');
  await expect(carry.getByRole('region', { name: '1 view stays refused' })).toContainText('shop.reports.reachable');
  const last = page.getByRole('listitem', { name: /^(Carry|Mark) / }).last();
  await expect(last).toContainText('Mark these 3 views as reviewed');
  await expect(last).toContainText('Widens access');

  await me.confirmFix(CARRY);
  await expect(
    page.getByRole('navigation', { name: 'Findings' }).getByRole('link', { name: /mask_pii/ }),
  ).toContainText('2 people refused on 1 view');
});
