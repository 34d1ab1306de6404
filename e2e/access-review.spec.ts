import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import readWorkbook from 'read-excel-file/node';
import { expect, test } from './support/console';

test.use({ bundle: 'test/two-catalogs.yaml' });

test('an auditor narrows the review, downloads it, and goes back to a past revision', async ({ me, page }) => {
  const download = async (label) => {
    const [file] = await Promise.all([page.waitForEvent('download'), me.click(label)]);
    return { name: file.suggestedFilename(), path: await file.path() };
  };
  await me.signIn();
  await me.find('sales.eu.orders');
  await me.click('Remove certified');
  await me.save('Remove tag');

  await me.go('Access review');
  await me.pick('Tag', 'pii');
  await me.pick('Group', 'finance');
  const summary = page.getByRole('status').filter({ hasText: 'can read' });
  await expect(summary).toContainText('1 person can read 1 object');
  await expect(summary).toContainText('Revision 2, as of now');
  await expect(page.getByRole('row', { name: 'hr.pay.salaries' })).toContainText('Tagged, in clear: email');
  const csv = await download('Download CSV');
  expect(csv.name).toMatch(/^prod-access-review-r2-.*\.csv$/);
  expect(parse(readFileSync(csv.path), { columns: true })).toMatchObject([
    { user: 'cara', object: 'hr.pay.salaries', reason: "Allowed by role payroll's grant on hr.pay." },
  ]);

  await me.fill('Revision', '1');
  await expect(summary).toContainText('1 person can read 2 objects');
  await page.reload();
  const orders = page.getByRole('row', { name: 'sales.eu.orders' });
  await expect(orders).toContainText('group finance → role analyst');
  await expect(orders).toContainText("Only rows where region = 'EU'");
  const [access, about] = await readWorkbook((await download('Download XLSX')).path);
  expect(access.data.map((cells) => cells[1])).toEqual(['object', 'hr.pay.salaries', 'sales.eu.orders']);
  expect(Object.fromEntries(about.data)).toMatchObject({
    Revision: '1',
    Tag: 'pii',
    Group: 'finance',
    'Made by': 'admin',
  });

  await me.click('Explain cara on sales.eu.orders');
  await expect(me.dialog.getByRole('status')).toContainText('Allowed by policy read_certified.');
  await me.close();
  await me.go('Security log');
  await expect(page.getByRole('main')).toContainText('The access review of revision 1, as XLSX');
});
