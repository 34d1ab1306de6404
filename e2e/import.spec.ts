import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { withPostgres } from '../lib/connectors/postgresql/session';
import { LIMITS } from '../lib/model/limits';
import { findPostgres, startPostgres } from '../scripts/postgres.js';
import { STEWARDED } from './api/support/stewarded';
import { expect, test } from './support/console';
import type { Operator } from './support/operator';
import { textOf } from './support/server';

const ORDERS = 'lake.sales.orders';

test.use({ bundle: STEWARDED });

const filesOf = ({ page }) => page.getByLabel('Files to import');
const alertOf = ({ page }) => page.getByRole('main').getByRole('alert');

async function choose(person: Operator, name: string, ...lines: string[]) {
  await person.go('Import');
  await filesOf(person).setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(lines.join('\n')) });
}

async function apply(person: Operator, revision: number) {
  await person.click('Apply…', person.page.getByRole('main'));
  await person.save('Apply');
  await expect(person.page.getByRole('main')).toContainText(`This import was applied as revision ${revision}.`);
}

async function downloaded(person: Operator, link: string) {
  const [download] = await Promise.all([person.page.waitForEvent('download'), person.click(link)]);
  return readFileSync(await download.path(), 'utf8');
}

/** Every tag on an object or column. */
async function tagsOf({ page, server }: Operator) {
  const { objects } = await (await page.request.get(`${server.url}/api/metalakes/prod/bundle`)).json();
  return objects.flatMap(({ fullName, tags = [], columns = [] }) => [
    ...tags.map((tag) => `${fullName} ${tag}`),
    ...columns.flatMap(({ name, tags = [] }) => tags.map((tag) => `${fullName}.${name} ${tag}`)),
  ]);
}

test('a sheet is mapped, planned and applied; again without a tag, that goes and a hand-made one stays', async ({
  me,
  page,
}) => {
  const HEADER = 'Catalog;Schema;Table;Feld;Tag';
  const [PII, CERTIFIED, LEADS] = [
    'lake;sales;orders;EMAIL;pii',
    'lake;sales;orders;;certified',
    'lake;sales;leads;;pii',
  ];
  await me.signIn();

  await test.step('upload it, and map a column', async () => {
    await choose(me, 'tags.csv', 'Our tags', HEADER, PII, CERTIFIED, LEADS);
    const row = me.card('Columns of tags.csv').getByRole('row', { name: 'Feld' });
    await expect(row).toContainText('Not recognised');
    await expect(row).toContainText('EMAIL');
    await me.select('Import Feld as', 'column');
    await expect(row).not.toContainText('Not recognised');
    await me.click('See the plan');
  });

  await test.step('read the plan and the notes, and apply', async () => {
    await expect(me.card('Who, and where').getByRole('row', { name: `ana Gains read ${ORDERS}` })).toBeVisible();
    await expect(me.card('Notes on the source')).toContainText('"Our tags" stands above the header.');
    await expect(page.getByLabel('What was read')).toContainText(/Tags put on objects\s*3 3 new/);
    expect(await downloaded(me, 'All as CSV')).toMatch(/^matched,"tags\.csv, row 3",.*EMAIL/m);
    expect(await tagsOf(me)).toEqual([]);
    await apply(me, 2);
    await expect(page.getByRole('main')).toContainText('Next, tag what is sensitive.');
    expect(await tagsOf(me)).toEqual(['lake.sales.leads pii', `${ORDERS} certified`, `${ORDERS}.email pii`]);
  });

  await test.step('tag it by hand', async () => {
    await me.find(ORDERS);
    await me.chooseTag('Add tag', 'reviewed');
    await me.save();
  });

  await test.step('upload it again, without one tag and one table', async () => {
    await choose(me, 'tags.csv', HEADER, PII);
    await expect(me.card('Sources')).toContainText('sheet:tags.csv');
    await expect(me.card('Columns of tags.csv').getByRole('row', { name: 'Feld' })).toContainText('As last time');
    await me.click('See the plan');
    await me.sees('1 person loses read on 1 table');
    await expect(me.card('Gone from the source')).toContainText('lake.sales.leads');
    await expect(me.card('What is edited')).not.toContainText('deleted');
    await page.reload();
    await me.check('Drop it too');
    await expect(me.card('What is edited')).toContainText('deleted');
    await expect(page.getByLabel('What was read')).toContainText(/Objects\s*3\s*1 removed/);
    await apply(me, 4);
    expect(await tagsOf(me)).toEqual([`${ORDERS} reviewed`, `${ORDERS}.email pii`]);
  });

  await test.step('revert that one revision', async () => {
    await me.click('See it in the history');
    await me.click('Revert…');
    await expect(page.getByRole('heading', { level: 1, name: 'Revert revision 4' })).toBeVisible();
    await me.click('Apply…', page.getByRole('main'));
    await me.save('Apply');
    await expect(page).toHaveURL(/revision=5$/);
    expect(await tagsOf(me)).toEqual([
      'lake.sales.leads pii',
      `${ORDERS} certified`,
      `${ORDERS} reviewed`,
      `${ORDERS}.email pii`,
    ]);
  });

  await test.step('the first file now changes nothing', async () => {
    await choose(me, 'tags.csv', HEADER, PII, CERTIFIED, LEADS);
    await me.click('See the plan');
    await expect(page.getByText('Nothing to change')).toBeVisible();
  });

  await test.step('a file that is cut off or too large is refused, and what was chosen stays', async () => {
    await choose(me, 'manifest.json', '{"metadata": {');
    await me.fill('Source name', 'nightly');
    await me.click('See the plan');
    await expect(alertOf(me)).toContainText(/Nothing was imported.*manifest\.json/s);
    await expect(page.getByRole('list', { name: 'Chosen files' })).toContainText('manifest.json');
    await expect(await me.field('Source name')).toHaveValue('nightly');
    const huge = test.info().outputPath('huge.json');
    writeFileSync(huge, '');
    truncateSync(huge, LIMITS.importBytes);
    await filesOf(me).setInputFiles(huge);
    await expect(alertOf(me)).toContainText('256 MiB together');
  });
});

