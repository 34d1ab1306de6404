import { expect, test } from './support/console';

const ORDERS = 'lakehouse.finance.orders';

test.describe('on a small company', () => {
  test.use({ bundle: 'cases/certified-finance.yaml' });
  test.beforeEach(({ me }) => me.signIn());

  test('a refused form keeps what was typed, and puts each fault at its field', async ({ me, page }) => {
    await me.newPolicy('analyst_read_certified_finance', 'Row filter');
    await me.click('SQL');
    await me.fill('Keep the rows where', 'id IN (SELECT 1)');
    await me.fill('Comment', 'Still here');
    await me.check('Everyone');
    await me.pick('Tag', 'certified');
    await me.fill('Valid from (UTC)', '2027-02-01');
    await (await me.field('Valid until (UTC)')).pressSequentially('03');
    await me.click('Create policy');

    await expect(await me.field('Name')).toHaveAccessibleDescription(/already a policy/);
    await expect(await me.field('Keep the rows where')).toHaveAccessibleDescription(/subquery/);
    await expect(await me.field('Valid until (UTC)')).toHaveAccessibleDescription(/unfinished date/);
    await expect(await me.field('Comment')).toHaveValue('Still here');
    await expect(await me.field('Keep the rows where')).toHaveValue('id IN (SELECT 1)');

    // Nor does a stray click on a link lose it: Playwright answers the question with no.
    await me.click('certified', me.card('In words'));

    await me.fill('Name', 'some_rows');
    await me.fill('Keep the rows where', 'id > 1');
    await me.fill('Valid until (UTC)', '2027-03-01');
    await me.savePolicy();
    await expect(page.getByRole('main')).toContainText(
      'show only the rows where id > 1, from 1 Feb 2027, until 1 Mar 2027.',
    );
  });

  test('two people editing one policy do not overwrite each other in silence', async ({ me, page, another }) => {
    const other = await another();
    await other.signIn();
    for (const editor of [me, other]) await editor.find('analyst_read_certified_finance');
    await me.fill('Comment', 'Mine');
    await other.check('Write');
    await other.savePolicy('Save');

    await expect(page.getByText('Someone else has changed this policy')).toBeVisible();
    await me.click('Save');
    await expect(me.card('In words').getByRole('alert')).toContainText('Someone else changed');
    await expect(await me.field('Comment')).toHaveValue('Mine');
    await expect(other.page.getByRole('main')).toContainText('may read and write tables');

    await me.click('Keep mine, to replace theirs');
    await me.savePolicy('Save');
    await expect(other.page.getByRole('main')).toContainText('may read tables');
  });

  test('the selector builder nests all-of and any-of, and the matches follow as it is typed', async ({ me, page }) => {
    await me.newTag('tier', 'gold', 'silver');
    await me.click('Tag objects');
    await me.pick('Objects', ORDERS);
    await me.pick('Objects', 'lakehouse.hr.staff');
    await me.check('gold');
    await me.save();

    await me.newPolicy('nested');
    await me.pick('Applies to', 'bob');
    await me.pick('Tag', 'certified');
    await expect(me.card('Objects that match')).toContainText('4 objects');
    await me.select('Which of them', 'EXPRESSION');

    await me.click('Group');
    const inner = page.getByRole('group', { name: 'Conditions' }).last();
    for (const value of ['silver', 'gold']) {
      await me.pick('Condition on tag', 'tier', inner);
      await me.select('Test', 'CONTAINS', inner);
      await expect(await me.field('Value', inner)).toContainText(value);
      await me.select('Value', value, inner);
      if (value === 'silver') await me.click('Condition', inner);
    }
    await expect(me.card('In words')).toContainText(
      'tables and views that have certified and (have tier=silver or have tier=gold).',
    );
    await expect(me.card('Objects that match').getByRole('listitem')).toHaveText([ORDERS, 'lakehouse.hr.staff']);
    await expect(me.card('Who gains and loses')).toContainText('1 person gains access to 2 objects');
    await me.savePolicy();

    await me.click('nested');
    await expect(me.card('In words')).toContainText('(have tier=silver or have tier=gold)');
  });

  test('a selection of objects and columns is tagged and untagged in one write', async ({ me, page }) => {
    await me.find('lakehouse.finance');
    await me.check('Select lakehouse.finance.secrets');
    await me.click('drafts', me.card('Contents'));
    await me.check('Select lakehouse.finance.drafts.id');
    await me.chooseTag('Tag the selection', 'certified');
    await expect(me.card('Who gains and loses')).toContainText('2 people gain access to 1 object');
    await me.save();
    await expect(page.getByText('Live · revision 2')).toBeVisible();
    await expect(me.card('Selection')).toBeHidden();

    await me.fill('Search names and tags', 'orders');
    await me.card('Search results').getByLabel('Select all on this page').check();
    await me.chooseTag('Tag the selection', 'certified');
    await me.click('Remove a tag');
    await expect(me.card('Who gains and loses')).toContainText('2 people lose access to 1 object');
    await me.save();
    await me.go('Tags');
    await expect(me.card('Where it is used')).toContainText('secrets');
    await expect(me.card('Where it is used')).not.toContainText('orders');
  });

  test('deleting says first what depends on it, and a tag that a policy uses stays', async ({ me, page }) => {
    await me.go('Tags');
    await me.click('Delete');
    await expect(me.card('What depends on it')).toContainText('analyst_read_certified_finance is bound to this tag');
    await expect(me.dialog.getByRole('button', { name: 'Delete' })).toBeDisabled();
    await me.click('Cancel');

    await me.find('analyst');
    await me.sees('analyst');
    await me.click('Delete');
    await expect(me.card('What depends on it')).toContainText('analyst_read_certified_finance loses it as a subject');
    await expect(me.card('Who gains and loses')).toContainText('2 people lose access to 2 objects');
    await me.save('Delete');
    await me.go('Policies');
    await expect(page.getByRole('main')).toContainText('(nobody chosen yet) may read tables');

    await me.click('analyst_read_certified_finance');
    await me.click('Delete');
    await me.save('Delete');
    await expect(page.getByText('No policies yet')).toBeVisible();
  });

  test('collections, owners, groups and custom policies are made and changed in forms @thorough', async ({
    me,
    page,
  }) => {
    await me.newPerson('group', 'stewards');
    await me.pick('Member users', 'bob');
    await me.save('Create group');
    await me.sees('stewards');
    await me.click('Add members');
    await me.pick('Users and groups', 'cara');
    await me.save();
    await me.click('Remove bob');
    await me.save('Remove');
    await expect(me.card('Members').getByRole('listitem')).toHaveText(['cara']);

    await me.go('Collections');
    await me.click('New collection');
    await me.fill('Name', 'money');
    await me.click('Add owner');
    await me.pick('Owner', 'stewards');
    await me.select('Ownership type', 'Another type…');
    await me.fill('Name of the type', 'KEEPER');
    await me.save('Create collection');
    await me.sees('money');

    await me.find('lakehouse.finance');
    await me.sees('finance');
    await me.click('Edit');
    await expect(me.dialog).toBeVisible();
    await me.pick('In collections', 'money');
    await me.save();

    await me.newPolicy('keepers_describe');
    await me.select('Template', 'Owners describe what they own');
    await me.select('Owners of', 'DOMAIN');
    await me.add('Ownership types', 'KEEPER');
    await expect(me.card('In words')).toContainText('any KEEPER of the domain may describe objects anywhere.');
    await expect(me.card('Who gains and loses')).toContainText(
      'caraGains edit metadata on lakehouse.finance and 5 more',
    );
    await me.savePolicy();

    await me.newPolicy('purge', 'Custom');
    await me.click('Add a field');
    await me.fill('Field name', '__proto__');
    await me.select('Type of value', 'number');
    await me.fill('Field value', 'many');
    await me.pick('Tag', 'certified');
    await me.click('Create policy');
    await expect(page.getByText('"many" is not a number.')).toBeVisible();
    await me.fill('Field value', '14');
    await me.savePolicy();
    await me.click('purge');
    await expect(await me.field('Field name')).toHaveValue('__proto__');
    await expect(await me.field('Field value')).toHaveValue('14');
  });

  test('an open dialog keeps its input through live updates, and Escape asks before it discards it', async ({
    me,
    page,
    another,
  }) => {
    await me.go('Tags');
    await me.click('Edit');
    await me.fill('Comment', 'Half typed');
    const other = await another();
    await other.signIn();
    await other.newTag('aaa');
    await expect(page.getByText('Live · revision 2')).toBeVisible();

    await page.keyboard.press('Escape');
    await expect(await me.field('Comment')).toHaveValue('Half typed');
    page.once('dialog', (question) => question.accept());
    await page.keyboard.press('Escape');
    await expect(page.getByRole('button', { name: 'Edit' })).toBeFocused();
  });

  test('choosing a type of policy starts the list at its first page', async ({ me, page }) => {
    await me.go('Policies');
    await page.goto(`${page.url()}?page=2`);
    await me.settled();
    await me.click('Masks');
    await expect(page).toHaveURL(/policies\?type=system_column_mask$/);
  });

  test('a name that is not found offers the nearest ones', async ({ me, page, server }) => {
    await page.goto(`${server.url}/m/prod/catalog?object=lakehouse.Finance`);
    await expect(page.getByText('Did you mean "lakehouse.finance"?')).toBeVisible();
    await me.click('lakehouse.finance');
    await me.sees('finance');
    await page.goto(`${server.url}/m/Prod`);
    await expect(page.getByText('Did you mean "prod"?')).toBeVisible();
    await page.goto(`${server.url}/m/prod`);
    await me.click('Find ⌘K', page.getByRole('navigation', { name: 'Screens' }));
    await page.keyboard.type('anaylst');
    await expect(me.dialog).toContainText('Did you mean:analyst');
  });
});

