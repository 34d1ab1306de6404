import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { ADMIN_TOKEN } from '../api/support/client';
import { Operator } from './operator';
import { type ServerOptions, startServer, type TestServer, WATCH_OUTGOING } from './server';

const ENV = { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN, ...WATCH_OUTGOING };

/** Calls a route below /api/metalakes as the administrator. */
export async function administer({ url }: TestServer, method: string, path: string, body?: string | object) {
  const type = typeof body === 'string' ? 'yaml' : 'json';
  const reply = await fetch(`${url}/api/metalakes${path}`, {
    method,
    // A connection that is kept would not outlive a restart.
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}`, 'Content-Type': `application/${type}`, Connection: 'close' },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const answer = await reply.json();
  expect(reply.status, answer.message).toBe(200);
  return answer;
}

/** A file goes without its tests, which would ask for a reason at every other edit. */
const bodyOf = (bundle: string | object) =>
  typeof bundle === 'string'
    ? readFileSync(bundle, 'utf8').split(/^tests:/m)[0]
    : { version: 1, metalake: 'prod', ...bundle };

/** Tests on their worker's production server. Each fails on any error in the page. */
export const test = base.extend<
  {
    /** The metalake `prod`, as a file or as a bundle's lists. Without one, the store has no metalake. */
    bundle: string | object | undefined;
    /** With these, the test gets a server of its own. */
    settings: ServerOptions['env'];
    server: TestServer;
    me: Operator;
    another: () => Promise<Operator>;
    signedIn: (name: string) => Promise<Operator>;
  },
  { sharedServer: TestServer }
>({
  bundle: [undefined, { option: true }],
  settings: [undefined, { option: true }],
  sharedServer: [
    async ({}, use) => {
      const server = await startServer({ env: ENV });
      await use(server);
      await server.dispose();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  server: async ({ bundle, settings, sharedServer }, use) => {
    const server = settings ? await startServer({ env: { ...ENV, ...settings } }) : sharedServer;
    for (const { name } of (await administer(server, 'GET', '')).metalakes)
      await administer(server, 'DELETE', `/${encodeURIComponent(name)}?force=true`);
    if (bundle) await administer(server, 'PUT', '/prod/bundle', bodyOf(bundle));
    await use(server);
    if (settings) await server.dispose();
  },
  me: async ({ page, server }, use) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(new Operator(page, server));
    expect(errors).toEqual([]);
  },
  another: async ({ browser, server }, use) => {
    const contexts = [];
    await use(async () => {
      contexts.push(await browser.newContext());
      return new Operator(await contexts.at(-1).newPage(), server);
    });
    for (const context of contexts) await context.close();
  },
  /** The administrator gives someone a password, and they sign in in a browser of their own. */
  signedIn: async ({ me, another }, use) => {
    await me.signIn();
    await use(async (name) => {
      await me.setPassword('prod', name);
      const person = await another();
      await person.signIn(name, `the password of ${name}`);
      return person;
    });
  },
});

export { expect };
