/** Contract tests share one production server. Each test has a metalake of its own. */
import { test as base, expect } from '@playwright/test';
import { startServer, type TestServer } from '../../support/server';
import { ADMIN_TOKEN, Api, exchange } from './client';
import { Contract } from './contract';

export { ADMIN_TOKEN, Api, expect };

/** The administrator's client for a server that was started with `ADMIN_TOKEN`. */
export async function connect(url: string): Promise<Api> {
  const { body } = await exchange(url, 'GET', '/api/openapi.json', { Authorization: `Bearer ${ADMIN_TOKEN}` });
  return new Api(url, new Contract(body));
}

let metalakes = 0;

export const test = base.extend<{ load: (bundle?: object) => Promise<Api> }, { server: TestServer; admin: Api }>({
  server: [
    async ({}, use) => {
      const server = await startServer({ env: { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN } });
      await use(server);
      await server.dispose();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  admin: [async ({ server }, use) => use(await connect(server.url)), { scope: 'worker' }],
  /** Makes a metalake from a bundle's lists, and gives the administrator's client for it. */
  load: ({ admin }, use) =>
    use(async (bundle = {}) => {
      const api = admin.in(`m${++metalakes}`);
      const { status, body } = await api.send('PUT', '/bundle', { version: 1, metalake: api.metalake, ...bundle });
      expect(status, body.message).toBe(200);
      return api;
    }),
});

/** Ends a file: its tests must have seen a success, an error and any dry run of each route under these headings. */
export function covers(...sections: string[]): void {
  test(`every route under ${sections.join(', ')} has been tested`, ({ admin: { contract } }) => {
    expect(contract.document.tags.map(({ name }) => name)).toEqual(expect.arrayContaining(sections));
    expect(
      sections.flatMap((section) => contract.untested(section)),
      'A failure above also forgets what was seen before it.',
    ).toEqual([]);
  });
}
