import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { newFolder } from '../../../test/databases';
import { startTrino } from '../../../test/trino';
import { refusedOr } from '../../../test/trino-worlds';
import { api } from '../../server/api';
import { ADMINISTRATOR } from '../../store';
import { shareDatabase } from '../../store/database';
import { openDatabase } from '../../store/open';

// Signing in needs Next. The routes, the store, the command and Trino are real.
vi.mock('../../auth/tokens', async (actual) => ({ ...(await actual()), actorOfToken: async () => ADMINISTRATOR }));

const trino = await startTrino();

const bundle = (tags, content = {}) => ({
  version: 1,
  metalake: 'prod',
  users: [{ name: 'ann', roles: ['staff'] }],
  roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'lake', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'open' }],
  objects: [{ type: 'TABLE', fullName: 'lake.default.t', tags, columns: [{ name: 'id' }] }],
  policies: [
    {
      name: 'read',
      policyType: 'access_control',
      content: { action: 'SELECT_TABLE', role: 'staff', ...content },
      bindings: [{ tag: 'open' }],
    },
  ],
});

async function startServer() {
  const database = await openDatabase(newFolder());
  shareDatabase(database);
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = (await text(request)) || undefined;
    const reply = await api.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    response.writeHead(reply.status).end(await reply.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stop = () => server.close().closeAllConnections();
  onTestFinished(() => stop() ?? database.close());
  const url = `http://127.0.0.1:${port}`;
  async function put(path, value) {
    const headers = { Authorization: 'Bearer token', 'Content-Type': 'application/json' };
    const reply = await fetch(`${url}/api/metalakes/prod/${path}`, {
      method: 'PUT',
      headers,
      body: JSON.stringify(value),
    });
    expect(reply.status, await reply.text()).toBe(200);
  }
  return { url, put, stop, start: () => once(server.listen(port, '127.0.0.1'), 'listening') };
}

it.skipIf(!trino)(
  'rolls out to Trino, verifies, follows revisions and dates, and closes without a server',
  { timeout: 900_000 },
  async () => {
    await trino.createCatalog('lake');
    await trino.query('CREATE TABLE lake.default.t AS SELECT 1 id');
    await trino.setRules({ catalogs: [] });
    const server = await startServer();
    await server.put('bundle', bundle(['open']));
    await server.put('targets/lake', {
      kind: 'trino',
      catalog: 'lake',
      url: trino.urlOf('tagwarden'),
      rulesFile: trino.rulesFile,
    });

    function command(...args) {
      const env = { ...process.env, TAGWARDEN_URL: server.url, TAGWARDEN_TOKEN: 'token' };
      const child = spawn(process.execPath, ['bin/tagwarden.js', ...args], { env });
      const running = { said: '', status: once(child, 'close').then(([status]) => status) };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (running.said += chunk));
      onTestFinished(() => void child.kill());
      return running;
    }
    async function exits(status, ...args) {
      const running = command(...args);
      expect(await running.status, running.said).toBe(status);
      return running.said;
    }
    const eventually = (value) => expect.poll(value, { timeout: 120_000, interval: 250 });
    const annsRows = () => refusedOr(trino.query('SELECT id FROM lake.default.t', 'ann'));

    expect(await exits(0, 'rollout', 'lake', '--yes')).toContain('rest.json');
    await eventually(annsRows).toEqual([[1]]);
    await exits(0, 'verify', 'lake');
    const written = readFileSync(trino.rulesFile, 'utf8');
    writeFileSync(trino.rulesFile, written.replace(/("table":"t".*)"TRUE"/, '$1"FALSE"'));
    await eventually(annsRows).toEqual([]);
    expect(await exits(1, 'verify', 'lake')).toContain('"ann" sees fewer rows');

    const watch = command('rollout', 'lake', '--watch', '--yes', '--max-age', '5');
    await eventually(annsRows).toEqual([[1]]);
    await eventually(() => watch.said).toContain('changed by hand');
    await server.put('bundle', bundle([]));
    await eventually(annsRows).toBe('refused');
    await server.put('bundle', bundle(['open'], { validFrom: new Date(Date.now() + 3000).toISOString() }));
    await eventually(annsRows).toEqual([[1]]);

    server.stop();
    await eventually(() => watch.said).toMatch(/ERROR: Cannot reach the server[^]*ACCESS IS CLOSED/);
    await eventually(annsRows).toBe('refused');
    await server.start();
    await eventually(annsRows).toEqual([[1]]);
  },
);
