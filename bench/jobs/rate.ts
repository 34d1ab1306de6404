/** Checks a second over HTTP, by Tagwarden on each database and by the peers. The runner ends the peers with this job. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/project.js';
import { filledDatabase } from '../database';
import { fileOf, median, report } from '../job';
import { cerbos } from '../peers/cerbos';
import { opa } from '../peers/opa';
import { type Case, type HttpPeer, loadPart } from '../peers/part';
import { API, serve, type Server } from '../server';
import { requestLines } from '../world';

const REQUESTS = 50_000;
const COMPARED = 1000;
const TURNS = 3;
const TURN_SECONDS = 2;
const START_SECONDS = 30;

const { rules, cases } = await loadPart(REQUESTS);
const lines = requestLines().slice(0, REQUESTS);

/** For each server, the call that measures one turn. */
const turns = new Map<string, () => Promise<number>>();

function enter(name: string, url: string, bodies: string[], token?: string): void {
  const file = fileOf(`bodies-${name}.jsonl`);
  writeFileSync(file, bodies.join('\n'));
  const headers = ['Content-Type: application/json', ...(token ? [`Authorization: Bearer ${token}`] : [])];
  const options = ['-t1', '-c32', `-d${TURN_SECONDS}s`, '--timeout', '10s', '-s', join(ROOT, 'bench/wrk.lua')];
  turns.set(name, async () => {
    const args = [...options, ...headers.flatMap((header) => ['-H', header]), url, '--', file];
    const { stdout } = await promisify(execFile)('wrk', args);
    const { rate, failures } = JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
    if (failures > 0) throw new Error(`${failures} requests to ${name} did not end with status 200.`);
    return rate;
  });
}

async function enterOurs(name: string, server: Server): Promise<Server> {
  enter(name, `${server.url}${API}/access/check`, lines, await server.userToken());
  return server;
}

async function enterPeer(name: string, { url, bodyOf, isAllowed }: HttpPeer): Promise<void> {
  const ask = async (asked: Case): Promise<boolean> =>
    isAllowed(await (await fetch(url, { method: 'POST', body: JSON.stringify(bodyOf(asked)) })).text());
  const deadline = Date.now() + START_SECONDS * 1000;
  while ((await ask(cases[0]!).catch(() => undefined)) === undefined) {
    if (Date.now() > deadline) throw new Error(`${name} did not start.`);
    await setTimeout(100);
  }
  for (const asked of cases.slice(0, COMPARED)) {
    if ((await ask(asked)) !== asked.allowed)
      throw new Error(`${name} answers ${JSON.stringify(asked.request)} otherwise than we do.`);
  }
  enter(
    name,
    url,
    cases.map((asked) => JSON.stringify(bodyOf(asked))),
  );
}

const servers = [
  await enterOurs('embedded', await serve({ TAGWARDEN_DATA: fileOf('served') }, '--bundle', fileOf('world.json'))),
  await enterOurs('postgres', await serve({ DATABASE_URL: await filledDatabase() })),
];
await enterPeer('opa', await opa(rules, cases));
await enterPeer('cerbos', await cerbos(rules));

const echo = createServer((request, response) => {
  let body = '';
  request.on('data', (chunk) => (body += chunk)).on('end', () => response.end(JSON.stringify(JSON.parse(body))));
}).listen(0, '127.0.0.1');
await once(echo, 'listening');
enter('echo', `http://127.0.0.1:${(echo.address() as AddressInfo).port}/`, lines);

// The servers take turns, so that a busy machine slows all alike. The first round only warms them up.
const rates = new Map([...turns.keys()].map((name) => [name, [] as number[]]));
for (let round = 0; round <= TURNS; round++) for (const [name, turn] of turns) rates.get(name)?.push(await turn());
for (const [name, measured] of rates) await report(name, median(measured.slice(1)));

echo.close();
for (const server of servers) await server.stop();
