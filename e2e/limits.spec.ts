import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { LIMITS } from '../lib/model/limits';
import { BUNDLES, many, NO_MEMORY, selector, SHEETS, SMALL_HEAP } from '../test/small-heap';
import { ADMIN_TOKEN, exchange } from './api/support/client';
import { startServer } from './support/server';

const AS_ADMIN = { Authorization: `Bearer ${ADMIN_TOKEN}` };
const LAKE = '/api/metalakes/prod';
const CHECK = { user: 'alice', action: 'SELECT_TABLE', object: 'lakehouse.finance.orders' };

test('a server with a heap of 512 MB refuses what is past each limit, and goes on answering @thorough', async ({
  request: browser,
}) => {
  // Several of its inputs fill the worker's heap, and each ends a process.
  test.slow();
  const server = await startServer({
    bundle: 'cases/denies.yaml',
    env: { TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN, NODE_OPTIONS: SMALL_HEAP },
  });
  const send = (method, path, body?) => exchange(server.url, method, LAKE + path, AS_ADMIN, body);
  async function refuses(method, path, body, refusal) {
    const { status, body: reply } = await send(method, path, body);
    expect(reply.message, `${method} ${path}`).toContain(refusal);
    expect(status).toBe(400);
  }

  try {
    const before = (await send('POST', '/access/check', CHECK)).body;
    expect(before).toMatchObject({ code: 0, revision: 1 });

    await test.step('bundles', async () => {
      for (const [text, refusal] of Object.values(BUNDLES)) await refuses('PUT', '/bundle', text, refusal);
    });

    await test.step('sheets', async () => {
      for (const [name, [text, refusal]] of Object.entries(SHEETS)) {
        const body = new FormData();
        body.append('file', new Blob([text]), name);
        const reply = await fetch(`${server.url}${LAKE}/imports`, { method: 'POST', headers: AS_ADMIN, body });
        expect((await reply.json()).message, name).toContain(refusal);
      }
    });

    await test.step('a body by its stated length, unread', async () => {
      for (const [method, path, type, most, refusal] of [
        ['POST', '/tags', 'application/json', LIMITS.requestBytes, '16 MiB'],
        ['PUT', '/bundle', 'application/yaml', LIMITS.yamlBytes, '16 MiB'],
        ['PUT', '/bundle', 'application/json', LIMITS.jsonBytes, '256 MiB'],
        ['POST', '/imports', 'multipart/form-data; boundary=x', 2 * LIMITS.importBytes, '256 MiB'],
      ]) {
        const headers = { ...AS_ADMIN, 'Content-Type': type, 'Content-Length': most + 1 };
        const sent = request(server.url + LAKE + path, { method, headers, agent: false });
        sent.write(' ');
        expect((await json((await once(sent, 'response'))[0])).message).toContain(refusal);
        sent.destroy();
      }
    });

    await test.step('requests', async () => {
      const batch = (length) => ({ requests: Array(length).fill(CHECK) });
      const values = (item, count) => `{ "name": "a", "allowedValues": [${many(count, () => item, ',')}] }`;
      await refuses('POST', '/access/check', batch(LIMITS.batchRequests + 1), 'at most 10000 requests');
      await refuses('POST', '/access/check?explain=true', batch(LIMITS.explainedRequests + 1), 'at most 100 requests');
      await refuses('POST', '/tags', { name: 'a'.repeat(LIMITS.nameLength + 1) }, 'longer than 800 characters');
      await refuses('PUT', '/tags/a/policies/b', `{ "selector": ${selector(50_000)} }`, 'at most 32 levels');
      await refuses('POST', '/tags', values('1', 4_000_000), 'the search stopped after 2000');
      await refuses('POST', '/tags', values(`${'['.repeat(50)}${']'.repeat(50)}`, 165_000), NO_MEMORY);
      expect((await send('GET', `/tags/${'a'.repeat(LIMITS.headerBytes)}`)).status).toBe(431);
    });

    await test.step('sign-ins', async () => {
      const { csrfToken } = await (await browser.get(`${server.url}/api/auth/csrf`)).json();
      const signIn = (password) =>
        browser.post(`${server.url}/api/auth/callback/credentials`, {
          form: { csrfToken, username: 'alice', password, json: 'true' },
        });
      expect((await signIn('a'.repeat(LIMITS.signInBytes))).status()).toBe(413);
      const tries = await Promise.all(Array.from({ length: LIMITS.signInFailures + 20 }, () => signIn('a guess')));
      const replies = await Promise.all(tries.map(async (reply) => decodeURIComponent((await reply.json()).url)));
      expect(replies.filter((reply) => reply.includes('Too many failed sign-ins'))).toHaveLength(20);
    });

    expect((await send('POST', '/access/check', CHECK)).body).toEqual(before);
    expect((await send('POST', '/tags', { name: 'after' })).status).toBe(200);
    // It is the editors' schema, which needs no sign-in.
    expect((await (await browser.get(`${server.url}/bundle.schema.json`)).json()).title).toBe('Tagwarden bundle');
  } finally {
    await server.dispose();
  }
});
