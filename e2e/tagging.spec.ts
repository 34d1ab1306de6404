import { administer, expect, test } from './support/console';

const table = (fullName, more = {}) => ({ type: 'TABLE', fullName, ...more });
const COLUMNS = [{ name: 'contact', tags: ['pii=email'] }, { name: 'handy', tags: ['pii=phone'] }, { name: 'id' }];
const BUNDLE = {
  users: [{ name: 'bob', roles: ['staff'] }, { name: 'bobby' }],
  roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [
    { name: 'certified', allowedValues: [] },
    { name: 'pii', allowedValues: ['email', 'phone', 'name'] },
  ],
  objects: [
    { type: 'SCHEMA', fullName: 'lake.hr', tags: ['certified'] },
    table('lake.hr.pay'),
    table('lake.hr.staff', { columns: COLUMNS }),
  ],
  policies: [
    {
      name: 'read_certified',
      policyType: 'system_access_control',
      content: { action: 'SELECT_TABLE', role: 'staff' },
      bindings: [{ tag: 'certified' }],
    },
  ],
};

test.use({ bundle: BUNDLE });
test.beforeEach(({ me }) => me.signIn());

const open = async (me, path) => {
  await me.page.goto(`${me.server.url}/m/prod/${path}`);
  await me.awake();
};
const tick = (me, name) => me.dialog.getByRole('checkbox', { name });

test('a tag that is only inherited is removed where it was put, and the message says so', async ({ me, page }) => {
  await open(me, 'catalog?object=lake.hr');
  await me.check('Select all on this page');
  await me.chooseTag('Tag the selection', 'certified');
  await me.click('Remove a tag');
  await me.click('Save');
  await expect(me.dialog.getByRole('alert')).toContainText('This would change nothing');
  await me.check('Remove it from lake.hr');
  await expect(me.card('Who gains and loses')).toContainText('1 person loses access to 2 objects');
  await me.save();
  await expect(page.getByText('Removed certified from lake.hr', { exact: true })).toBeVisible();
});

test('a save that changes nothing says so', async ({ me, page }) => {
  await open(me, 'tags?name=pii');
  await me.click('Edit');
  await me.save();
  await expect(page.locator('[data-sonner-toast]')).toHaveText(/^Nothing changed/);
});

test('adding a value keeps those that are there, on one column and on several', async ({ me, page }) => {
  const row = (name) => me.card('Columns').getByRole('row', { name });
  await open(me, 'catalog?object=lake.hr.staff');
  await me.chooseTag('Tag lake.hr.staff.contact', 'pii');
  await expect(tick(me, 'email')).toBeChecked();
  await me.check('phone');
  await me.save();
  await expect(row('contact')).toContainText('pii=email, phone');

  await me.check('Select all on this page');
  await me.chooseTag('Tag the selection', 'pii');
  await expect(tick(me, 'email')).toBeChecked({ indeterminate: true });
  await me.check('name');
  await me.save();
  await expect(row('pii')).toContainText(['pii=email, phone, name', 'pii=phone, name', 'pii=name']);
  await expect(
    page.getByText('Tagged lake.hr.staff.id pii=name. Changed the values of pii on 2 columns'),
  ).toBeVisible();
});

test('Enter never takes a near miss, nor the answer to an earlier search', async ({ me, page }) => {
  const search = page.getByPlaceholder('Search by name');
  const enter = async (text, shown) => {
    await search.fill(text);
    if (shown) await page.getByText(shown).waitFor();
    await search.press('Enter');
    await me.settled();
  };
  await open(me, 'people?kind=role&name=staff');
  await me.click('Give it to');
  const picker = await me.field('Users and groups');
  await picker.click();
  await enter('rob', 'Did you mean');
  await expect(search, 'a near miss').toBeVisible();
  await enter('bo');
  await expect(search, 'an answer that was not seen').toBeVisible();
  await enter('bob');
  await page.getByRole('button', { name: 'Remove bob', exact: true }).waitFor();
  await picker.click();
  await enter('bob', 'bob is chosen already');
  await expect(search, 'the next name, in place of one that is chosen').toBeVisible();
  await search.press('ArrowDown');
  await search.press('Enter');
  await page.getByRole('button', { name: 'Remove bobby' }).waitFor();

  page.once('dialog', (question) => question.accept());
  await open(me, 'tags/suggestions');
  await me.openPalette();
  await page.keyboard.type('lake.hr2');
  await page.getByText('Did you mean').waitFor();
  await page.keyboard.press('Enter');
  await expect(me.dialog).toContainText('Did you mean');
});

test('every way out of a dialog asks before it discards typing', async ({ me, page }) => {
  await open(me, 'tags?name=pii');
  await me.click('Edit');
  await me.fill('Comment', 'Still here');
  // Playwright answers each question with no.
  for (const leave of [() => me.click('Close'), () => me.click('Cancel'), () => page.mouse.click(1, 1)]) {
    await leave();
    await expect(await me.field('Comment')).toHaveValue('Still here');
  }
  page.once('dialog', (question) => question.accept());
  await me.close();

  // This value has not been added to the form yet.
  await me.click('Edit');
  await me.dialog.waitFor();
  await me.fill('Allowed values', 'half typed');
  await page.keyboard.press('Escape');
  await expect(await me.field('Allowed values')).toHaveValue('half typed');
});

test('the catalog is filtered by a tag, and all its uses are changed together', async ({ me, page, server }) => {
  const columns = Array.from({ length: 20 }, (_, at) => ({ name: `mail${at}`, tags: ['pii=email'] }));
  const objects = [...BUNDLE.objects, table('lake.web.forms', { columns })];
  await administer(server, 'PUT', '/prod/bundle', { version: 1, metalake: 'prod', ...BUNDLE, objects });
  await open(me, 'tags?name=pii');
  await me.select('Filter by value', 'email');
  await me.click('Select all 21 that match');
  await me.click('Change values');
  await me.check('email');
  await me.check('name');
  await me.save();
  await expect(page.getByText('Changed pii to name on 21 columns')).toBeVisible();

  await me.go('Catalog');
  await me.pick('Filter by tag', 'pii');
  await me.select('Filter by value', 'phone');
  await expect(page).toHaveURL(/tag=pii&value=phone/);
  await expect(me.card('Search results').getByRole('row')).toContainText(['Name', 'lake.hr.staff.handy']);
});

test.describe('from an empty metalake', () => {
  test.use({ bundle: {} });

  test('a column gets a tag that is created in the same write', async ({ me, page }) => {
    await open(me, 'catalog');
    await me.click('Add a table by hand');
    await me.fill('Full name', 'lake.hr.staff');
    await me.click('Add column');
    await me.fill('Column name', 'mail');
    await me.save('Create table');
    await me.sees('staff');
    await me.chooseTag('Tag lake.hr.staff.mail', 'pii=email');
    await me.save();
    await expect(page.getByText('Created tag pii. Tagged lake.hr.staff.mail pii=email')).toBeVisible();
  });
});
