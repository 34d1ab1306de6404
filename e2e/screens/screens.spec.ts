/** Every screen and dialog, 1024 pixels wide: no axe violation, layout shift, logged error, clipping or outside host. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { findPostgres } from '../../scripts/postgres.js';
import { IS_THOROUGH } from '../../test/effort';
import { administer } from '../support/console';
import { test as base, expect, SAMPLE } from '../support/sample';
import { outgoingOf } from '../support/server';
import { SHOP, startShop } from '../support/shop';
import { Inspector, NARROW } from './inspector';
import { OUTSIDE, PAGES, screensOf } from './places';

const test = base.extend<{ inspector: Inspector }>({
  viewport: NARROW,
  inspector: async ({ me }, use) => {
    const inspector = new Inspector(me);
    await inspector.start();
    await use(inspector);
  },
});

const DIALOG = { within: '[role=dialog]' };
const FORECASTS = 'lakehouse.finance.forecasts';
const dialogsSeen = new Set<string>();

base('every page under app/ is among those that are visited', () => {
  const pages = readdirSync('app', { recursive: true })
    .filter((file) => /(^|[\\/])page\.tsx$/.test(file))
    .map((file) => `/${dirname(file).replaceAll('\\', '/')}`.replace(/\.$/, ''));
  const visited = [...Object.values(OUTSIDE).flat(), ...Object.keys(PAGES).map((page) => `/m/[metalake]${page}`)];
  expect(visited.sort()).toEqual(pages.sort());
});

test('each screen of the sample company, with its dialogs', async ({ sample: _loaded, server, inspector }) => {
  test.slow();
  // Earlier tests have had this server connect to their databases.
  server.output = server.output.replace(/^outgoing: .*/gm, '');
  for (const path of Object.keys(PAGES).flatMap((page) => screensOf(page).slice(0, IS_THOROUGH ? undefined : 1))) {
    await inspector.visit(path);
    await inspector.inspectDialogs(dialogsSeen);
  }
  if (IS_THOROUGH) expect(dialogsSeen.size, 'the buttons that open a dialog say so').toBeGreaterThan(25);
  expect(outgoingOf(server)).toEqual([]);
});

test('the pages outside a metalake, and the console of someone with no privilege @thorough', async ({
  sample: _loaded,
  me,
  page,
  inspector,
}) => {
  await page.goto(`${SAMPLE}/people?name=nadia.rahman`);
  await me.click('Invite');
  await me.click('Create link');
  const invitation = await me.dialog.getByLabel('Link').inputValue();
  await inspector.inspect('a secret', DIALOG);
  for (const path of OUTSIDE.signedIn.filter((path) => path !== '/')) await inspector.visit(path);
  await page.locator('#link-bind-a-policy-to-a-tag').click();
  await expect(page.getByText('TAG_VALUE').filter({ visible: true }).first()).toBeVisible();
  await inspector.inspect('a route of the reference');
  await page.goto('/');
  await me.openPalette();
  await inspector.inspect('the palette', DIALOG);

  await page.goto('about:blank');
  await page.context().clearCookies();
  for (const path of OUTSIDE.signedOut) await inspector.visit(path);
  await page.goto(invitation);
  await me.click('Set password and sign in');
  await expect(page.getByRole('main').getByRole('alert')).toBeVisible();
  await inspector.inspect('an invitation, with a fault');
  for (const field of await page.locator('[type=password]').all()) await field.fill('the password of nadia');
  await me.click('Set password and sign in');
  await page.waitForURL(SAMPLE);

  for (const path of ['?as=nadia', '/access?list=closed', `/catalog?object=${FORECASTS}`]) {
    await inspector.visit(SAMPLE + path);
    await inspector.inspectDialogs(dialogsSeen);
  }
});

for (const name of ['dora.kiss', 'nadia.rahman']) {
  test(`each screen that the menu offers to ${name} @thorough`, async ({ sample: _loaded, me, page, inspector }) => {
    await me.setPassword('larkspur', name);
    await page.goto('about:blank');
    await me.signIn(name, `the password of ${name}`);
    const links = page.getByRole('complementary').locator(`a[href^="${SAMPLE}"]`);
    const paths = await links.evaluateAll((all) => all.map((link) => link.getAttribute('href')));
    expect(paths.length).toBeGreaterThan(8);
    for (const path of paths) {
      await inspector.visit(`${path}${path.includes('?') ? '&' : '?'}as=${name}`);
      await expect.soft(page.getByRole('main'), path).not.toContainText('You lack a privilege');
    }
  });
}

