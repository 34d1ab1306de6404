import { expect, test } from './support/console';

const bindings = [{ tag: 'system_all' }];
const everyone = { subjects: { everyone: true } };

test.use({
  bundle: {
    users: [{ name: 'ann', roles: ['staff'] }],
    groups: [{ name: 'nordics', users: ['ann'], attributes: { region: 'se' } }],
    roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }] }],
    objects: [{ type: 'TABLE', fullName: 'shop.sales.orders', columns: [{ name: 'region' }] }],
    policies: [
      {
        name: 'own_regions',
        policyType: 'system_row_filter',
        content: { ...everyone, filter: "has_attribute('region', region)" },
        bindings,
      },
    ],
  },
});

test('a user gets 300 pasted values and an end date, is found by a value, and sees their own', async ({
  me,
  page,
  server,
  signedIn,
}) => {
  const ann = await signedIn('ann');
  await page.goto(`${server.url}/m/prod/people?kind=user&name=ann`);
  const card = me.card('Attributes');
  await expect(card.getByRole('row', { name: 'region' })).toContainText(/se.*through group nordics.*own_regions/);

  await me.click('Add attribute');
  await me.fill('Attribute', 'region');
  const column = Array.from({ length: 298 }, (_, at) => `r${at}\r\n`).join('');
  await (
    await me.field('Values')
  ).evaluate((input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text', text);
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, column);
  await me.add('Values', 'de, fr');
  await me.click('Split it into 2');
  await expect(me.dialog).toContainText('300 values');
  await expect(me.dialog).toContainText('1 person');
  await me.save();
  await expect(card).toContainText('Show all 300');

  await me.click('Edit region');
  await me.fill('Find a value', 'r29');
  await me.click('Remove these');
  await me.save();
  await expect(card).toContainText('Show all 291');
  await me.settled();
  await me.click('Edit');
  await me.fill('End date (UTC)', '2090-01-31');
  await expect(me.dialog).toContainText('This changes what happens on 31 Jan 2090');
  await me.save();
  await expect(page.getByText('Ends 31 Jan 2090')).toBeVisible();
  await expect(card).toContainText('Show all 291');

  await me.click('se', card);
  await expect(me.card('Who has se').getByRole('listitem')).toHaveText(['nordics', /ann.*through group nordics/]);

  await ann.go('My access');
  await expect(ann.page.getByText('All your access ends on 31 Jan 2090')).toBeVisible();
  await ann.fill('Search values', 'fr');
  await expect(ann.card('My attributes').getByRole('row', { name: 'region' })).toHaveText(/^regionfrown_regions$/);
});