test('odd names are ordinary names, in forms, links and URLs @thorough', async ({ me, page }) => {
  await me.signIn();
  await me.startEmpty('a/b 100% Zoë?');
  await me.go('Catalog');
  const table = '`a.b`.<script>.__proto__';
  await me.click('New object');
  await me.fill('Full name', table);
  await me.click('Add column');
  await me.fill('Column name', '__proto__');
  await me.save('Create table');
  await me.sees('__proto__');

  for (const name of ['__proto__', '..', 'a.b', 'Zoë', '<script>alert(1)</script>', 'a&b=c#d+%2C']) {
    await me.newPerson('user', name);
    await me.save('Create user');
    await me.sees(name);
    await page.reload();
    await me.sees(name);
  }

  await me.newTag('constructor', '<b>', 'a=b');
  await me.find(table);
  await me.chooseTag(`Tag ${table}.__proto__`, 'constructor', 'a=b');
  await me.save();
  await me.newPolicy('toString', 'Mask');
  await me.check('Everyone');
  await me.pick('Tag', 'constructor');
  await me.savePolicy();

  await expect(await me.explain('admin', table)).toContainText('Allowed, but masked');
  await page.reload();
  await expect(
    me.card('As admin would see it').getByRole('table', { name: 'Columns' }).getByRole('row').first(),
  ).toContainText('__proto__MaskedShows a code in place of its value');
  await me.close();
  await me.click('Explain a&b=c#d+%2C');
  await expect(me.dialog).toContainText('a&b=c#d+%2C lacks permission to enter the catalog `a.b`');
});

