import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ADMIN_PASSWORD, sendPassword, startServer, TestServer } from '../support/server';
import { ADMIN_TOKEN, connect, covers, expect, test } from './support';
import { asUser, certified, READ, replace } from './support/certified';
import { metric } from './support/metrics';

const jsonLines = (text) => (text.match(/^\{.*\n/gm) ?? []).map((line) => JSON.parse(line));

test('readiness needs no sign-in', async ({ admin }) => {
  expect(await admin.as(undefined).get('/api/health/ready')).toEqual({ code: 0, status: 'ready' });
  await admin.fails('400 IllegalArgument', 'GET', '/api/health/ready?verbose=true');
});

test('metrics take any token, count requests and decisions, and hold no name that a caller chose', async ({
  load,
  request,
}) => {
  const api = await load(certified());
  const bob = await asUser(api, 'bob');
  await api.as(undefined).fails('401 Unauthorized', 'GET', '/api/metrics');
  const names = [
    'tagwarden_decisions_total{reason="ALLOWED"}',
    'tagwarden_decisions_total{reason="NO_ALLOW"}',
    'tagwarden_http_request_duration_seconds_count{method="POST",route="/api/metalakes/{metalake}/access/check",status="200"}',
  ];
  const counts = () => Promise.all(names.map((name) => metric(bob, name)));
  const before = await counts();
  await api.post('/access/check', { requests: [READ, READ, { ...READ, user: 'bob' }] });
  await expect.poll(async () => (await counts()).map((count, i) => count - before[i])).toEqual([2, 1, 1]);

  await api.in('chosen').fails('404 NoSuchMetalake', 'GET', '/findings');
  await api.fails('404 NotFound', 'PROPFIND', '/api/chosen');
  for (const path of ['/chosen', '/_next/chosen', '/api/auth/chosen']) await request.get(api.origin + path);
  const text = await bob.get('/api/metrics');
  expect(text).toContain('method="OTHER",route="/api",status="404"');
  expect(text).toMatch(/^tagwarden_database_up 1$/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
  expect(text).not.toMatch(/chosen|alice|PROPFIND/);
});

test('the logs tell of requests and decisions, and of no secret', async ({ request }) => {
  const folder = mkdtempSync(join(tmpdir(), 'tagwarden-logs-'));
  const file = join(folder, 'decisions.jsonl');
  const server = await startServer({
    env: { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN, TAGWARDEN_LOG_LEVEL: 'debug', TAGWARDEN_DECISION_LOG: file },
  });
  try {
    const api = (await connect(server.url)).in('prod');
    await replace(api, certified());
    const { token } = (await api.send('POST', '/users/alice/tokens', { name: 'test' })).body;
    const forged = 'x\n{"allowed":true}';
    const { headers } = await api
      .as(token)
      .send('POST', '/access/check', { requests: [READ, 7, { ...READ, object: forged }] });
    const source = { requestId: headers['x-request-id'], metalake: 'prod', caller: 'alice' };
    expect(jsonLines(readFileSync(file, 'utf8'))).toMatchObject([
      { ...source, revision: 1, ...READ, allowed: true, reason: 'ALLOWED', masks: { email: 'HASH' } },
      { ...source, object: forged, allowed: false, reason: 'UNKNOWN_OBJECT' },
    ]);
    expect(statSync(file).mode & 0o077).toBe(0);

    // It follows a rotation, and without it nothing is decided.
    renameSync(file, `${file}.1`);
    mkdirSync(file);
    expect((await api.fails('503 Runtime', 'POST', '/access/check', READ)).message).toContain('decision log');
    rmSync(file, { recursive: true });
    await api.post('/access/check', READ);
    expect(jsonLines(readFileSync(file, 'utf8'))).toHaveLength(1);

    for (const password of ['a mistyped password', ADMIN_PASSWORD]) await sendPassword(request, server.url, password);
    const { cookies } = await request.storageState();
    expect(cookies.map(({ name }) => name)).toContain('next-auth.session-token');
    await request.get(`${server.url}/invitation/in-a-path?key=in-a-query`);
    await api.as('a-wrong-token').fails('401 Unauthorized', 'GET', '/findings');
    await server.stop();

    const lines = jsonLines(server.output);
    for (const line of [
      { level: 'debug', ...source, method: 'POST', route: '/api/metalakes/{metalake}/access/check', status: 200 },
      { level: 'info', method: 'PUT', route: '/api/metalakes/{metalake}/bundle', caller: 'admin', status: 200 },
      { level: 'info', status: 401, route: '/api/metalakes/{metalake}/findings' },
      {
        level: 'error',
        requestId: expect.any(String),
        err: expect.objectContaining({ message: expect.stringContaining('EISDIR') }),
      },
    ]) {
      expect(lines).toContainEqual(expect.objectContaining(line));
    }
    const typed = ['a mistyped password', 'a-wrong-token', 'in-a-path', 'in-a-query'];
    const held = cookies.filter(({ name }) => name.endsWith('token')).map(({ value }) => value);
    for (const secret of [ADMIN_TOKEN, ADMIN_PASSWORD, token, ...typed, ...held])
      expect(server.output).not.toContain(secret);
  } finally {
    await server.dispose();
    rmSync(folder, { recursive: true });
  }
});

test('a server does not start with a decision log that it cannot write', async () => {
  const server = new TestServer({ env: { TAGWARDEN_DECISION_LOG: 'package.json/decisions' } });
  expect(await server.launch()).toBe(2);
  expect(server.output).toContain('"package.json/decisions", which cannot be written');
  await server.dispose();
});

covers('Operations');
