/** Tests that begin signed in as the administrator, and can have their own copy of the sample company. */
import { administer, test as base, expect } from './console';
import { ADMIN_PASSWORD, sendPassword } from './server';

export const SAMPLE = '/m/larkspur';

type Call = (method: string, path: string, data?: object) => ReturnType<typeof administer>;

export const test = base.extend<{ api: Call; sample: void }>({
  baseURL: ({ server }, use) => use(server.url),
  context: async ({ context, server }, use) => {
    await expect(await sendPassword(context.request, server.url, ADMIN_PASSWORD)).toBeOK();
    await use(context);
  },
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
