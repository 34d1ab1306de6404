import { writeFileSync } from 'node:fs';
import type { Route } from '@playwright/test';
import { TWO_PLATFORMS } from '../test/two-platforms';
import { expect, test } from './support/console';
import type { Operator } from './support/operator';

const ORDERS = 'snow.sales.orders';
const DAY = 86_400_000;

/** Tess owns her platform instance, but that gives her nothing yet. */
const UNDELEGATED = {
  ...TWO_PLATFORMS,
  users: TWO_PLATFORMS.users.map((user) => (user.name === 'tess' ? { name: 'tess' } : user)),
  policies: TWO_PLATFORMS.policies.filter(({ name }) => name !== 'technical_owners_tag'),
};

test.use({ bundle: UNDELEGATED });

const changesLink = ({ page }) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: 'Changes' });
const asking = ({ page }) => page.getByRole('dialog', { name: 'This needs approval' });

async function sendForApproval(person: Operator, reason: string) {
  await person.fill('Reason', reason, asking(person));
  await person.click('Send for approval', asking(person));
  await expect(person.dialog).toBeHidden();
}

async function openProposal(person: Operator, list: string, title: string) {
  await person.go('Changes');
  await person.page.getByRole('group', { name: 'List' }).getByRole('button', { name: 'Proposals' }).click();
  await person.card(list).getByRole('link', { name: title }).click();
  await expect(person.page.getByRole('heading', { level: 1 })).toContainText(title);
}

/** Opens a person's own decision, and gives its verdict, which stays live. */
async function ownAccess(person: Operator, name: string, object: string) {
  await person.page.goto(`${person.server.url}/m/prod/simulator?who=${name}&what=${object}`);
  return person.dialog.getByRole('status').first();
}

test('a technical owner tags within their platform, and a tag that grants goes to an approver', async ({
  me,
  signedIn,
}) => {
  const [tess, gil, ana] = [await signedIn('tess'), await signedIn('gil'), await signedIn('ana')];
  const verdict = await ownAccess(ana, 'ana', ORDERS);
  await expect(verdict).toContainText('No grant, ownership or policy allows');

  await me.go('Policies');
  await me.click('New policy');
  await me.select('Template', 'Technical owners of a platform instance edit its tags');
  for (const tag of ['certified', 'reviewed']) await me.pick('Tags that they may use', tag);
  await me.save('Create policy and role');

  await tess.find('kafka.events.clicks');
  await expect(tess.page.getByRole('button', { name: 'Add tag' }).first()).toBeDisabled();
  await tess.find(ORDERS);
  await tess.sees('orders');
  await tess.chooseTag('Add tag', 'reviewed');
  await tess.save();
  await expect(tess.page.getByRole('main').getByRole('link', { name: 'reviewed' }).first()).toBeVisible();

  await tess.chooseTag('Add tag', 'certified');
  await expect(tess.dialog).toContainText('This needs approval.');
  await tess.click('Save');
  await expect(asking(tess)).toContainText(`MANAGE_GRANTS on the table "${ORDERS}"`);
  await expect(asking(tess)).toContainText('admin, gil, gus or olga could approve it');
  await tess.click('Cancel', asking(tess));
  await expect(await tess.field('Tag')).toContainText('certified');
  await tess.click('Save');
  await tess.click('Send for approval', asking(tess));
  await expect(await tess.field('Reason', asking(tess))).toHaveAccessibleDescription(/Say why/);
  await sendForApproval(tess, 'It passed the <audit>');

  await openProposal(tess, 'Waiting for someone else', 'certified');
  await expect(tess.card('What is edited')).toContainText('certified');
  await expect(tess.page.getByRole('button', { name: 'Withdraw' })).toBeVisible();
  await expect(tess.page.getByRole('button', { name: 'Approve' })).toHaveCount(0);
  await expect(tess.page.getByRole('main')).not.toContainText(/\bana\b/);

  await expect(changesLink(gil)).toHaveText('Changes1');
  await expect(ana.page.locator('nav a[href*=changes]')).toHaveText('Changes');
  await gil.go('Overview');
  await gil.click('Decide', gil.needs('It passed the <audit>'));
  await expect(gil.page.getByRole('heading', { name: '1 person gains' })).toBeVisible();

  // The plan moves while he reads it.
  await me.find('cy');
  await me.click('Give a role');
  await me.pick('Roles', 'analyst');
  await me.save();
  await expect(gil.page.getByRole('heading', { name: '2 people gain' })).toBeVisible();
  await expect(gil.page.getByRole('button', { name: 'Approve' })).toBeDisabled();
  await gil.click('I have read the new plan');
  await gil.fill('Comment', 'Well done');

  // She has no button, so she sends the very request that his browser would.
  let hold;
  const held = new Promise<Route>((resolve) => (hold = resolve));
  await gil.page.route(/changes\?proposal/, (route) =>
    route.request().method() === 'POST' ? hold(route) : route.continue(),
  );
  await gil.click('Approve');
  const route = await held;
  const { cookie, ...headers } = route.request().headers();
  const hers = await tess.page.request.post(route.request().url(), { headers, data: route.request().postData() });
  expect(await hers.text()).toContain('You cannot approve what you sent yourself');
  await route.continue();

  await expect(verdict).toContainText('Allowed by policy analysts_read_certified');
  await expect(tess.card('The proposal')).toContainText(/Approved by gil.*Well done/);
  await expect(changesLink(gil)).toHaveText('Changes');
  await me.go('Changes');
  await me.click('History');
  await expect(me.page.getByRole('row', { name: 'approved by gil' })).toContainText('tess');
});