test('whoever may not apply "certified" by hand cannot by import, and one who needs approval proposes it', async ({
  me,
  signedIn,
}) => {
  const [tess, carl] = [await signedIn('tess'), await signedIn('carl')];
  for (const person of [tess, carl]) {
    await choose(person, 'tags.csv', 'catalog,schema,table,tag', 'lake,sales,orders,certified');
    await person.click('See the plan');
  }
  await expect(alertOf(tess)).toContainText('(APPLY_TAG) on the tag certified');
  await expect(tess.page.getByRole('button', { name: 'Database' })).toBeHidden();

  await expect(carl.page.getByText('This will need approval.')).toBeVisible();
  await tess.page.goto(carl.page.url());
  await expect(tess.page.getByText('There is no such import.')).toBeVisible();
  await carl.click('Apply…');
  await carl.click('Apply', carl.dialog);
  const asking = carl.page.getByRole('dialog', { name: 'This needs approval' });
  await carl.fill('Reason', 'It passed the audit', asking);
  await carl.click('Send for approval', asking);
  await expect(carl.page).toHaveURL(/proposal=/);
  expect(await tagsOf(me)).toEqual([]);
});

const withFullLog = test.extend({ settings: { TAGWARDEN_LOG_LEVEL: 'debug' } });

withFullLog(
  'a new metalake is filled from PostgreSQL, whose password is in no reply, page, log or export @thorough',
  async ({ me, page, server }) => {
    test.skip(!findPostgres(), 'PostgreSQL is not installed.');
    const postgres = await startPostgres();
    const { password } = new URL(postgres.url);
    const seen = [];
    page.on('response', (response) => seen.push(response.url(), textOf(response)));
    try {
      await withPostgres(postgres, (session) => session.query('CREATE TABLE public.customers (email text)'));
      await me.signIn();
      await page.goto(`${server.url}/welcome`);
      await me.press(page.getByRole('radio', { name: 'Import your metadata' }));
      await me.click('Create it, and import');
      await page.waitForURL(/\/import$/);
      await me.go('Catalog');
      await me.click('Import your tables');
      await me.click('Database');
      await me.click('New connection');
      await me.fill('Name', 'crm');
      await me.fill('URL', `${postgres.url}s`);
      await me.click('Test and save');
      await expect(me.dialog.getByRole('alert')).toContainText('database "postgress" does not exist');
      await me.fill('URL', postgres.url);
      await me.save('Test and save');

      await me.click('Edit crm');
      await expect(await me.field('URL')).toHaveValue(postgres.url.replace(`:${password}`, ''));
      await me.fill('Catalog name', 'crm');
      await me.save('Test and save');
      await me.click('See the plan');
      await expect(me.card('Notes on the source')).toContainText('It is a system schema.');
      seen.push(await page.content(), await downloaded(me, 'All as CSV'));
      await apply(me, 2);
    } finally {
      postgres.remove();
    }

    await me.go('Import');
    await me.click('Database');
    await me.press(page.getByRole('radio', { name: 'crm' }));
    await me.click('See the plan');
    await expect(alertOf(me)).toContainText('nothing listens at that host and port');
    seen.push(await page.content());
    await me.go('Security log');
    await expect(page.getByRole('row', { name: 'Connection set up' })).toHaveCount(2);
    seen.push(await page.content());
    await me.go('Changes');
    const bundle = await downloaded(me, 'Download the bundle');
    expect(bundle).toContain('crm.public.customers');
    await page.close();
    const everything = [...(await Promise.all(seen)), bundle, server.output].join('\n');
    expect(everything).toContain('"hasPassword":true');
    expect(everything).not.toContain(password);
  },
);

