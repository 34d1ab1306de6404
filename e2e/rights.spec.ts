import { expect, test } from './support/console';
import { textOf } from './support/server';

test.use({ bundle: 'test/two-catalogs.yaml' });

const ask = (request, url, view, data = {}) => request.post(`${url}/api/console/${view}?metalake=prod`, { data });

/** Presses a locked button with the keyboard, and gives what it then says. */
async function whyNot({ page }, name) {
  const button = page.getByRole('main').getByRole('button', { name, exact: true });
  await expect(button).toHaveAttribute('aria-disabled', 'true');
  await button.focus();
  await page.keyboard.press('Enter');
  return page.getByRole('dialog', { name: `${name}: what is missing` });
}

const screensOf = ({ page }) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link');

test('a plain user gets their own access, and nobody else’s reaches their browser', async ({
  me,
  page,
  server,
  signedIn,
}) => {
  const paula = await signedIn('paula');
  const received = [];
  paula.page.on('response', (response) => {
    if (!response.url().includes('/_next/static/')) received.push(textOf(response));
  });

  await paula.page.reload();
  await expect(paula.page.getByRole('link', { name: 'Objects you can read' })).toContainText('masked or filtered');
  await expect(paula.card('Needs you')).toContainText('Nothing needs you');
  await expect(screensOf(paula).filter({ hasText: /Conflicts|People|Tests/ })).toHaveCount(0);

  await paula.go('My access');
  const orders = paula.page.getByRole('row', { name: 'sales.eu.orders' });
  for (const terms of ['Only rows where region is EU', 'email is hashed', 'Until 1 Jan 2090'])
    await expect(orders).toContainText(terms);
  await paula.page.getByRole('button', { name: 'I cannot read' }).click();
  const margins = paula.page.getByRole('row', { name: 'sales.eu.margins' });
  await expect(margins).toContainText('deny_secret');
  await expect(margins.getByRole('button', { name: 'Request access' })).toBeVisible();

  await paula.go('What I own');
  await expect(paula.page.getByRole('row', { name: 'money' })).toContainText('no policy names such owners');
  await paula.click('money');
  await expect(paula.card('Graph').getByRole('img', { name: 'is in' })).toHaveCount(3);
  await expect(paula.card('Graph').getByRole('img', { name: 'company is in money' })).toBeAttached();
  await paula.card('Graph').getByRole('link', { name: 'revenue' }).click();
  await paula.sees('revenue');

  await paula.find('hr.pay.salaries');
  await expect(paula.card('Who may change it')).toContainText('You may not tag');
  await paula.go('Simulator');
  await expect(paula.page.getByRole('note')).toContainText('you see only your own access');
  await paula.go('Changes');
  await paula.click('Future');
  await expect(paula.page.getByText('1 person loses read on 1 table, as far as you may see')).toBeVisible();
  await paula.click('See the plan');
  await expect(paula.page.getByRole('row', { name: 'sales.eu.orders' })).toContainText('paula');
  await paula.go('Tags');
  const lack = await whyNot(paula, 'New tag');
  await expect(lack).toContainText('It takes permission to create tags (CREATE_TAG) on the metalake prod.');
  await expect(lack).toContainText('Who has it: admin, olga');
  await paula.page.keyboard.press('Escape');

  // The button is locked, so she sends the very request that the administrator's browser sends.
  const sent = page.waitForRequest((request) => 'next-action' in request.headers());
  await me.newTag('mine');
  const request = await sent;
  const { cookie, ...headers } = request.headers();
  const data = request.postData().replaceAll('mine', 'hers');
  expect(await (await paula.page.request.post(request.url(), { headers, data })).text()).toContain('CREATE_TAG');
  await expect(paula.page.getByRole('navigation', { name: 'tags' })).toContainText('mine');
  await expect(paula.page.getByRole('navigation', { name: 'tags' })).not.toContainText('hers');

  await paula.page.goto(`${server.url}/m/prod/conflicts`);
  await expect(
    paula.page.getByText(
      'It takes permission to manage access (MANAGE_GRANTS) on the metalake prod, or permission to see',
    ),
  ).toBeVisible();
  const all = (await Promise.all(received)).join('\n');
  expect(all).toContain('sales.eu.orders');
  expect(all.match(/"(bob|cara|tess|uma|gus|sales_grants|hiring)\\?"/g)).toBeNull();

  const status = async (reply) => (await reply).status();
  const { request: hers } = paula.page;
  expect(await status(ask(hers, server.url, 'personAccess', { user: 'bob' }))).toBe(403);
  expect(await status(hers.post(`${server.url}/api/console/totals?metalake=prod&revision=1`, { data: {} }))).toBe(403);
  for (const query of ['format=yaml', 'format=csv&source={"from":0,"to":1}'])
    expect(await status(hers.get(`${server.url}/api/console/download?metalake=prod&${query}`))).toBe(403);
  const plan = await hers.get(
    `${server.url}/api/console/download?metalake=prod&format=csv&source={"moment":${Date.parse('2090-01-01')}}`,
  );
  expect(plan.headers()['content-disposition']).toContain('partial');
  expect(await plan.text()).toBe('change,action,user,object\nLOST,SELECT_TABLE,paula,sales.eu.orders\n');

  await me.find('paula');
  await me.sees('paula');
  await me.click('Edit');
  await me.check('Enabled');
  await me.save();
  await expect(paula.page.getByText('Your session has ended.')).toBeVisible();
});

