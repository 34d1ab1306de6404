import { Inspector, NARROW } from './screens/inspector';
import { administer, expect, test } from './support/console';

const FILTER = 'Keep the rows where';

test.use({
  viewport: NARROW,
  bundle: {
    users: [
      { name: 'ann', roles: ['staff'], attributes: { region: ['EU', 'US'], department: ['sales'] } },
      { name: 'bob', roles: ['staff'], attributes: { department: ['hr'] } },
    ],
    roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
    tags: [{ name: 'domain' }, { name: 'regional' }],
    objects: [
      {
        type: 'TABLE',
        fullName: 'shop.sales.orders',
        tags: ['regional', 'domain=sales'],
        columns: [
          { name: 'region', dataType: 'text' },
          { name: 'placed_on', dataType: 'date' },
          { name: 'total', dataType: 'integer' },
        ],
      },
    ],
    policies: [
      {
        name: 'small_orders',
        policyType: 'system_row_filter',
        content: { filter: 'total <= 100', dimension: 'size', subjects: { users: ['bob'] } },
        bindings: [{ tag: 'regional' }],
      },
    ],
  },
});
test.beforeEach(({ me }) => me.signIn());

test('a rule for each department is built from choices, and its reach is drawn', async ({ me, page }) => {
  const inspector = new Inspector(me);
  await me.newPolicy('own_domain');
  await me.select('Template', 'Own domain: people read their department’s tables');
  await expect(me.card('Who gains and loses')).toContainText('1 person gains access to 1 object');

  await me.click('Role');
  await me.click('Create policy');
  await expect(await me.field('With one of the roles')).toHaveAccessibleDescription('Choose a role.');
  await me.pick('With one of the roles', 'staff');
  await me.click('By attribute', page.getByRole('group', { name: 'Except' }));
  await me.fill('Attribute', 'departmnet');
  await me.add('Values', 'hr');
  await expect(page.getByRole('main')).toContainText('Nobody has the attribute departmnet');
  await inspector.inspect('matching subjects', { expected: /status of 400/ });
  await me.click('Use department');
  await me.savePolicy();

  await me.find('own_domain');
  await expect(me.card('In words')).toContainText(
    'people with role staff whose department is the object’s domain, except people whose department is hr, may read',
  );
  await expect(me.card('Reach')).toContainText('1 person · each where it matches');
  // The form's last preview can arrive after the policy is saved, and is then refused.
  await inspector.inspect('the reach of matching subjects', { expected: /status of 400/ });
});

test('a filter goes from conditions to SQL and back, and its SQL is completed by keyboard', async ({
  me,
  page,
  server,
}) => {
  const inspector = new Inspector(me);
  const sentence = me.card('In words');
  await me.newPolicy('own_regions');
  await me.select('Template', 'Own regions: people see their regions’ rows');
  await me.pick('Tag', 'regional');
  await me.click('Add condition');
  await me.fill('Column', 'placed');
  await me.select('Row test', 'recent');
  await me.fill('Days', '30');
  await expect(sentence).toContainText(
    'region is one of the person’s values of region and placed is within the last 30 days',
  );
  await expect(page.getByRole('main')).toContainText('there is no column "placed"');
  await me.click('Use the dimension size');
  await expect(await me.field('Dimension')).toHaveAccessibleDescription(/adds up with small_orders/);
  await inspector.inspect('filter conditions');
  await me.fill('Dimension', 'region');
  await me.fill('Column', 'placed_on');

  await me.click('SQL');
  const sql = await me.field(FILTER);
  const built = "has_attribute('region', region) AND placed_on >= current_date - INTERVAL '30' DAY";
  await expect(sql).toHaveValue(built);
  await sql.fill(`${built} AND`);
  for (const [typed, offered] of [
    [' has_', 'has_attribute'],
    ['d', 'department'],
    [', tot', 'total'],
  ]) {
    await page.keyboard.type(typed);
    await expect(page.getByRole('listbox').getByRole('option', { selected: true })).toHaveText(
      new RegExp(`^${offered}`),
    );
    if (offered === 'total') await inspector.inspect('completions', { expected: /status of 400/ });
    await page.keyboard.press('Enter');
  }
  await page.keyboard.type(')');
  await expect(sql).toHaveValue(`${built} AND has_attribute('department', total)`);

  await sql.fill('region = NULL');
  await expect(page.getByRole('main')).toContainText('A comparison with NULL is never true');
  await expect(page.getByRole('listbox')).toBeHidden();
  await me.click('Write this instead');
  await expect(sql).toHaveValue('region IS NULL');

  await sql.fill("lower(region) = 'eu'");
  await me.click('Conditions');
  await expect(page.getByRole('main')).toContainText('Conditions cannot say this filter');
  const typed = "placed_on >= current_date - interval '7 days'  or region in ('EU','US')";
  await sql.fill(typed);
  await me.click('Conditions');
  await expect(sentence).toContainText('placed_on is within the last 7 days or region is EU or US');
  await me.savePolicy();
  expect(JSON.stringify(await administer(server, 'GET', '/prod/policies/own_regions'))).toContain(typed);
});
