import { readdirSync, readFileSync } from 'node:fs';
import { covers, expect, test } from './support';

test('the version is one that Gravitino’s clients accept, and the caller is named', async ({ admin }) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect((await admin.get('/api/version')).version).toMatchObject({
    version: `2.0.0-tagwarden.${version}`,
    compileDate: expect.stringMatching(/^\d{4}-/),
  });
  expect(await admin.get('/api/authn/me')).toEqual({ code: 0, principal: 'admin' });
  for (const path of ['/api/version', '/api/authn/me', '/api/openapi.json'])
    await admin.as(undefined).fails('401 Unauthorized', 'GET', path);
});

test('each heading of the OpenAPI document has a file that tests its routes', async ({ admin }) => {
  const { openapi, tags } = await admin.get('/api/openapi.json');
  expect(openapi).toBe('3.1.0');
  const claims = readdirSync('e2e/api')
    .filter((file) => file.endsWith('.spec.ts'))
    .flatMap((file) => readFileSync(`e2e/api/${file}`, 'utf8').match(/^ *covers\([^)]*/gm) ?? [])
    .join();
  expect(tags.filter(({ name }) => !claims.includes(`'${name}'`))).toEqual([]);
});

test('every write takes a dry run', ({ admin }) => {
  const without = admin.contract.operations.filter(
    ({ method, hasDryRun, responses }) => method !== 'get' && responses[200] && !hasDryRun,
  );
  expect(without.map(({ path }) => path)).toEqual([
    '/api/metalakes/{metalake}/targets/{name}/verify',
    '/api/metalakes/{metalake}/access/check',
  ]);
});

test('a bundle goes in, and comes out as JSON or YAML', async ({ load }) => {
  const api = await load();
  expect(await api.put('/bundle', { version: 1, metalake: 'x', users: [{ name: 'ann' }] })).toEqual({
    code: 0,
    revision: 2,
    changed: true,
  });
  expect((await api.get('/bundle')).users).toEqual([{ name: 'admin' }, { name: 'ann' }]);
  expect(await api.get('/bundle?format=yaml')).toContain('name: ann');
  await api.fails('400 IllegalArgument', 'PUT', '/bundle', { version: 2 });
  await api.in('nowhere').fails('404 NoSuchMetalake', 'GET', '/bundle');
});

covers('Server', 'Bundle');