test('an explanation, a preview, a draft, a proposal and an import @thorough', async ({
  sample: _loaded,
  api,
  me,
  page,
  inspector,
}) => {
  await page.goto(`${SAMPLE}/simulator?who=lena.brandt&what=lakehouse.finance.orders`);
  const why = me.dialog.getByRole('button', { name: 'Why?' }).first();
  if ((await why.getAttribute('aria-expanded')) === 'false') await me.press(why);
  await inspector.inspect('an explanation', DIALOG);

  await page.goto(`${SAMPLE}/catalog?object=lakehouse.finance.refunds`);
  await me.settled();
  await me.chooseTag('Add tag', 'certified');
  await expect(me.card('Tests and guardrails that break')).toBeVisible();
  await inspector.inspect('a preview', DIALOG);
  await me.click('Add to draft');
  await page.getByLabel('Name of the draft').fill('Certify the refunds');
  await inspector.inspect('the choice of a draft', DIALOG);
  await page.keyboard.press('Enter');
  await expect(me.dialog).toBeHidden();
  await inspector.inspect('a toast');
  await inspector.visit(await page.getByRole('link', { name: 'Review the plan' }).getAttribute('href'));
  await inspector.inspectDialogs(dialogsSeen);
  await page
    .getByRole('button', { name: /^Why, for/ })
    .first()
    .click();
  await inspector.inspect('before and after', DIALOG);
  await me.close();
  await me.click('Close the draft');

  const { token } = await api('POST', '/larkspur/users/alice.moreau/tokens', { name: 'ask' });
  const asked = await fetch(`${me.server.url}/api/metalakes/larkspur/access-requests`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ object: FORECASTS, until: new Date(Date.now() + 864e5), reason: 'For the budget round' }),
  });
  await inspector.visit(`${SAMPLE}/changes?tab=proposals`);
  await inspector.visit(`${SAMPLE}/changes?proposal=${(await asked.json()).proposal}`);
  await expect(page.getByText('For the budget round').first()).toBeVisible();

  await me.go('Import');
  const sheet =
    'Our tags\nCatalog;Schema;Table;Feld;Tag\nlakehouse;finance;accruals;;certified\nlakehouse;sales;leads;;pii';
  await page
    .getByLabel('Files to import')
    .setInputFiles({ name: 'tags.csv', mimeType: 'text/csv', buffer: Buffer.from(sheet) });
  await expect(me.card('Columns of tags.csv')).toContainText('Not recognised');
  await inspector.inspect('the mapping of a sheet');
  await me.click('See the plan');
  await page.waitForURL(/import=/);
  await inspector.visit(`${SAMPLE}/import${new URL(page.url()).search}`);
  await me.go('Import');
  await me.click('Database');
  await inspector.inspect('the connections');
  await inspector.inspectDialogs(dialogsSeen);
});

test('a target, with its SQL and its drift', async ({ api, page, inspector }) => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');
  const shop = await startShop();
  try {
    await api('PUT', '/shop/bundle', { version: 1, metalake: 'shop', ...SHOP });
    await api('PUT', '/shop/targets/orders_db', { kind: 'postgresql', catalog: 'shop', url: shop.url });
    await api('POST', '/shop/targets/orders_db/verify');
    // The preview comes after the rest of the screen, and its lists later still.
    await page.route(/\/api\/console\/pending/, (route) => setTimeout(300).then(() => route.continue()));
    await inspector.visit('/m/shop/rollout?target=orders_db');
    await inspector.inspectDialogs(dialogsSeen);
    await api('POST', '/shop/targets/orders_db/rollout');
    await inspector.visit('/m/shop/rollout');
  } finally {
    shop.remove();
  }
});

test('both fonts are asked for with the page, and only once', async ({ page }) => {
  await page.goto('/');
  await page.evaluate(() =>
    Promise.all(['Inter', 'JetBrains Mono'].map((f) => document.fonts.load(`1em "${f} Variable"`))),
  );
  const fonts = await page.evaluate(() => performance.getEntriesByType('resource').map((entry) => entry.toJSON()));
  const preloaded = await page
    .locator('link[rel=preload][as=font]')
    .evaluateAll((links) => links.map(({ href }) => href));
  expect(preloaded).toHaveLength(2);
  expect(
    fonts
      .map(({ name }) => name)
      .filter((name) => name.includes('.woff2'))
      .sort(),
  ).toEqual(preloaded.sort());
});

test('suggested tags', async ({ server, inspector }) => {
  await administer(server, 'PUT', '/prod/bundle', readFileSync('test/untagged-shop.yaml', 'utf8'));
  await inspector.visit('/m/prod/tags/suggestions');
});

test('a page that breaks', async ({ api, me, page, inspector }) => {
  await api('PUT', '/bare/bundle', { version: 1, metalake: 'bare' });
  await page.goto('/m/bare/settings');
  await me.settled();
  await page.route(/\/api\/console\/(?!pulse|inbox|events)/, (route) => route.fulfill({ json: { total: 1 } }));
  await page.getByRole('navigation').getByRole('link', { name: 'Policies' }).click();
  await expect(page.getByRole('heading', { name: 'This page could not be shown' })).toBeVisible();
  await inspector.inspect('a page that breaks', { expected: /TypeError/ });
});

test('an empty screen, and what is not found', async ({ api, inspector }) => {
  await api('PUT', '/bare/bundle', { version: 1, metalake: 'bare' });
  for (const path of ['/m/bare', '/m/bare/catalog', '/m/nowhere']) await inspector.visit(path);
  for (const path of ['/nowhere', '/m/bare/tags?name=system_al']) await inspector.visit(path, /status of 404/);
});
