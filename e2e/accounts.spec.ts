import { expect, test } from '@playwright/test';
import { LIMITS } from '../lib/model/limits';
import { Inspector } from './screens/inspector';
import { Operator } from './support/operator';
import { startProvider } from './support/provider';
import { sendPassword, startServer } from './support/server';

let provider, server, admin;
const contexts = [];
const errors = [];

async function visitor(browser, at = server) {
  contexts.push(await browser.newContext());
  const page = await contexts.at(-1).newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  return new Operator(page, at);
}

test.beforeAll(async ({ browser }) => {
  provider = await startProvider();
  server = await startServer({
    bundle: 'cases/certified-finance.yaml',
    env: { ...provider.env, TAGWARDEN_OIDC_ATTRIBUTE_CLAIMS: 'region=sales_regions' },
  });
  provider.allow(server.url);
  admin = await visitor(browser);
  await admin.signInByForm();
});
test.afterEach(async () => {
  for (const context of contexts.splice(1)) await context.close();
  expect(errors).toEqual([]);
});
test.afterAll(async () => {
  await contexts.pop().close();
  await server.dispose();
  provider.close();
});

const open = (who, path) => who.page.goto(`${server.url}/m/prod/${path}`);
const statusWith = async (headers) => (await fetch(`${server.url}/api/metalakes`, { headers })).status;

/** Reads the secret that the open dialog shows, and closes it. */
async function secretShown(who, label) {
  const secret = await who.dialog.getByLabel(label, { exact: true }).inputValue();
  await who.save('Done');
  return secret;
}

async function newToken(who, name) {
  await who.click('New token');
  await who.fill('Name', name);
  await who.click('Create token');
  return secretShown(who, 'Token');
}

async function choosePassword(who, password, again = password) {
  await who.fill('New password', password);
  await who.fill('The same again', again);
}

async function atProvider(who, subject) {
  await who.page.getByLabel('Login').fill(subject);
  await who.page.getByRole('button', { name: 'Continue' }).click();
  await who.page.waitForURL((url) => url.origin === who.server.url && !url.pathname.startsWith('/api'));
}

async function signOn(who, subject) {
  await who.page.goto(`${who.server.url}/signin`);
  await who.click('Continue with Acme ID');
  await atProvider(who, subject);
}