test('the manager of one catalog simulates, grants and drafts there, and sees nothing of another @thorough', async ({
  me,
  server,
  signedIn,
}) => {
  const manny = await signedIn('manny');
  await manny.go('Conflicts');
  await expect(manny.page.getByRole('main')).toContainText('sales.eu.margins');
  await expect(manny.page.getByRole('main')).not.toContainText('hr.pay.bonuses');
  await expect(await manny.explain('bob', 'sales.eu.orders')).toContainText('Allowed');
  await manny.close();
  await manny.pick('Object', 'hr.pay.salaries');
  await expect(
    manny.page.getByText('It takes permission to manage access (MANAGE_GRANTS) on the table hr.pay.salaries'),
  ).toBeVisible();

  await manny.find('payroll');
  await expect(manny.card('Grants')).toContainText('None there');
  await manny.click('Add grant');
  await manny.pick('On', 'sales.eu.leads');
  await manny.check('Allow Read');
  await expect(manny.card('Who gains and loses')).toContainText('cara');
  await manny.save();
  await me.find('payroll');
  await expect(me.card('Grants').getByRole('row')).toHaveText([/On/, /hr\.pay/, /sales\.eu\.leads/]);

  await manny.find('hr.pay.salaries');
  await manny.sees('salaries');
  await manny.chooseTag('Add tag', 'certified');
  await expect(manny.dialog).toContainText('This will need approval.');
  await expect(manny.card('Who gains and loses')).toContainText('No access that you may see changes.');
  await manny.click('Add to draft');
  await manny.page.getByRole('dialog').last().getByRole('textbox').fill('Certify salaries');
  await manny.page.keyboard.press('Enter');
  await manny.page.getByRole('link', { name: 'Review the plan' }).click();
  await expect(
    manny.page.getByRole('heading', { name: "Nobody's access changes, as far as you may see" }),
  ).toBeVisible();

  await me.page.goto(manny.page.url());
  await expect(me.page.getByRole('heading', { name: '2 people gain read on 1 table' })).toBeVisible();
  const draft = new URL(manny.page.url()).searchParams.get('draft');
  const bob = await signedIn('bob');
  const through = await bob.page.request.post(`${server.url}/api/console/totals?metalake=prod&draft=${draft}`, {
    data: {},
  });
  expect(through.status()).toBe(404);
});

test('one template lets technical owners tag their own platform instance, with the tags that it asks for @thorough', async ({
  me,
  signedIn,
}) => {
  await me.find('hr');
  await me.sees('hr');
  await me.click('Edit');
  await me.click('Add owner', me.dialog);
  await me.pick('Owner', 'bob');
  await me.select('Ownership type', 'TECHNICAL_OWNER');
  await me.save();
  await me.find('owners_tag');
  await me.click('Delete');
  await me.save('Delete');

  await me.click('New policy');
  await me.select('Template', 'Technical owners of a platform instance edit its tags');
  await expect(me.dialog).toContainText('cannot tag until they are given the role');
  await me.click('Create policy and role');
  await expect(me.dialog).toContainText('Choose at least one tag.');
  await me.pick('Tags that they may use', 'note');
  await me.pick('Platform instance', 'hr');
  await expect(me.dialog.getByRole('definition')).toHaveText('bob');
  await me.save('Create policy and role');
  await expect(me.page.getByText('Live · revision 4')).toBeVisible();

  const bob = await signedIn('bob');
  await bob.go('What I own');
  await expect(bob.page.getByRole('row', { name: 'Technical owner' })).toContainText('technical_owners_edit_tags');
  await bob.find('hr.pay.salaries');
  await expect(bob.card('Who may change it').getByRole('listitem')).toHaveText([
    /bob.*as technical owner of the catalog hr/,
  ]);
  await bob.chooseTag('Add tag', 'pii');
  await expect(bob.dialog).toContainText('It takes permission to use tags (APPLY_TAG) on the tag pii.');
  await bob.pick('Tag', 'note');
  await bob.save();
  await expect(bob.card('Tags')).toContainText('note');

  await bob.find('sales.eu.leads');
  await bob.sees('leads');
  await expect(await whyNot(bob, 'Add tag')).toContainText(
    'It takes permission to tag objects (EDIT_TAGS) on the table sales.eu.leads.',
  );
});

test('a wrong password is refused, and signing out ends the session in that browser', async ({ me, page, server }) => {
  await page.goto(server.url);
  await me.fill('Name', 'admin');
  await me.fill('Password', 'not the password');
  await me.click('Sign in');
  await expect(page.getByText('The name or the password is wrong.')).toBeVisible();
  await me.signIn();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL(/signin/);
  expect((await ask(page.request, server.url, 'totals')).status()).toBe(401);
});
