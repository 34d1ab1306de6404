import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { findPostgres, startPostgres } from '../scripts/postgres.js';
import { ADMIN_PASSWORD, sendPassword, TestServer } from './support/server';

const servers = [];
const newServer = (options?) => servers[servers.push(new TestServer(options)) - 1];
test.afterEach(async () => {
  for (const server of servers.splice(0).reverse()) await server.dispose();
});

const signedInAs = async (request, url) => (await (await request.get(`${url}/api/auth/session`)).json()).user?.name;

/** Fails to start, and gives the one line that it printed. */
async function refusalOf(server) {
  expect(await server.launch()).toBe(2);
  expect(server.output.trimEnd().split('\n')).toHaveLength(1);
  return server.output;
}

test('the generated password is printed once, and it and its session outlive a restart', async ({ request }) => {
  const server = newServer({ isFirstStart: true, env: { TAGWARDEN_ADMIN_PASSWORD: '' } });
  await server.start();
  await expect.poll(() => server.output).toContain('only this once');
  const [, password] = /Password: +(\S+)/.exec(server.output);

  expect((await sendPassword(request, server.url, 'wrong')).status()).toBe(401);
  expect(await signedInAs(request, server.url)).toBeUndefined();
  for (const url of [server.url, server.url.replace('127.0.0.1', 'localhost')]) {
    expect(await (await sendPassword(request, url, password)).json()).toEqual({ url });
    expect(await signedInAs(request, url)).toBe('admin');
  }

  expect(await server.stop('SIGINT')).toBe(0);
  await server.start();
  expect(await signedInAs(request, server.url)).toBe('admin');
  expect((await sendPassword(request, server.url, password)).status()).toBe(200);
  expect(server.output).not.toContain('Password');
  expect((await sendPassword(request, server.url, 'x'.repeat(40_000))).status()).toBe(413);
});

test('a second process is refused the folder and the port, but a restart after kill -9 works @thorough', async ({
  request,
}) => {
  const server = newServer({ bundle: 'cases/owners.yaml' });
  await server.start();
  expect(server.output).toContain('Loaded cases/owners.yaml');

  expect(await refusalOf(newServer({ data: server.data }))).toContain('is in use by another Tagwarden process');
  expect(await refusalOf(newServer({ port: Number(new URL(server.url).port) }))).toContain('is already in use');

  const health = await request.get(`${server.url}/api/health`);
  expect(await health.json()).toEqual({ status: 'ok' });
  expect(health.headers()).toMatchObject({ 'x-frame-options': 'DENY', 'x-content-type-options': 'nosniff' });

  await server.kill();
  await server.start();
  expect(server.output).toContain('The store is not empty');
  expect(await server.stop('SIGTERM')).toBe(0);
});

test('a route takes the token or a session, and nothing else', async ({ request }) => {
  const server = newServer({ bundle: 'cases/owners.yaml', env: { TAGWARDEN_ADMIN_TOKEN: 'the-token' } });
  await server.start();
  const statusWith = async (token?) => {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    return (await request.post(`${server.url}/api/console/totals?metalake=prod`, { headers, data: {} })).status();
  };
  expect([await statusWith(), await statusWith('wrong'), await statusWith('the-token')]).toEqual([401, 401, 200]);
  await sendPassword(request, server.url, ADMIN_PASSWORD);
  expect([await statusWith(), await statusWith('wrong')]).toEqual([200, 401]);
});

test('a faulty bundle is refused with its line', async () => {
  const { data } = newServer();
  const bundle = join(data, 'faulty.yaml');
  writeFileSync(
    bundle,
    'version: 1\nmetalake: prod\nroles: [{ name: analyst }]\nusers: [{ name: a, roles: [Analyst] }]',
  );
  expect(await refusalOf(newServer({ data, bundle }))).toMatch(/faulty.yaml:4: .*Did you mean "analyst"/);
});

test('without its PostgreSQL server it is unhealthy, and does not start', async ({ request }) => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');
  const postgres = await startPostgres();
  const options = { env: { DATABASE_URL: postgres.url } };
  const server = newServer(options);
  await server.start();
  const health = async () => (await request.get(`${server.url}/api/health`)).status();
  expect(await health()).toBe(200);

  postgres.stop();
  expect(await health()).toBe(503);
  const line = await refusalOf(newServer(options));
  expect(line).toContain('Cannot open the database that DATABASE_URL names');
  expect(line).not.toContain(new URL(postgres.url).password);

  postgres.start();
  expect(await health()).toBe(200);
  postgres.remove();
});
