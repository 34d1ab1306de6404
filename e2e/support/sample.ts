/** Tests that share one production server. Each has its own copy of the sample company, loaded as a user loads it. */
import type { APIResponse, Cookie } from '@playwright/test';
import { test as base, expect, Operator } from './console';
import { startServer, type TestServer } from './server';

export const SAMPLE = '/m/larkspur';

type Call = (method: string, path: string, data?: object) => Promise<ReturnType<APIResponse['json']>>;

export const test = base.extend<{ api: Call; sample: void }, { shared: { server: TestServer; session: Cookie[] } }>({
  shared: [
    async ({ browser }, use) => {
      const server = await startServer();
      const page = await browser.newPage();
      await new Operator(page, server).signIn();
      const session = await page.context().cookies();
      await page.close();
      await use({ server, session });
      await server.dispose();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  server: ({ shared }, use) => use(shared.server),
  baseURL: ({ shared }, use) => use(shared.server.url),
  storageState: ({ shared }, use) => use({ cookies: shared.session, origins: [] }),
  /** Calls a route below /api/metalakes as the administrator. Afterwards every metalake is deleted. */
  api: async ({ request, server }, use) => {
    const call: Call = async (method, path, data) => {
      const reply = await request.fetch(`/api/metalakes${path}`, { method, data, headers: { Origin: server.url } });
      await expect(reply).toBeOK();
      return reply.json();
    };
    await use(call);
    for (const { name } of (await call('GET', '')).metalakes) await call('DELETE', `/${name}?force=true`);
  },
  sample: async ({ api: _cleansUp, page, me }, use) => {
    await page.goto('/welcome');
    await me.click('Load the sample company');
    await page.waitForURL(SAMPLE);
    await use();
  },
});

export { expect };