test('metalakes are loaded, switched, renamed and deleted, and a faulty bundle is refused with its lines', async ({
  me,
  page,
}) => {
  await me.signIn();
  await me.startEmpty('first');
  await page.getByLabel('Metalake').selectOption('New metalake…');
  await page.getByRole('radio', { name: 'Load a bundle' }).check();
  const bundle = (role) => ({
    name: 'team.yaml',
    mimeType: 'text/yaml',
    buffer: Buffer.from(
      `version: 1\nmetalake: second\nroles: [{ name: analyst }]\nusers:\n  - { name: ann, roles: [${role}] }\n`,
    ),
  });
  await page.getByLabel('Bundle file').setInputFiles(bundle('Analyst'));
  await me.click('Load the bundle');
  await expect(page.getByText('team.yaml:5: There is no role "Analyst". Did you mean "analyst"?')).toBeVisible();
  await page.getByLabel('Bundle file').setInputFiles(bundle('analyst'));
  await me.click('Load the bundle');
  await expect(page.getByText('What needs you in second.')).toBeVisible();

  await me.go('Settings');
  await me.click('Edit');
  await me.fill('Name', 'first');
  await me.click('Save');
  await expect(await me.field('Name')).toHaveAccessibleDescription(/one of that name already/);
  await me.fill('Name', 'third');
  await me.save();
  await me.sees('third');

  await me.click('Delete metalake');
  await me.fill('Type its name to confirm', 'third');
  await me.click('Delete for good');
  await expect(page.getByText('What needs you in first.')).toBeVisible();
  await expect(page.getByLabel('Metalake').getByRole('option')).toHaveText(['first', 'New metalake…']);
});
