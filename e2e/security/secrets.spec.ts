/** Gives a server every kind of secret, has each used and refused, and then looks for them in all that came out. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { findPostgres } from '../../scripts/postgres.js';
import { Operator } from '../support/operator';
import { startProvider } from '../support/provider';
import { ADMIN_PASSWORD, outgoingOf, TestServer, WATCH_OUTGOING, textOf } from '../support/server';
import { SHOP, startShop } from '../support/shop';

const SECRETS = {
  database: 'the d@tabase/password',
  connection: "the connection's p@ssword",
  variable: 'the password in a variable',
  mistyped: 'a mistyped p@ssword',
  user: 'the password of ann',
  administrator: ADMIN_PASSWORD,
  administratorToken: 'the-token-of-the-administrator',
  wrongToken: 'tgw_a-wrong-token',
  sessions: 'what seals the sessions',
  encryption: 'what seals the passwords',
};

const spellingsOf = (secret) => [
  secret,
  encodeURIComponent(secret),
  new URLSearchParams({ s: secret }).toString().slice(2),
  Buffer.from(secret).toString('base64url'),
  Buffer.from(secret).toString('hex'),
];

/** Names each secret that is in a text, and that text. */
const leaks = (secrets, texts) =>
  Object.entries(secrets).flatMap(([name, secret]) =>
    Object.entries(texts)
      .filter(([, text]) => spellingsOf(secret).some((spelling) => text.includes(spelling)))
      .map(([place]) => `${name} in ${place}`),
  );

test.skip(!findPostgres(), 'PostgreSQL is not installed');

let shop, provider, server;
test.beforeAll(async () => {
  [shop, provider] = await Promise.all([startShop(), startProvider()]);
  await shop.sql(`CREATE ROLE keeper LOGIN PASSWORD $$${SECRETS.database}$$;
    CREATE ROLE reader LOGIN PASSWORD $$${SECRETS.connection}$$ IN ROLE reporting;
    CREATE ROLE other LOGIN PASSWORD $$${SECRETS.variable}$$`);
  await shop.sql('CREATE DATABASE store OWNER keeper');
});
test.afterEach(() => server.dispose());
test.afterAll(() => {
  provider.close();
  shop.remove();
});

const urlOf = (user, password, database = 'postgres') =>
  `postgresql://${user}:${encodeURIComponent(password)}@${new URL(shop.url).host}/${database}`;

