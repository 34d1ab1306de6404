import { findPostgres } from '../../scripts/postgres.js';
import { startCommand } from '../support/command';
import { SHOP, startShop } from '../support/shop';
import { listenSilently } from '../support/silent';
import { ADMIN_TOKEN, covers, expect, test } from './support';

/** Nothing calls these: the server reaches an engine only once something has been rolled out to it. */
const LINK = { kind: 'postgresql', catalog: 'shop', url: 'postgresql://owner:hunter22@127.0.0.1:5432/shop' };
const TRINO = { kind: 'trino', catalog: 'shop', url: 'http://127.0.0.1:8080' };
const tokenOf = async (api, user) => (await api.send('POST', `/users/${user}/tokens`, { name: 'ci' })).body.token;

test('a kind, a catalog and a URL link a target of any name, whose password is never shown', async ({ load }) => {
  const api = await load(SHOP);
  const path = `/targets/${encodeURIComponent('a/b% Zoë')}`;
  await api.put(`${path}?dryRun=true`, LINK);
  await api.fails('404 NotFound', 'GET', path);
  const url = 'postgresql://owner@127.0.0.1:5432/shop';
  expect((await api.put(path, LINK)).target).toMatchObject({
    name: 'a/b% Zoë',
    url,
    standing: 'new',
    automatic: false,
  });
  await api.put(path, { ...LINK, url, loginRules: ['lowerCase'], users: [{ user: 'bot' }] });
  const { targets } = await api.get('/targets');
  expect(targets).toMatchObject([{ hasPassword: true, loginRules: ['lowerCase'], users: [{ user: 'bot' }] }]);
  expect(JSON.stringify([targets, await api.get(path), await api.get('/bundle')])).not.toContain('hunter22');
  await api.delete(path);
  await api.fails('404 NotFound', 'DELETE', path);
  await api.in('missing').fails('404 NoSuchMetalake', 'GET', '/targets');
});

test('bad settings are refused at their field', async ({ load }) => {
  const api = await load(SHOP);
  for (const [field, body] of [
    ['kind', { ...LINK, kind: 'mysql' }],
    ['catalog', { ...LINK, catalog: 'shop.sales' }],
    ['url', { ...LINK, url: TRINO.url }],
    ['url', { ...LINK, url: 'hunter22' }],
    ['users', { ...LINK, users: [{ user: 'anne', login: 'a' }] }],
    ['users', { ...LINK, users: [{ user: 'ann', login: 'a' }, { user: 'ann' }] }],
    ['schemas', { ...LINK, schemas: [{ schema: 'sale', as: 's' }] }],
    ['under', { ...LINK, under: 'db' }],
    ['operators', { ...LINK, operators: ['nobody'] }],
    ['rulesFile', { ...LINK, rulesFile: '/etc/rules.json' }],
    ['rulesFile', { ...TRINO, rulesFile: 'rules.json' }],
    ['automatic', { ...TRINO, automatic: true }],
  ]) {
    const { faults, message } = await api.fails('400 IllegalArgument', 'PUT', '/targets/t', body);
    expect([faults[0].path[0], message.includes('hunter22')]).toEqual([field, false]);
  }
  expect((await api.get('/targets')).targets).toEqual([]);
});

test("schemas named for the URL's database are the ones covered", async ({ load }) => {
  const api = await load({
    objects: ['server.shop:public.t', 'server.hr:public.t'].map((fullName) => ({ type: 'TABLE', fullName })),
  });
  expect((await api.put('/targets/t', { ...LINK, catalog: 'server' })).target.under).toBe('shop');
});

test('a plan names the targets that it touches', async ({ load }) => {
  const api = await load({ ...SHOP, objects: [...SHOP.objects, { type: 'CATALOG', fullName: 'hr' }] });
  await api.put('/targets/db', LINK);
  await api.put('/targets/people', { ...LINK, catalog: 'hr' });
  expect((await api.post('/objects/table/shop.sales.leads/tags?dryRun=true', { tagsToAdd: ['open'] })).targets).toEqual(
    ['db'],
  );
  expect((await api.post('/tags?dryRun=true', { name: 'new' })).targets).toBeUndefined();
});

