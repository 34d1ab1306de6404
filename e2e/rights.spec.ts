import { readFileSync } from 'node:fs';
import { expect, test } from './support/console';

test.use({ bundle: 'cases/certified-finance.yaml' });

const ask = (request, url, view, data = {}) => request.post(`${url}/api/console/${view}?metalake=prod`, { data });

test('someone who is not an owner sees their own access only, and cannot write', async ({
  me,
  page,
  server,
  another,
}) => {
  await me.signIn();
  await me.find('alice');
  await me.click('Set password');
  await me.fill('New password', 'short');
  await me.click('Set password');
  await expect(await me.field('New password')).toHaveAccessibleDescription(/8 to 1000 characters/);
  await me.fill('New password', 'alice’s own password');
  await me.save('Set password');

  const alice = await another();
  await alice.signIn('alice', 'alice’s own password');
  await alice.go('Simulator');
  await expect(alice.page.getByRole('row', { name: 'lakehouse.finance.orders' })).toContainText('Allowed');
  await alice.go('Conflicts');
  await expect(alice.page.getByText('needs VIEW_ACCESS')).toBeVisible();
  await alice.go('Tags');
  await expect(alice.page.getByRole('button', { name: 'New tag' })).toBeDisabled();
  expect((await ask(alice.page.request, server.url, 'personAccess', { user: 'bob' })).status()).toBe(403);

  for (const path of ['totals?metalake=prod&revision=1', 'totals?metalake=prod&draft=1']) {
    expect((await alice.page.request.post(`${server.url}/api/console/${path}`, { data: {} })).status()).toBe(403);
  }
  for (const query of ['format=yaml', 'format=csv&source={"from":0,"to":1}']) {
    expect((await alice.page.request.get(`${server.url}/api/console/download?metalake=prod&${query}`)).status()).toBe(
      403,
    );
  }

  // The button is off, so she sends the very request that the administrator's browser sends.
  const sent = page.waitForRequest((request) => 'next-action' in request.headers());
  await me.newTag('mine');
  const request = await sent;
  const { cookie, ...headers } = request.headers();
  const forged = await alice.page.request.post(request.url(), {
    headers,
    data: request.postData().replaceAll('mine', 'hers'),
  });
  expect(await forged.text()).toContain('Only an OWNER of the metalake');
  await expect(alice.page.getByRole('navigation', { name: 'tags' }).getByRole('link')).toHaveText([
    'certified',
    'mine',
  ]);

  await me.find('alice');
  await me.sees('alice');
  await me.click('Edit');
  await me.check('Enabled');
  await me.save();
  await expect(alice.page.getByText('Your session has ended.')).toBeVisible();
});

test('no server action answers without a sign-in, nor do the routes that the screens read from', async ({
  request,
  server,
}) => {
  expect((await ask(request, server.url, 'totals')).status()).toBe(401);
  expect((await request.get(`${server.url}/api/console/download?metalake=prod&format=yaml`)).status()).toBe(401);

  const manifest = `${process.env.NEXT_DIST_DIR || '.next'}/server/server-reference-manifest.json`;
  const actions = Object.entries(JSON.parse(readFileSync(manifest, 'utf8')).node);
  expect(actions.length).toBeGreaterThan(0);
  for (const [id, { workers }] of actions) {
    const path = Object.keys(workers)[0]
      .replace(/^app|\/page$/g, '')
      .replace('[metalake]', 'prod');
    const reply = await request.post(server.url + path, {
      headers: { 'next-action': id },
      data: JSON.stringify(['prod', [], 'x']),
    });
    expect(await reply.text(), path).toContain('Sign in first.');
  }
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
