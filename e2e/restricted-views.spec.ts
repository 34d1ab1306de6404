import { expect, test } from './support/console';

test.use({ bundle: 'cases/views.yaml' });
test.beforeEach(({ me }) => me.signIn());

test('a refused view is explained by the restriction and the views that lead to it', async ({ me, page, server }) => {
  await page.goto(`${server.url}/m/prod/simulator?who=alice&what=bi.boards.mailing`);
  await expect(me.dialog.getByRole('status')).toContainText('Restricted data');
  const sources = me.card('Restrictions on what it reads');
  await expect(sources.getByRole('list', { name: 'What reads what' }).getByRole('link')).toHaveText([
    'bi.boards.mailing',
    'lake.marts.contacts',
    'lake.raw.people.email',
  ]);
  await expect(sources).toContainText('Would be shown');
  await expect(sources.getByRole('group', { name: 'Path through hash_pii' })).toBeVisible();

  await page.goto(`${server.url}/m/prod/simulator?who=alice&what=lake.marts.headcount`);
  await expect(me.dialog.getByRole('status')).toContainText('Allowed');
  await expect(sources).toContainText('Cleared by a review');
});

test('a preview and a plan say that new columns become readable', async ({ me, page }) => {
  await me.find('lake.raw.orders');
  await me.click('Edit');
  for (const name of ['note', 'ssn']) {
    await me.click('Add column', me.dialog);
    await me.dialog.getByLabel('Column name').last().fill(name);
  }
  const columns = me.card('New columns that become readable').getByRole('listitem');
  const expected = [/orders\.ssn.*Looks like: National id/, /orders\.note/];
  await expect(columns).toHaveText(expected);
  await expect(me.card('Who gains and loses')).toContainText('2 new columns become readable');

  await me.click('Add to draft', me.dialog);
  await page.getByLabel('Name of the draft').fill('More columns');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(me.dialog).toBeHidden();
  await me.click('Review the plan');
  await expect(page.getByRole('heading', { name: '2 new columns become readable for 1 person' })).toBeVisible();
  await expect(columns).toHaveText(expected);
});
