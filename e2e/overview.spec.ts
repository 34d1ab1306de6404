import { expect, SAMPLE, test } from './support/sample';

test('the first steps lead from an empty metalake to a masked column and its explanation @thorough', async ({
  me,
  page,
}) => {
  const step = (name) => me.card('First steps').getByRole('listitem', { name });
  const take = async (name, button, verb) => {
    await me.click(button, step(name));
    await me.save(verb);
  };
  const write = async (name, button) => {
    await me.click(button, step(name));
    await page.getByRole('heading', { name: 'New policy' }).waitFor();
    await me.savePolicy('Create policy', 'Overview');
  };
  await page.goto('/welcome');
  await me.startEmpty();

  await me.click('New table');
  await me.fill('Full name', 'shop.crm.buyers');
  await me.click('Add column');
  await page.keyboard.type('email');
  await me.click('Add column');
  await page.keyboard.type('id');
  // A last row that is left empty is no column.
  await me.click('Add column');
  await me.save('Create table');
  await expect(me.card('First steps').getByRole('link', { name: 'Review 1 suggested tag' })).toBeVisible();
  await me.click('New user');
  await me.fill('Name', 'zoë');
  await me.save('Create user');
  await expect(step('Tag the table')).toContainText('Put a new one, certified, on shop.crm.buyers');
  await take('Tag the table', 'Tag the table', 'Save');
  await write('Give access', 'Write the policy');
  await expect(step('Give access').getByLabel('Done')).toBeVisible();
  await take('Tag a sensitive column', 'Tag the column', 'Save');
  await write('Mask the column', 'Write the mask');

  await expect(me.card('First steps')).toContainText('zoë reads shop.crm.buyers with email masked.');
  await me.click('See why');
  await expect(me.dialog).toContainText('mask_pii');
  await page.goBack();
  await me.click('Hide the first steps');
  await page.reload();
  await expect(me.card('Needs you')).toContainText('Nothing needs you');
  await expect(me.card('First steps')).toBeHidden();
});

test('the Overview’s counts are those of the screens that it leads to', async ({ sample: _loaded, me, page }) => {
  const badge = page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: 'Conflicts' });
  await me
    .card('Needs you')
    .getByRole('button', { name: /^Errors\s*6$/ })
    .click();
  await expect(me.needs('')).toHaveCount(6);
  await expect(badge).toContainText('6');

  // A bar is filled as far as its numbers say.
  const lakehouse = me.card('Tag coverage by catalog').getByRole('listitem').filter({ hasText: 'lakehouse' });
  await expect(lakehouse).toContainText('117 of 117');
  const filled = lakehouse.locator('.bg-accent');
  expect((await filled.boundingBox()).width).toBe((await filled.locator('..').boundingBox()).width);

  await page.goto(`${SAMPLE}?topic=sensitive`);
  await me.click('Review', me.needs('27 columns'));
  await expect(me.dialog).toContainText('of 27');
  await me.click('26 people');
  await expect(page.getByRole('main')).toContainText('1–25 of 26');
});

test('a chart’s point leads to its revision, by pointer and by its table', async ({
  sample: _loaded,
  api,
  me,
  page,
}) => {
  for (const name of ['ann', 'bob']) await api('POST', '/larkspur/users', { name });
  const dots = me.card('Over time').getByRole('figure').first().locator('.recharts-area-dot');
  await expect(dots).toHaveCount(3);
  await dots.nth(1).hover({ force: true });
  await expect(me.card('Over time')).toContainText('Revision 2');
  await dots.nth(1).click({ force: true });
  await page.waitForURL(/changes\?revision=2$/);

  await page.goBack();
  await me.click('As a table');
  await expect(me.dialog.getByRole('row', { name: 'Revision 1' })).toContainText('234 of 234 objects');
  await me.click('Revision 1');
  await page.waitForURL(/changes\?revision=1$/);
});