test('attributes come from a sheet of people and from an entitlement table', async ({ me }) => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed.');
  await me.signIn();
  await choose(me, 'people.csv', 'User,Department,Desk,Salary,End Date', 'ana,Sales,D7,90000,01/02/2037', '');
  await me.select('Import Desk as', 'Values of an attribute');
  await me.fill('Attribute for Desk', 'desk');
  await me.click('See the plan');
  await expect(alertOf(me)).toContainText('"01/02/2037" may begin with the day or with the month');
  await me.select('Order of dates in End Date', 'Day first: 31/01');
  await me.click('See the plan');
  const notes = me.card('Notes on the source');
  await expect(notes).toContainText('department: gains "Sales". desk: gains "D7". Access ends after 1 Feb 2037.');

  const postgres = await startPostgres();
  try {
    await withPostgres(postgres, ({ query }) =>
      query("CREATE VIEW public.access AS SELECT 'ana' AS login, 'EU' AS region"),
    );
    await me.go('Import');
    await me.click('Database');
    await me.click('New connection');
    await me.fill('Name', 'hr');
    await me.fill('URL', postgres.url);
    await me.click('Add entitlement table');
    await me.fill('Table or view', 'public.access');
    await me.fill('Column of users', 'login');
    const column = me.dialog.getByLabel('Column', { exact: true });
    await column.fill('regoin');
    await me.click('Test and save');
    await expect(me.dialog.getByRole('alert')).toContainText('Did you mean "region"?');
    await column.fill('region');
    await me.save('Test and save');
    await me.click('See the plan');
    await expect(notes).toContainText('region: gains "EU".');
  } finally {
    postgres.remove();
  }
});

test.describe('under a mask', () => {
  const content = { mask: 'HASH', subjects: { everyone: true } };
  const mask = { name: 'hash_pii', policyType: 'system_column_mask', content, bindings: [{ tag: 'pii' }] };
  test.use({ bundle: { ...STEWARDED, policies: [...STEWARDED.policies, mask] } });

  test('a sheet that is cut off keeps the tags of the mask, until its box is ticked @thorough', async ({
    me,
    page,
  }) => {
    const HEADER = 'table,column,tag';
    const CERTIFIED = `${ORDERS},,certified`;
    await me.signIn();
    await choose(
      me,
      'tags.csv',
      HEADER,
      CERTIFIED,
      `${ORDERS},email,pii`,
      `${ORDERS},id,reviewed`,
      'lake.sales.leads,phone,pii',
    );
    await me.click('See the plan');
    await apply(me, 2);

    await choose(me, 'tags.csv', HEADER, CERTIFIED);
    await me.click('See the plan');
    await expect(page.getByText('This import keeps 2 things whose removal would lift a restriction.')).toBeVisible();
    await expect(me.card('Kept, so that no restriction is lifted')).toContainText(`${ORDERS}.email`);
    await expect(me.card('Gone from the source')).toContainText('Stays unless restrictions are lifted');
    await apply(me, 3);
    expect(await tagsOf(me)).toEqual(['lake.sales.leads.phone pii', `${ORDERS} certified`, `${ORDERS}.email pii`]);

    await choose(me, 'tags.csv', HEADER, CERTIFIED);
    await me.click('See the plan');
    await expect(page.getByText('Nothing changes unless you remove what is kept below.')).toBeVisible();
    await me.check('Remove them, and lift restrictions');
    await expect(page.getByText('Exposes data in 2 places')).toBeVisible();
    await me.check('Drop it too');
    await expect(me.card('What is edited')).toContainText('deleted');
    await apply(me, 4);
    expect(await tagsOf(me)).toEqual([`${ORDERS} certified`]);
  });
});
