/** Tests that begin signed in as the administrator, and can have their own copy of the sample company. */
import type { Cookie } from '@playwright/test';
import { administer, test as base, expect, Operator } from './console';

export const SAMPLE = '/m/larkspur';

type Call = (method: string, path: string, data?: object) => ReturnType<typeof administer>;

export const test = base.extend<{ api: Call; sample: void }, { session: Cookie[] }>({
  session: [
    async ({ browser, sharedServer }, use) => {
      const page = await browser.newPage();
      await new Operator(page, sharedServer).signIn();
      const session = await page.context().cookies();
      await page.close();
      await use(session);
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  baseURL: ({ sharedServer }, use) => use(sharedServer.url),
  storageState: ({ session }, use) => use({ cookies: session, origins: [] }),
  api: ({ server }, use) => use((...call) => administer(server, ...call)),
  /** Loaded as a user loads it. */
  sample: async ({ page, me }, use) => {
    await page.goto('/welcome');
    await me.click('Load the sample company');
    await page.waitForURL(SAMPLE);
    await use();
  },
});

export { expect };
