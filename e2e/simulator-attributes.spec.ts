import { Inspector, NARROW } from './screens/inspector';
import { expect, test } from './support/console';

const ORDERS = 'lakehouse.sales.orders';
const everyone = { everyone: true };
const policy = (name, policyType, tag, content) => ({ name, policyType, bindings: [{ tag }], content });
const filter = (name, content) => policy(name, 'system_row_filter', 'domain', { subjects: everyone, ...content });

test.use({
  viewport: NARROW,
  bundle: {
    users: [
      { name: 'mia', roles: ['staff'], attributes: { region: ['emea'] } },
      { name: 'noor', roles: ['staff'] },
      { name: 'hal', roles: ['staff'], attributes: { department: ['hr'], region: ['apac', 'latam'] } },
    ],
    groups: [
      { name: 'managers', users: ['mia'], attributes: { region: ['americas'] } },
      { name: 'sales', users: ['noor'], groups: ['managers'], attributes: { department: ['sales'] } },
    ],
    roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
    tags: [{ name: 'domain' }, { name: 'region' }, { name: 'pii' }],
    objects: [
      { type: 'SCHEMA', fullName: 'lakehouse.sales', tags: ['domain=sales'] },
      {
        type: 'TABLE',
        fullName: ORDERS,
        columns: [
          { name: 'id', dataType: 'bigint' },
          { name: 'territory', dataType: 'varchar', tags: ['region'] },
          { name: 'email', dataType: 'varchar', tags: ['pii'] },
          { name: 'total', dataType: 'decimal(10,2)' },
          { name: 'consent', dataType: 'boolean' },
          { name: 'ordered_on', dataType: 'date' },
        ],
      },
    ],
    policies: [
      policy('own_domain', 'access_control', 'domain', {
        action: 'SELECT_TABLE',
        subjects: { matching: [{ roles: ['staff'], attributes: [{ name: 'department', tag: 'domain' }] }] },
      }),
      filter('own_regions', { filter: "has_attribute('region', column_tagged('region'))", dimension: 'region' }),
      filter('global_deals', {
        filter: "territory = 'global'",
        dimension: 'region',
        subjects: { groups: ['managers'] },
      }),
      filter('privacy', { filter: 'consent' }),
      policy('mask_pii', 'system_column_mask', 'pii', { subjects: everyone, mask: 'LAST_4' }),
    ],
  },
});

test('the grid rolls up by an attribute, down to where each value comes from and to made-up rows', async ({
  me,
  page,
}) => {
  await me.signIn();
  const inspector = new Inspector(me);
  await me.go('Simulator');
  await me.click('Attribute');
  await page.getByRole('combobox', { name: 'Attribute' }).selectOption('region');
  await page.getByRole('button', { name: /^americas on lakehouse: 1 of 1 person/ }).click();
  await page.getByRole('button', { name: /^americas on lakehouse.sales: / }).click();
  await inspector.inspect('grid by attribute');
  await page.getByRole('button', { name: `americas on ${ORDERS}` }).click();
  await page.getByRole('button', { name: `mia on ${ORDERS}: Masked` }).click();

  const path = (policy) => me.dialog.getByRole('group', { name: `Path through ${policy}` });
  await expect(path('own_domain')).toContainText('and has departmentsales from group sales, through managers');
  await expect(path('own_domain')).toContainText(
    'which matches tagdomain=salesinherited from the schemalakehouse.sales',
  );
  await expect(path('own_regions')).toContainText('mia has region americas from group managers');
  await expect(path('own_regions')).toContainText('The column tagged region is territory.');
  await expect(path('own_regions')).toContainText('It adds up with global_deals');
  const rows = me.dialog.getByRole('table', { name: 'Made-up rows' }).getByRole('row');
  for (const region of ['emea', 'americas', 'global'])
    await expect(rows.filter({ hasText: new RegExp(`^Seen${region}true\\*{4}\\.`) })).toHaveCount(1);
  await expect(rows.filter({ hasText: /^Removed by privacy(emea|americas|global)/ }).first()).toContainText('false');
  await inspector.inspect('explanation with attributes');
  await me.close();

  await me.click('Attribute');
  await page.getByRole('button', { name: `No region on ${ORDERS}` }).click();
  await page.getByRole('button', { name: `noor on ${ORDERS}: No rows` }).click();
  await expect(me.dialog.getByRole('status')).toContainText('noor has no region, so sees no rows.');
  await expect(rows.filter({ hasText: 'Removed by' })).toHaveCount(6);
});
