/** The front process and its worker: what each answers, and what is left when the worker ends. */
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { LIMITS } from '../lib/model/limits';
import { many, NO_MEMORY, SHEETS } from '../test/small-heap';
import { ADMIN_TOKEN, connect } from './api/support';
import { asUser, certified, READ, replace } from './api/support/certified';
import { exchange } from './api/support/client';
import { startServer } from './support/server';
import { listenSilently } from './support/silent';

const LAKE = '/api/metalakes/prod';
const TABLES = '/catalogs/lakehouse/schemas/finance/tables';
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

let server, admin, token;
test.beforeAll(async () => {
  server = await startServer({ env: { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN, NODE_OPTIONS: '--max-old-space-size=256' } });
  admin = (await connect(server.url)).in('prod');
  await replace(admin, certified());
  ({ token } = await admin.post('/users/bob/tokens', { name: 'test' }));
});
test.afterAll(() => server.dispose());

const reason = async (api = admin) => (await api.post('/access/check', READ)).reason;

/** Sends the head of a request and one byte of its body. */
function begin(path, headers, length) {
  const sized = { ...headers, 'Content-Length': length };
  const sent = request(server.url, { path, method: 'POST', headers: sized, agent: false }).on('error', () => {});
  sent.write(' ');
  const reply = new Promise((resolve) => sent.once('response', resolve));
  return { sent, reply };
}

test('a check is answered while the worker can do nothing', async () => {
  const auditor = await asUser(admin, 'auditor');
  const { worker } = server;
  process.kill(worker, 'SIGSTOP');
  const tags = admin.get('/tags');
  try {
    expect(await reason(auditor)).toBe('ALLOWED');
    expect(await admin.get('/api/health/ready')).toMatchObject({ status: 'ready' });
  } finally {
    process.kill(worker, 'SIGCONT');
  }
  expect((await tags).names).toContain('certified');
});

test('the front process misses no write and no revoked token, though it remembers its look-ups', async () => {
  for (let round = 0; round < 10; round++) {
    const made = await admin.post('/users/auditor/tokens', { name: 'brief' });
    const auditor = admin.as(made.token);
    for (const [list, expected] of [
      ['tagsToRemove', 'NO_ALLOW'],
      ['tagsToAdd', 'ALLOWED'],
    ]) {
      await admin.post(`/objects/TABLE/${READ.object}/tags`, { [list]: ['certified'] });
      expect([await reason(auditor), await reason(auditor)]).toEqual([expected, expected]);
    }
    await admin.delete(`/users/auditor/tokens/${made.id}`);
    await auditor.fails('401 Unauthorized', 'POST', '/access/check', READ);
  }
});

test('work that outgrows the worker is refused, nothing is written, and the server goes on', async () => {
  const [{ worker }, before] = [server, await admin.get('/bundle')];
  const body = `{ "name": "a", "allowedValues": [${many(5_000_000, () => '{}', ',')}] }`;
  expect((await admin.fails('400 IllegalArgument', 'POST', '/tags', body)).message).toContain(NO_MEMORY);
  expect(await reason()).toBe('ALLOWED');
  expect(await admin.get('/bundle')).toEqual(before);
  expect(server.worker).not.toBe(worker);
  await admin.post('/tags', { name: 'after' });
});

test('an import in the console that outgrows the worker ends its progress with the refusal @thorough', async () => {
  const body = new FormData();
  body.append('file', new Blob([SHEETS['dense.csv'][0]]), 'dense.csv');
  const init = { method: 'POST', headers: bearer(ADMIN_TOKEN), body };
  const lines = (await (await fetch(`${server.url}/api/console/import?metalake=prod`, init)).text()).trim().split('\n');
  expect(JSON.parse(lines[0])).toHaveProperty('stage');
  expect(JSON.parse(lines.at(-1)).faults[0].message).toContain(NO_MEMORY);
  await admin.get('/tags');
});

test('requests that are lost together are not blamed, and say that a write is whole or absent @thorough', async () => {
  const waiting = [1, 2].map(() => begin(`${LAKE}/tags`, bearer(ADMIN_TOKEN), 100));
  await admin.get('/tags');
  process.kill(server.worker, 'SIGKILL');
  for (const { sent, reply } of waiting) {
    expect((await reply).statusCode).toBe(503);
    expect((await json(await reply)).message).toMatch(/or on other work that was under way.*whole or absent/);
    sent.destroy();
  }
  expect((await admin.get('/tags')).names).toContain('certified');
});

