import { TWO_PLATFORMS } from '../test/two-platforms';
import { administer, expect, test } from './support/console';
import { Inspector } from './screens/inspector';

const ORDERS = 'snow.sales.orders';
const PINNED = {
  name: 'ana reads no orders',
  user: 'ana',
  action: 'SELECT_TABLE',
  object: ORDERS,
  expect: { allowed: false },
};

test.use({ bundle: TWO_PLATFORMS });

async function ask(person, object) {
  await person.click('Request access', person.page.getByRole('row', { name: object }));
  await expect(person.dialog).toContainText('admin or olga can give the permission to enter');
  await person.fill('Reason', 'For a report');
  await person.save('Send the request');
  const row = person.card('What I asked for').getByRole('row', { name: object });
  await expect(row).toContainText('Waiting');
  return { row, url: person.server.url + (await row.getByRole('link', { name: 'Open request' }).getAttribute('href')) };
}

test('My access follows a request from waiting to the read itself @thorough', async ({ me, signedIn }) => {
  const [cy, gil] = [await signedIn('cy'), await signedIn('gil')];
  const inspector = new Inspector(me);
  await inspector.start();
  await cy.go('My access');
  await cy.click('Find something to ask for');

  const orders = await ask(cy, ORDERS);
  await expect(cy.page.getByRole('link', { name: 'See my request' })).toHaveCount(1);
  await gil.page.goto(orders.url);
  await gil.awake();
  await gil.click('Approve');
  await expect(gil.page.getByText('but the read is still refused')).toBeVisible();
  await expect(orders.row).toContainText(/Approved, but cannot read.*without permission to enter/);
  await inspector.visit(orders.url);
  await me.click('Let cy enter');
  await me.save();
  await expect(orders.row).toContainText('You can read it now.');

  const clicks = await ask(cy, 'kafka.events.clicks');
  await inspector.visit(clicks.url);
  await expect(me.page.getByRole('checkbox', { name: 'Also let cy enter' })).toBeChecked();
  await me.check('Also let cy enter');
  await expect(me.card('What is edited')).not.toContainText('enter_kafka.events');
  await me.check('Also let cy enter');
  await expect(me.card('What is edited')).toContainText('on catalog kafka, may enter catalogs');
  await me.click('Approve');
  await expect(clicks.row).toContainText('You can read it now.');
});

test('the reason for breaking a test goes with a draft to its approver', async ({ me, page, server }) => {
  await administer(server, 'PUT', '/prod/bundle', { ...TWO_PLATFORMS, fourEyes: true, tests: [PINNED] });
  await me.signIn();
  await me.find(ORDERS);
  await me.chooseTag('Add tag', 'certified');
  await me.click('Add to draft');
  await page.getByLabel('Name of the draft').fill('Open up sales');
  await page.keyboard.press('Enter');
  await me.dialog.waitFor({ state: 'hidden' });
  await me.click('Review the plan');
  await me.click('Apply…');
  await me.fill('Reason for breaking them', 'The test is old');
  await me.click('Apply all the same');
  const asking = page.getByRole('dialog', { name: 'This needs approval' });
  await me.fill('Reason', 'Sales is ready', asking);
  await me.click('Send for approval', asking);
  await expect(me.card('The proposal')).toContainText(/Sales is ready.*The test is old/);
});