test('someone is invited, changes their password, makes a token and signs out, and the log has it all', async ({
  browser,
}) => {
  await open(admin, 'people?kind=user&name=alice');
  await admin.click('Invite');
  await admin.click('Create link');
  const link = await secretShown(admin, 'Link');
  await expect(admin.card('Signing in')).toContainText('Invited');

  const alice = await visitor(browser);
  await alice.page.goto(link);
  await choosePassword(alice, 'her first password', 'her frist password');
  await alice.click('Set password and sign in');
  await expect(alice.page.getByText('The two passwords differ.')).toBeVisible();
  await choosePassword(alice, 'her first password');
  await alice.click('Set password and sign in');
  await alice.page.getByRole('link', { name: 'Account of alice' }).click();

  await alice.click('Change password');
  await alice.fill('Current password', 'a guess');
  await choosePassword(alice, 'her second password');
  await alice.click('Change password');
  await expect(await alice.field('Current password')).toHaveAccessibleDescription(/not your current password/);
  await alice.fill('Current password', 'her first password');
  await alice.save('Change password');

  const token = await newToken(alice, 'notebook');
  expect(await statusWith({ Authorization: `Bearer ${token}` })).toBe(200);
  await alice.page.reload();
  await expect(alice.card('Tokens').getByRole('row', { name: 'notebook' })).not.toContainText('Never');
  await alice.click('Revoke notebook');
  await alice.save('Revoke');
  expect(await statusWith({ Authorization: `Bearer ${token}` })).toBe(401);

  await open(alice, 'security');
  await expect(alice.page.getByRole('main')).toContainText('VIEW_ACCESS');
  const Cookie = (await alice.page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  expect(await statusWith({ Cookie })).toBe(200);
  await alice.page.getByRole('button', { name: 'Sign out' }).click();
  await alice.page.waitForURL(/signin/);
  expect(await statusWith({ Cookie })).toBe(401);
  await alice.page.goto(link);
  await expect(alice.page.getByText('This link does not work')).toBeVisible();

  await admin.go('Security log');
  await admin.fill('Search the log', 'alice');
  await expect(admin.page.locator('tbody td:nth-child(2)')).toHaveText([
    'Signed out',
    'Token revoked',
    'Token made',
    'Signed in',
    'Password set',
    'Sign-in failed',
    'Signed in',
    'Password set',
    'Invited',
  ]);
  await admin.select('Filter by event', 'Token made');
  await expect(admin.page.locator('tbody tr')).toHaveText([/notebook/]);
  for (const secret of [token, link.split('#')[1], 'her first password']) expect(server.output).not.toContain(secret);
});

test('a service user has tokens and no password, until it is disabled', async () => {
  await admin.newPerson('user', 'loader');
  await admin.check('Service user');
  await admin.save('Create user');
  await admin.sees('loader');
  const headers = { Authorization: `Bearer ${await newToken(admin, 'nightly')}` };
  await expect(admin.card('Signing in')).toBeHidden();
  expect(await statusWith(headers)).toBe(200);
  await admin.click('Edit');
  await admin.check('Enabled');
  await admin.save();
  expect(await statusWith(headers)).toBe(401);
});

test("sign-in through OIDC brings a group's role, and leaving the group takes it away", async ({ browser }) => {
  await admin.newPerson('group', 'analysts');
  await admin.pick('Roles', 'analyst');
  await admin.pick('Roles', 'visitor');
  await admin.check('Synced');
  await admin.save('Create group');
  await expect(admin.page.getByRole('main').getByText('Synced', { exact: true })).toBeVisible();

  const zoe = await visitor(browser);
  const reason = async () => {
    const data = { user: 'Zoë', action: 'SELECT_TABLE', object: 'lakehouse.finance.orders' };
    return (await (await zoe.page.request.post(`${server.url}/api/metalakes/prod/access/check`, { data })).json())
      .reason;
  };
  const asked = zoe.page.waitForRequest((request) => request.url().startsWith(`${provider.issuer}/auth?`));
  provider.people.set('u-1', { preferred_username: 'Zoë', groups: ['analysts', 'finance'] });
  await signOn(zoe, 'u-1');
  expect([...new URL((await asked).url()).searchParams.keys()]).toEqual(
    expect.arrayContaining(['code_challenge', 'state', 'nonce']),
  );
  await zoe.go('My access');
  await expect(zoe.page.getByRole('row', { name: 'lakehouse.finance.orders' })).toContainText('Allowed');
  expect(await reason()).toBe('ALLOWED');

  provider.people.set('u-1', { preferred_username: 'renamed', groups: ['finance'], sales_regions: ['de', 'fr'] });
  await signOn(zoe, 'u-1');
  expect(await reason()).toBe('NO_TRAVERSAL');
  await open(admin, 'people?kind=user&name=Zoë');
  await expect(admin.card('Attributes')).toContainText('regiondefrfrom single sign-on');
  await open(admin, 'changes?tab=history');
  await expect(admin.page.getByRole('row', { name: 'Synced the groups and attributes of Zoë' })).toContainText(
    'single sign-on',
  );
});

test('a group keeps its members while the claim is absent or not understood, and follows its claim value @thorough', async ({
  browser,
}) => {
  const GUID = '6f1c2a7e-3b4d-4c5e-8f90-a1b2c3d4e5f6';
  await admin.newPerson('group', 'temps');
  await admin.check('Synced');
  await admin.save('Create group');
  const tom = await visitor(browser);
  async function isMemberWith(claims) {
    provider.people.set('u-3', { preferred_username: 'tom', ...claims });
    await signOn(tom, 'u-3');
    await expect(tom.page.getByRole('link', { name: 'Account of tom' })).toBeVisible();
    const bundle = await admin.page.request.get(`${server.url}/api/metalakes/prod/bundle`);
    return /users:\s*(\[ ?|- )tom|"users":\s*\[\s*"tom"/.test(await bundle.text());
  }
  for (const claims of [
    { groups: ['temps'] },
    {},
    { hasgroups: true },
    { groups: [GUID] },
    { groups: ['/hr/temps'] },
  ]) {
    expect(await isMemberWith(claims), JSON.stringify(claims)).toBe(true);
  }

  await admin.click('Edit');
  await admin.fill('Name', 'externals');
  await admin.save();
  await admin.sees('externals');
  await expect(admin.page.getByRole('main')).toContainText('by the claim value temps');
  await admin.click('Edit');
  await admin.fill('Claim value', GUID);
  await admin.save();
  expect(await isMemberWith({ groups: [GUID.replace('6', '7')] })).toBe(false);
  expect(await isMemberWith({ groups: [GUID] })).toBe(true);

  await open(admin, 'security?kind=GROUPS_NOT_SYNCED');
  await expect(admin.page.getByRole('row', { name: '/hr/temps' })).toContainText('Stays in "temps"');
});

test('a provider like Google admits only the hosted domain in its ID token @thorough', async ({ browser }) => {
  const google = await startProvider({ likeGoogle: true });
  const env = { ...google.env, TAGWARDEN_OIDC_HOSTED_DOMAIN: 'acme.example', TAGWARDEN_OIDC_METALAKE: 'prod' };
  const own = await startServer({ bundle: 'cases/certified-finance.yaml', env });
  try {
    google.allow(own.url);
    const ann = await visitor(browser, own);
    const mail = { email: 'ann@acme.example', email_verified: true };
    for (const claims of [{}, { hd: 'other.example' }, { userinfo: { hd: 'acme.example' } }]) {
      google.people.set('g-1', { ...mail, ...claims });
      await signOn(ann, 'g-1');
      await expect(ann.page.getByText('belongs to no organization that may sign in here')).toBeVisible();
    }
    google.people.set('g-1', { ...mail, hd: 'acme.example' });
    await signOn(ann, 'g-1');
    await expect(ann.page.getByRole('link', { name: 'Account of ann@acme.example' })).toBeVisible();
  } finally {
    await own.dispose();
    google.close();
  }
});

test('a stranger at the same address keeps out no known browser, unlock link or generated password @thorough', async ({
  browser,
  playwright,
}) => {
  const password = 'the password of dave';
  await admin.newPerson('user', 'dave');
  await admin.save('Create user');
  await admin.sees('dave');
  await admin.click('Set password');
  await admin.fill('New password', password);
  await admin.save('Set password');
  const [known, fresh, another] = [await visitor(browser), await visitor(browser), await visitor(browser)];
  await known.signInByForm('dave', password);
  await known.page.getByRole('button', { name: 'Sign out' }).click();
  await known.page.waitForURL(/signin/);

  let forged = 0;
  /** Fails until it must wait. Each try claims another address, which counts for nothing. */
  async function lockOut() {
    for (let tries = 0; tries <= LIMITS.signInFailuresPerAddress; tries++) {
      const address = `192.0.2.${++forged}`;
      const extraHTTPHeaders = { 'X-Forwarded-For': address, 'X-Tagwarden-Address': address };
      const stranger = await playwright.request.newContext({ extraHTTPHeaders });
      const reply = await (await sendPassword(stranger, server.url, `guess ${forged}`, 'dave')).text();
      await stranger.dispose();
      if (reply.includes('Too%20many')) return;
    }
    throw new Error('The stranger never had to wait.');
  }
  async function enter(who, url, typed) {
    await who.page.goto(url);
    await who.awake();
    await who.fill('Name', 'dave');
    await who.fill('Password', typed);
    await who.click('Sign in');
  }
  const isIn = (who) => expect(who.page.getByRole('link', { name: 'Account of dave' })).toBeVisible();

  await lockOut();
  await enter(fresh, `${server.url}/signin`, password);
  await expect(fresh.page.getByText('Too many failed sign-ins')).toContainText('unlock link');
  await enter(known, `${server.url}/signin`, password);
  await isIn(known);

  await admin.click('Unlock a browser');
  await admin.click('Create link');
  await enter(fresh, await secretShown(admin, 'Link'), password);
  await isIn(fresh);

  await open(known, 'account');
  await known.click('Change password');
  await known.fill('Current password', password);
  await known.click('Generate one');
  const generated = await (await known.field('New password')).inputValue();
  await expect(known.dialog).toContainText(generated);
  await known.save('Change password');
  await lockOut();
  await enter(another, `${server.url}/signin`, generated);
  await isIn(another);
});

test('a claimed name opens no user, until that user links it @thorough', async ({ browser }) => {
  await open(admin, 'people?kind=user&name=bob');
  await admin.click('Set password');
  await admin.fill('New password', 'the password of bob');
  await admin.save('Set password');
  await admin.newPerson('group', 'staff');
  await admin.check('Synced');
  await admin.save('Create group');

  const bob = await visitor(browser);
  provider.people.set('u-2', { preferred_username: 'bob', groups: ['staff'] });
  await signOn(bob, 'u-2');
  await expect(bob.page.getByText('There is a user of your name already.')).toBeVisible();
  await new Inspector(bob).inspect('the sign-in, with single sign-on');
  await bob.signInByForm('bob', 'the password of bob');
  await open(bob, 'account');
  await bob.click('Link');
  await bob.fill('Current password', 'the password of bob');
  await new Inspector(bob).inspect('linking an identity', { within: '[role=dialog]' });
  await bob.click('Continue');
  await atProvider(bob, 'u-2');
  await expect(bob.card('Signing in')).toContainText('u-2');

  const elsewhere = await visitor(browser);
  await signOn(elsewhere, 'u-2');
  await expect(elsewhere.page.getByRole('link', { name: 'Account of bob' })).toBeVisible();
});

test('an answer from the provider that this browser did not ask for gives no session', async ({ browser }) => {
  const { page } = await visitor(browser);
  await page.goto(`${server.url}/api/auth/callback/oidc?code=made-up&state=made-up`);
  await expect(page.getByText('Single sign-on did not go through.')).toBeVisible();
  expect((await page.request.get(`${server.url}/api/metalakes`)).status()).toBe(401);
  await open(admin, 'security?kind=SIGN_IN_FAILED');
  await expect(admin.page.locator('tbody tr').first()).toContainText('its answer failed a check');
});