/** Ends the worker under one request, and gives that request's status. */
async function statusOfLost() {
  const { sent, reply } = begin(`${LAKE}/tags`, bearer(ADMIN_TOKEN), 100);
  await admin.get('/tags');
  process.kill(server.worker, 'SIGKILL');
  const { statusCode } = await reply;
  sent.destroy();
  return statusCode;
}

test('nor is a request blamed after another was abandoned, or beside a rollout, whose target says so @thorough', async () => {
  const abandoned = begin(`${LAKE}/tags`, bearer(ADMIN_TOKEN), 100);
  await admin.get('/tags');
  abandoned.sent.destroy();
  expect(await statusOfLost()).toBe(503);
  expect(await statusOfLost()).toBe(400);

  const { silent, host } = await listenSilently();
  const called = once(silent, 'connection');
  const url = `postgresql://owner@${host}/lake`;
  await admin.put('/targets/db', { kind: 'postgresql', catalog: 'lake', url, automatic: true });
  await called;
  expect(await statusOfLost()).toBe(503);
  const failure = async () => (await admin.get('/targets/db')).target.failure?.message;
  await expect.poll(failure).toMatch(/out of memory on this target's rollout/);
  await admin.delete('/targets/db?force=true');
  silent.close();
});

test('32 bodies of 15 MiB from a member with no privilege are refused unread, wherever they are sent', async () => {
  const { worker } = server;
  for (const [path, headers, refusal] of [
    [LAKE + TABLES, bearer(token), 'takes a privilege'],
    ['/api/console/preview?metalake=prod', bearer(token), 'takes a privilege'],
    ['/m/prod', { ...bearer(token), 'next-action': 'any' }, 'takes a privilege'],
    ['/m/prod', { 'next-action': 'any' }, 'sign in'],
    ['/api/auth/../../m/prod', { 'next-action': 'any' }, 'sign in'],
  ]) {
    for (const { sent, reply } of Array.from({ length: 32 }, () => begin(path, headers, 15 * 2 ** 20))) {
      expect((await json(await reply)).message, path).toContain(refusal);
      sent.destroy();
    }
  }
  expect(server.worker).toBe(worker);
});

test('such a member may send a body in chunks, up to the same size', async () => {
  const send = (padding) => {
    const headers = { ...bearer(token), 'Transfer-Encoding': 'chunked', 'Content-Length': undefined };
    const body = ' '.repeat(padding) + JSON.stringify({ ...READ, user: 'bob' });
    return exchange(server.url, 'POST', `${LAKE}/access/check`, headers, body);
  };
  expect((await send(LIMITS.memberBytes - 1000)).body.reason).toBe('NO_ALLOW');
  expect((await send(LIMITS.memberBytes)).status).toBe(403);
});

test("one caller's large bodies take turns, so 32 of them fit where one does @thorough", async () => {
  const { worker } = server;
  const body = `{ "name": "a", "unknown": [${many(1_000_000, () => '{}', ',')}] }`;
  const replies = await Promise.all(Array.from({ length: 32 }, () => admin.send('POST', TABLES, body)));
  for (const { body } of replies) expect(body.message).toContain('Unknown key "unknown"');
  expect(server.worker).toBe(worker);
});

test('a large body is answered when only Next resolves its URL to the API', async () => {
  const body = ' '.repeat(2 * LIMITS.smallBodyBytes) + JSON.stringify(READ);
  const url = `/page/..${LAKE}/access/check`;
  expect((await exchange(server.url, 'POST', url, bearer(ADMIN_TOKEN), body)).body.reason).toBe('ALLOWED');
});

test('past the requests that one caller may have under way, that caller alone is refused @thorough', async () => {
  const waiting = [];
  for (let count = 0; count < LIMITS.requestsPerCaller; count++) {
    waiting.push(begin(`${LAKE}/tags`, bearer(token), 100));
    await once(waiting.at(-1).sent, 'socket').then(([socket]) => once(socket, 'connect'));
  }
  const status = async () => (await admin.as(token).send('GET', '/api/authn/me')).status;
  await expect.poll(status).toBe(429);
  await admin.get('/tags');
  for (const { sent } of waiting) sent.destroy();
  await expect.poll(status).toBe(200);
});

test('no request line or header ends the front process', async () => {
  for (const path of ['/', '//', '/?a', '*', '/api', '/api/', '/api/?', '/api//', 'http://localhost/api/health'])
    for (const headers of [{}, { Host: 'a b' }, { 'Transfer-Encoding': 'chunked', Trailer: 'x' }, { Upgrade: 'h2c' }])
      for (const method of ['GET', 'OPTIONS']) await exchange(server.url, method, path, headers);
  expect(await reason()).toBe('ALLOWED');
});
