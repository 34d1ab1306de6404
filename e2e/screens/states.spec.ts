/** What each screen says while it loads, when it fails, when it is empty, and of a thing that is not there. */
import type { Page, Route } from '@playwright/test';
import { expect, SAMPLE, test } from '../support/sample';
import { MISSING, PAGES } from './places';

const FAILURE = { kind: 'unavailable', faults: [{ path: [], message: 'The database cannot be reached.' }] };

/** As a link would, which is much quicker than loading the console anew. */
async function follow(page: Page, path: string) {
  await page.evaluate((to) => window.next.router.push(to), path);
  await page.waitForURL(path);
}

test('each screen shows that it loads, says why it failed, and on a second try what to do first @thorough', async ({
  api,
  page,
}) => {
  await api('PUT', '/bare/bundle', { version: 1, metalake: 'bare' });
  const main = page.getByRole('main');
  const retry = main.getByRole('button', { name: 'Try again' });
  let answer: Promise<(route: Route) => Promise<void>>;
  await page.goto('/m/bare/policies/edit');
  await expect(main.getByText('This shows as you fill in the form.').first()).toBeVisible();
  await page.route(/\/api\/console\/(?!pulse|inbox|events)/, async (route) => (await answer)(route));

  // Help reads nothing from the server.
  for (const [path, { empty }] of Object.entries(PAGES).filter(([path]) => path !== '/help')) {
    await test.step(path || '/', async () => {
      let fail;
      answer = new Promise(
        (resolve) => (fail = () => resolve((route) => route.fulfill({ status: 503, json: FAILURE }))),
      );
      // A new policy is the one screen that starts from nothing.
      await follow(page, `/m/bare${path}${path === '/policies/edit' ? '?name=any' : ''}`);
      await expect(main.getByRole('progressbar', { name: 'Updating' })).toBeAttached();
      await expect(main.getByLabel('Loading').first()).toBeAttached();
      fail();
      await expect(main.getByText(FAILURE.faults[0].message).first()).toBeVisible();
      answer = Promise.resolve((route) => route.continue());
      await retry.first().click();
      await expect(retry).toHaveCount(0);
      if (empty) await expect.soft(main).toContainText(empty);
    });
  }
});

test('an address of something that is not there says so', async ({ sample: _loaded, page }) => {
  for (const [path, words] of Object.entries(MISSING)) {
    await (path.startsWith(SAMPLE) ? follow(page, path) : page.goto(path));
    await expect.soft(page.getByRole('main'), path).toContainText(words);
  }
});

test('a slow answer does not hold back the rest of its screen, and a form that cannot be read says so', async ({
  sample: _loaded,
  me,
  page,
}) => {
  // A page that is loaded whole would bring the answer with it.
  await page.goto(`${SAMPLE}/tags`);
  await me.awake();
  await page.route('**/api/console/attention?*', () => {});
  await follow(page, SAMPLE);
  await expect(me.card('Tag coverage').getByText('lakehouse')).toBeVisible();
  await expect(me.card('Needs you').getByLabel('Loading')).toBeVisible();

  await page.route('**/api/console/objectDefinition?*', (route) => route.fulfill({ status: 503, json: FAILURE }), {
    times: 1,
  });
  await me.click('lakehouse', me.card('Tag coverage'));
  await me.click('Edit');
  await expect(me.dialog).toContainText(FAILURE.faults[0].message);
  await me.click('Try again');
  await expect(me.dialog.getByRole('button', { name: 'Save' })).toBeVisible();
});