test('no secret is in a log, an export, a metric, an error or a page, or stored in the clear', async ({
  page,
  request,
}, info) => {
  const decisionLog = info.outputPath('decisions.jsonl');
  const env = {
    ...WATCH_OUTGOING,
    ...provider.env,
    TAGWARDEN_OIDC_METALAKE: 'prod',
    DATABASE_URL: urlOf('keeper', SECRETS.database, 'store'),
    SHOP_PASSWORD: SECRETS.variable,
    TAGWARDEN_ADMIN_TOKEN: SECRETS.administratorToken,
    NEXTAUTH_SECRET: SECRETS.sessions,
    TAGWARDEN_ENCRYPTION_SECRET: SECRETS.encryption,
    TAGWARDEN_LOG_LEVEL: 'debug',
    TAGWARDEN_DECISION_LOG: decisionLog,
  };
  server = new TestServer({ env });
  await server.start();
  provider.allow(server.url);

  const texts = {};
  let count = 0;
  async function call(status, line, data?, token = SECRETS.administratorToken) {
    const [method, path] = line.split(' ');
    const url = server.url + (path.startsWith('/api') ? path : `/api/metalakes/prod${path}`);
    const reply = await request.fetch(url, { method, data, headers: { Authorization: `Bearer ${token}` } });
    const text = await reply.text();
    expect(reply.status(), `${line}: ${text}`).toBe(status);
    texts[`reply ${++count}, to ${line}`] = JSON.stringify(reply.headers()) + text;
  }

  await call(200, 'PUT /bundle', { version: 1, metalake: 'prod', ...SHOP });
  const made = await request.post(`${server.url}/api/metalakes/prod/users/ann/tokens`, {
    headers: { Authorization: `Bearer ${SECRETS.administratorToken}` },
    data: { name: 'ci' },
  });
  const { token } = await made.json();
  await call(200, 'POST /access/check', { user: 'ann', action: 'SELECT_TABLE', object: 'shop.sales.leads' }, token);
  await call(403, 'GET /connections', undefined, token);
  await call(401, 'GET /bundle', undefined, SECRETS.wrongToken);

  await call(200, 'PUT /connections/shop', { url: urlOf('reader', SECRETS.connection), catalog: 'copy' });
  await call(200, 'PUT /connections/other', { url: urlOf('other', ''), passwordVariable: 'SHOP_PASSWORD' });
  await call(400, 'PUT /connections/wrong', { url: urlOf('reader', SECRETS.mistyped) });
  await call(400, 'PUT /connections/wrong', { url: urlOf('reader', SECRETS.connection).replace('%40', '#') });
  await call(400, 'PUT /connections/wrong', `{ "password": ${SECRETS.connection} }`);
  await call(200, 'POST /imports', { connection: 'shop' });
  const target = { kind: 'postgresql', catalog: 'shop' };
  await call(200, 'PUT /targets/db', { ...target, url: shop.url });
  await call(200, 'POST /targets/db/rollout');
  await call(200, 'POST /targets/db/verify');
  await call(200, 'PUT /targets/wrong', {
    ...target,
    catalog: 'copy',
    url: urlOf('reader', SECRETS.mistyped, 'store'),
  });
  await call(400, 'POST /targets/wrong/rollout');

  const me = new Operator(page, server);
  await page.goto(`${server.url}/signin`);
  // A password is easily typed into the wrong field.
  await me.fill('Name', SECRETS.mistyped);
  await me.fill('Password', SECRETS.mistyped);
  await Promise.all([page.waitForResponse(/callback\/credentials/), me.click('Sign in')]);
  await me.signInByForm();
  await me.find('ann');
  await me.click('Set password');
  await me.fill('New password', SECRETS.user);
  await me.save('Set password');
  await page.request.get(`${server.url}/api/auth/callback/oidc?code=made-up&state=made-up`);
  const replies = [];
  page.on('response', (response) => replies.push(textOf(response)));
  const main = page.getByRole('main');
  await me.go('Import');
  await me.click('Database');
  await expect(main).toContainText('reader@');
  await me.go('Rollout');
  await expect(main).toContainText('wrong');
  await me.go('Security log');
  await expect(main).toContainText('reader@');
  texts['the console'] = (await Promise.all(replies)).join('\n');
  const cookie = (await page.context().cookies()).find(({ name }) => name.endsWith('session-token')).value;

  await page.context().clearCookies();
  provider.people.set('u-1', { preferred_username: 'zoe' });
  await page.goto(`${server.url}/signin`);
  await me.click('Continue with Acme ID');
  await page.getByLabel('Login').fill('u-1');
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByRole('link', { name: 'Account of zoe' })).toBeVisible();
  await page.goto('about:blank');

  const exports = ['/bundle', '/access/review', '/history', '/connections', '/targets', '/users/ann/tokens'];
  for (const path of [...exports, '/api/console/download?metalake=prod&format=yaml', '/api/metrics'])
    await call(200, `GET ${path}`);

  // The engine's own text of every row, so that nothing depends on which tables there are.
  const [{ stored }] = await shop.sql(`SELECT database_to_xml(true, false, '')::text AS stored`, 'store');
  expect(stored).toContain('scrypt$');

  await shop.sql(`ALTER ROLE keeper PASSWORD 'changed'`);
  await shop.sql(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'keeper'`);
  await call(503, 'GET /bundle');
  await call(503, 'GET /api/health');
  await server.stop();

  const secrets = {
    ...SECRETS,
    token,
    cookie,
    target: new URL(shop.url).password,
    provider: provider.env.TAGWARDEN_OIDC_CLIENT_SECRET,
  };
  Object.assign(texts, { stored, log: server.output, decisions: readFileSync(decisionLog, 'utf8') });
  expect(leaks(secrets, texts)).toEqual([]);
  expect(leaks(secrets, { settings: JSON.stringify(env) })).toContain('database in settings');
  expect(outgoingOf(server)).toEqual([new URL(shop.url).host, new URL(provider.issuer).host].sort());
});

test('a start that fails does not print the password of the database', async () => {
  const wrong = urlOf('keeper', SECRETS.mistyped, 'store');
  const inQuery = `${urlOf('keeper', '', 'store')}?password=${encodeURIComponent(SECRETS.mistyped)}`;
  server = new TestServer({ isFirstStart: true });
  for (const DATABASE_URL of [
    wrong,
    inQuery,
    wrong.replace('postgresql', 'mysql'),
    wrong.replace('/store', 'x/store'),
  ]) {
    expect(await server.launch({ DATABASE_URL })).toBe(2);
    expect(server.output).toContain('DATABASE_URL');
    expect(leaks(SECRETS, { output: server.output })).toEqual([]);
  }
});

test('a second server on a database says that it has another key, until it is given the first one @thorough', async () => {
  await shop.sql(`CREATE ROLE sharer LOGIN PASSWORD $$${SECRETS.database}$$`);
  await shop.sql('CREATE DATABASE shared OWNER sharer');
  const env = { DATABASE_URL: urlOf('sharer', SECRETS.database, 'shared') };
  const second = new TestServer({ env });
  server = new TestServer({ env });
  try {
    await server.start();
    const file = join(server.data, 'secret.key');
    const key = readFileSync(file, 'utf8').trim();
    expect(server.output).toContain(`The encryption key is in ${file}`);
    expect(server.output).not.toMatch(new RegExp(`WARNING|${key}`));

    await second.start();
    expect(second.output).toMatch(/WARNING[^]*set TAGWARDEN_ENCRYPTION_SECRET/);
    await second.stop();
    await second.start({ ...env, TAGWARDEN_ENCRYPTION_SECRET: key });
    expect(second.output).not.toContain('WARNING');
  } finally {
    await second.dispose();
  }
});
