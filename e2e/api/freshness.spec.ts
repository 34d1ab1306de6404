import { expect, test } from '@playwright/test';
import { findPostgres, startPostgres } from '../../scripts/postgres.js';
import { IS_THOROUGH } from '../../test/effort';
import { startRelay } from '../../test/relay';
import { startServer } from '../support/server';
import { ADMIN_TOKEN, connect } from './support';
import { asUser, certified, READ, replace } from './support/certified';
import { metric } from './support/metrics';

test.describe('two server processes on one PostgreSQL', () => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');
  let postgres, relay, servers, admins, auditors;

  test.beforeAll(async () => {
    postgres = await startPostgres();
    relay = await startRelay(postgres.url);
    const env = { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN, TAGWARDEN_ENCRYPTION_SECRET: 'the key of both servers' };
    const start = (url) => startServer({ env: { ...env, DATABASE_URL: url } });
    servers = await Promise.all([postgres.url, relay.url].map(start));
    admins = await Promise.all(servers.map(async ({ url }) => (await connect(url)).in('prod')));
    await replace(admins[0], certified());
    auditors = await Promise.all(admins.map((admin) => asUser(admin, 'auditor')));
  });
  test.afterAll(async () => {
    for (const server of servers ?? []) await server.dispose();
    relay?.close();
    postgres?.remove();
  });

  /** Bare `fetch`, as checking thousands of replies against the contract would take longer than the servers do. */
  async function post(server, path, body) {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}`, 'Content-Type': 'application/json' };
    const reply = await fetch(`${server.url}/api/metalakes/prod${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${path} gave ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }
  const retag = (server, list) => post(server, `/objects/TABLE/${READ.object}/tags`, { [list]: ['certified'] });
  const reasonOn = async (server) => (await post(server, '/access/check', READ)).reason;
  const catchUps = (source) =>
    Promise.all(admins.map((api) => metric(api, `tagwarden_catch_ups_total{source="${source}"}`)));

  /** The servers take turns to write. Gives what the other one decided after the untagging, and after the tagging. */
  async function round(number, between = async () => {}) {
    const [writer, checker] = number % 2 ? servers : servers.toReversed();
    await retag(writer, 'tagsToRemove');
    await between();
    const untagged = await reasonOn(checker);
    await retag(writer, 'tagsToAdd');
    return `${untagged}, ${await reasonOn(checker)}`;
  }

  test("the console's events on one server tell of a write on the other", async () => {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
    const { body } = await fetch(`${servers[1].url}/api/console/events?metalake=prod`, { headers });
    let [received, hasWritten] = ['', false];
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      const pulses = (received += text).match(/^event: pulse$/gm)?.length;
      if (pulses === 1 && !hasWritten) hasWritten = await retag(servers[0], 'tagsToRemove');
      if (pulses === 2) break;
    }
    expect(received.match(/^event: pulse$/gm)).toHaveLength(2);
    await retag(servers[0], 'tagsToAdd');
  });

  async function expectOutage(api) {
    const asked = [
      ['POST', '/access/check', READ],
      ['GET', '/access/objects?user=alice'],
      ['GET', '/api/health/ready'],
    ];
    await Promise.all(asked.map((request) => api.fails('503 Runtime', ...request)));
    expect((await fetch(`${api.origin}/api/health`)).status).toBe(503);
  }

  const ROUNDS = IS_THOROUGH ? 500 : 50;

  test(`${ROUNDS} rounds of untagging on one and checking on the other show no stale allow, and reload nothing`, async () => {
    test.setTimeout(600_000);
    const [rows, log] = [await catchUps('rows'), await catchUps('log')];
    const seen = [];
    for (let number = 0; number < ROUNDS; number++) seen.push(await round(number));
    expect(seen).toEqual(Array(ROUNDS).fill('NO_ALLOW, ALLOWED'));
    expect(await catchUps('rows')).toEqual(rows);
    expect(await catchUps('log')).toEqual(log.map((count) => count + ROUNDS));
  });

  test('nor do rounds with the database restarted between the write and the check', async () => {
    for (let number = 0; number < 6; number++) {
      const restart = async () => {
        postgres.stop();
        // In half the rounds nothing is asked meanwhile, so the servers must find out for themselves.
        if (number < 3) for (const api of [...admins, ...auditors]) await expectOutage(api);
        postgres.start();
      };
      expect(await round(number, restart)).toBe('NO_ALLOW, ALLOWED');
    }
  });

  test('one whose database hangs answers 503, and then comes back with what it missed @thorough', async () => {
    expect(await reasonOn(servers[1])).toBe('ALLOWED');
    relay.hang();
    await retag(servers[0], 'tagsToRemove');
    await Promise.all([admins[1], auditors[1]].map(expectOutage));
    expect(await metric(admins[1], 'tagwarden_database_up')).toBe(0);
    relay.resume();
    await expect.poll(async () => (await admins[1].send('GET', '/api/health/ready')).status).toBe(200);
    expect(await reasonOn(servers[1])).toBe('NO_ALLOW');
    await retag(servers[1], 'tagsToAdd');
    for (const { output } of servers) expect(output).not.toContain(new URL(postgres.url).password);
  });

  test('a listing goes on from a revision that the other server never held', async () => {
    const path = `/access/users?object=${READ.object}&limit=2`;
    await replace(admins[0], certified({ analysts: ['zoe'] }));
    const { next, revision, users } = await auditors[0].get(path);
    await retag(servers[0], 'tagsToRemove');
    expect(users).toEqual(['admin', 'alice']);
    expect(await auditors[1].get(`${path}&cursor=${next}`)).toEqual({
      code: 0,
      users: ['stew', 'zoe'],
      total: 4,
      revision,
    });
    expect((await auditors[1].get(path)).users).toEqual(['admin']);
  });
});