test("an operator says what became of Trino's rules, and older word changes nothing", async ({ load }) => {
  const api = await load(SHOP);
  // The server may check on Trino as soon as it has rules. A refused call would make the standing unknown, so it waits.
  const { silent, host } = await listenSilently();
  const url = `http://${host}`;
  const { digest } = (await api.put('/targets/lake', { ...TRINO, url, operators: ['bot'] })).target;
  const [bot, ann] = [api.as(await tokenOf(api, 'bot')), api.as(await tokenOf(api, 'ann'))];
  const written = { revision: 1, at: new Date().toISOString(), digest, rules: 7 };
  await bot.put('/targets/lake/failure', { message: 'The disk is full.' });
  expect((await bot.get('/targets/lake')).target.failure.message).toBe('The disk is full.');
  await bot.put('/targets/lake/written', written);
  await bot.put('/targets/lake/written', { ...written, revision: 0, digest: 'older' });
  const { target } = await bot.get('/targets/lake');
  expect([target.standing, target.rolledOut.steps, target.failure]).toEqual(['current', 7, undefined]);

  await bot.fails('400 IllegalArgument', 'PUT', '/targets/lake/written', { ...written, revision: 2 });
  await bot.fails('403 Forbidden', 'PUT', '/targets/lake/written', { ...written, digest: 'removed' });
  await bot.fails('403 Forbidden', 'PUT', '/targets/lake', TRINO);
  await bot.fails('400 IllegalArgument', 'POST', '/targets/lake/rollout');
  await ann.fails('404 NotFound', 'PUT', '/targets/lake/failure', { message: 'x' });
  await ann.fails('404 NotFound', 'POST', '/targets/lake/verify');
  expect((await api.delete('?force=true&dryRun=true')).accessLeftIn).toEqual(['lake']);
  await api.fails('400 IllegalArgument', 'DELETE', '/targets/lake');
  await api.delete('/targets/lake?force=true');
  silent.close();
});

test.describe('with PostgreSQL', () => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');
  let shop;
  test.beforeAll(async () => void (shop = await startShop()));
  test.afterAll(() => shop?.remove());
  const count = () =>
    shop.asAnn('SELECT count(region)::int FROM sales.customers').then(
      ([{ count }]) => count,
      ({ code }) => code,
    );

  test('the routes preview, roll out, verify and remove', async ({ load }) => {
    const api = await load(SHOP);
    await api.put('/targets/db', { ...LINK, url: shop.url });
    const { rollout } = await api.post('/targets/db/rollout?dryRun=true');
    expect(rollout.rowSecurity).toEqual([{ object: 'shop.sales.customers' }]);
    await api.fails('409 OptimisticLock', 'POST', '/targets/db/rollout?digest=another');
    expect(await count()).toBe('42501');
    await api.post(`/targets/db/rollout?digest=${rollout.digest}`);
    expect([await count(), (await api.post('/targets/db/verify')).verification.errors]).toEqual([1, 0]);
    await api.post('/targets/db/rollout?remove=true');
    expect(await count()).toBe('42501');
  });

  test('the commands ask first, and exit with 0, 1 or 2', async ({ load, server }) => {
    const api = await load(SHOP);
    await api.put('/targets/db', { ...LINK, url: shop.url });
    function run(line: string, answer = '') {
      const { stdin, done } = startCommand(server.url, ADMIN_TOKEN, [...line.split(' '), '--metalake', api.metalake]);
      stdin.end(answer);
      return done;
    }
    expect(await run('rollout db --dry-run')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Row security is turned on[^]*no login "bot"[^]*CREATE ROLE .*;/),
    });
    expect([(await run('rollout db')).status, (await run('rollout db', 'n\n')).status, await count()]).toEqual([
      2,
      1,
      '42501',
    ]);
    expect(await run('rollout db', 'y\n')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('in the schema "tagwarden_sales"'),
    });
    expect(JSON.parse((await run('rollout db --yes --json')).stdout)).toMatchObject({
      applied: true,
      revision: 1,
      steps: [],
    });
    expect((await run('verify db')).status).toBe(0);
    await shop.sql('GRANT SELECT ON sales.leads TO ann');
    const { status, stdout } = await run('verify db --json');
    expect([status, JSON.parse(stdout).drift[0]]).toMatchObject([1, { severity: 'error', object: 'shop.sales.leads' }]);
    expect((await run('verify db')).stdout).toMatch(
      /Error: "ann" holds SELECT on shop.sales.leads\n {2}Cure: .*\n {4}REVOKE SELECT ON TABLE "sales"."leads" FROM "ann";/,
    );
    expect(await run('verify dp')).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean "db"') });
    expect(await run('rollout db --watch --yes')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('switch'),
    });

    shop.stop();
    for (const line of ['rollout db --yes', 'verify db'])
      expect(await run(line)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('Cannot connect to postgresql://'),
      });
    shop.start();
    expect([(await run('rollout db --remove --yes')).status, await count()]).toEqual([0, '42501']);
  });

  covers('Targets');
});