const withClock = test.extend({
  settings: async ({}, use, testInfo) => {
    const clock = testInfo.outputPath('clock');
    writeFileSync(clock, '0');
    await use({ NODE_OPTIONS: `--import ${new URL('support/clock.js', import.meta.url)}`, CLOCK_AHEAD_FILE: clock });
  },
});

withClock(
  'an access request says what is in its way, is granted in one click, and runs out @thorough',
  async ({ signedIn }, testInfo) => {
    const [ana, gil] = [await signedIn('ana'), await signedIn('gil')];
    const request = ana.page.getByRole('dialog', { name: 'Ask to read' });
    const send = async (reason) => {
      await ana.fill('Reason', reason, request);
      await ana.click('Send the request', request);
      await expect(request).toBeHidden();
    };

    await ownAccess(ana, 'ana', 'snow.sales.salaries');
    await ana.page.getByRole('button', { name: 'Request access' }).click();
    await expect(request).toContainText(/the read will be refused.*Denied by policy nobody_reads_secrets/);
    await send('I am curious');
    await openProposal(gil, 'Waiting for you', 'ana asks to read snow.sales.salaries');
    await gil.fill('Comment', 'Not that one');
    await gil.click('Reject');
    await expect(gil.card('The request')).toContainText('Rejected by gil');

    const verdict = await ownAccess(ana, 'ana', ORDERS);
    await ana.page.getByRole('button', { name: 'Request access' }).click();
    await ana.fill('Until', new Date(Date.now() + 2 * DAY).toISOString().slice(0, 10), request);
    await expect(request).toContainText('gil, gus or olga could approve it');
    await expect(request).not.toContainText('refused');
    await send('For the quarterly report');
    await openProposal(gil, 'Waiting for you', `ana asks to read ${ORDERS}`);
    await expect(gil.page.getByRole('heading', { name: '1 person gains' })).toBeVisible();
    await gil.click('Approve');
    await expect(verdict).toContainText('Allowed by policy access_request_2');

    writeFileSync(testInfo.outputPath('clock'), String(3 * DAY));
    await expect(verdict).toContainText('No grant, ownership or policy allows');
    await ana.close();
    await openProposal(ana, 'Closed', 'salaries');
    await expect(ana.card('The request')).toContainText('Not that one');
  },
);

test("under four eyes an owner's draft, and turning it off, wait for the other owner @thorough", async ({
  me,
  signedIn,
}) => {
  const olga = await signedIn('olga');
  const flipFourEyes = async () => {
    await me.go('Settings');
    await me.click('Edit');
    await me.check('Four eyes');
    await me.click('Save');
  };
  await flipFourEyes();
  await expect(me.page.getByText('On: a second person')).toBeVisible();

  await me.find(ORDERS);
  await me.chooseTag('Add tag', 'certified');
  await me.click('Add to draft');
  await me.page.getByLabel('Name of the draft').fill('Open up sales');
  await me.page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(me.dialog).toBeHidden();
  await me.go('Changes');
  await me.click('Open up sales');
  await me.click('Apply…');
  await me.click('Apply', me.dialog);
  await expect(asking(me)).toContainText('four eyes');
  await sendForApproval(me, 'Sales is ready');
  await expect(me.card('The proposal')).toContainText('Waiting');
  await openProposal(olga, 'Waiting for you', 'Open up sales');
  await olga.click('Approve');
  await expect(me.card('The proposal')).toContainText('Approved by olga');
  await me.go('Changes');
  await expect(me.page.getByText('No drafts are open')).toBeVisible();

  await flipFourEyes();
  await expect(asking(me)).toContainText('olga could approve it');
  await sendForApproval(me, 'It slows us down');
  await expect(me.page.getByText('On: a second person')).toBeVisible();

  // Another edit of the metalake overtakes it.
  await me.click('Edit');
  await me.fill('Comment', 'Production');
  await me.save();
  await openProposal(me, 'Waiting for someone else', 'Turned four eyes off');
  await expect(me.card('The proposal')).toContainText('This no longer applies');
  await me.click('Withdraw');
  await me.save('Withdraw');
  await expect(changesLink(olga)).toHaveText('Changes');
});
