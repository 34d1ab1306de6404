/** Screens follow the server through its event stream, and a page comes with its first answers. */
import type { Page } from '@playwright/test';
import { expect, test } from './support/sample';
import { ADMIN_PASSWORD, sendPassword } from './support/server';

const MARKUP = '</script><!--<script>';
const TAGS = '/m/prod/tags';

test.use({ bundle: { tags: [{ name: 'first' }, { name: MARKUP }] } });

const shows = (page: Page, text: string) => expect(page.getByRole('main')).toContainText(text);
const isStream = (request) => request.url().includes('/api/console/events');

/** A headless browser never hides a tab. */
const setHidden = (page: Page, value: boolean) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  }, value);

test('eight tabs share one stream, and all follow a write, also after the tab that listened is closed @thorough', async ({
  api,
  context,
}) => {
  const streams = [];
  context.on('request', (request) => isStream(request) && streams.push(request));
  const tabs = [];
  while (tabs.length < 8) {
    tabs.push(await context.newPage());
    await tabs.at(-1).goto(TAGS);
    await shows(tabs.at(-1), 'first');
  }
  await api('POST', '/prod/tags', { name: 'second' });
  for (const tab of tabs) await shows(tab, 'second');
  expect(new Set(streams.map((request) => request.frame())).size).toBe(1);

  await tabs.shift().close();
  await api('POST', '/prod/tags', { name: 'third' });
  for (const tab of tabs) await shows(tab, 'third');
});

test('a hidden tab closes its stream, and catches up when it is shown', async ({ api, page }) => {
  const [stream] = await Promise.all([page.waitForResponse(isStream), page.goto(TAGS)]);
  expect(stream.headers()).toMatchObject({ 'x-accel-buffering': 'no', 'cache-control': 'no-store, no-transform' });
  await Promise.all([page.waitForEvent('requestfailed', isStream), setHidden(page, true)]);
  await api('POST', '/prod/tags', { name: 'second' });
  await setHidden(page, false);
  await shows(page, 'second');
});

test('a tab says that the server is gone or its session has ended, and comes back by itself @thorough', async ({
  api,
  another,
  context,
  page,
  server,
}) => {
  await Promise.all([page.waitForResponse(isStream), page.goto(TAGS)]);
  expect(await server.stop()).toBe(0);
  await shows(page, 'The server cannot be reached.');
  await server.start();
  await api('POST', '/prod/tags', { name: 'second' });
  await shows(page, 'second');
  await expect(page.getByText('Live · revision 2')).toBeVisible();

  // A copy of the cookie signs out, so that this tab learns of it from the server alone.
  const copy = await another();
  await copy.page.context().addCookies(await context.cookies());
  await copy.page.goto(server.url + TAGS);
  await copy.settled();
  await copy.page.getByRole('button', { name: 'Sign out' }).click();
  await shows(page, 'Your session has ended.');
  await sendPassword(context.request, server.url, ADMIN_PASSWORD);
  await api('POST', '/prod/tags', { name: 'third' });
  await shows(page, 'third');
  await expect(page.getByText('Your session has ended.')).toBeHidden();
});

test('a page comes with its first answers, whatever text they hold', async ({ me, page }) => {
  await page.route(/\/api\/console\/(?!pulse|inbox|events)/, () => {});
  await page.goto(TAGS);
  await expect(page.getByRole('main').getByRole('link', { name: MARKUP })).toBeVisible();
  await me.go('Policies');
  await expect(page.getByRole('main').getByLabel('Loading')).toBeVisible();
});
