#!/usr/bin/env node
// Measures a running server: node bench/checks.mjs FOLDER, where FOLDER is what workload.mjs wrote, and the server has
// loaded its world.json. It reads TAGWARDEN_URL, and TAGWARDEN_TOKEN, whose user needs VIEW_ACCESS.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const CONNECTIONS = 32;
const SECONDS = 3;
const RUNS = 3;

const [folder] = process.argv.slice(2);
const { TAGWARDEN_URL: url, TAGWARDEN_TOKEN: token } = process.env;
if (!folder || !url || !token) {
  console.error('usage: TAGWARDEN_URL=URL TAGWARDEN_TOKEN=TOKEN checks.mjs FOLDER');
  process.exit(2);
}
const { metalake } = JSON.parse(readFileSync(join(folder, 'world.json'), 'utf8'));
const requests = readFileSync(join(folder, 'requests.jsonl'), 'utf8').trim().split('\n');
const agent = new Agent({ keepAlive: true });

async function send(path, body) {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const sent = request(new URL(path, url), { agent, headers, method: body ? 'POST' : 'GET' }).end(body);
  const [response] = await once(sent, 'response');
  const reply = await text(response);
  if (response.statusCode !== 200 || reply.includes('"error"')) throw new Error(`${path}: ${reply.slice(0, 300)}`);
}

async function rate(connections, ask) {
  const start = performance.now();
  let count = 0;
  const keepAsking = async () => {
    for (; performance.now() - start < SECONDS * 1000; count++) await ask();
  };
  await Promise.all(Array.from({ length: connections }, keepAsking));
  return (count * 1000) / (performance.now() - start);
}

let asked = 0;
const next = () => requests[asked++ % requests.length];
const check = (body) => send(`/api/metalakes/${metalake}/access/check`, body);
const measures = {
  'health, requests/s': () => rate(CONNECTIONS, () => send('/api/health')),
  'check, requests/s': () => rate(CONNECTIONS, () => check(next())),
  'batches of 1,000, decisions/s': async () =>
    1000 * (await rate(1, () => check(`{"requests":[${Array.from({ length: 1000 }, next)}]}`))),
};

// They take turns, so that a busy machine slows all alike. The first run only warms up.
const results = new Map(Object.keys(measures).map((name) => [name, []]));
for (let run = 0; run <= RUNS; run++) {
  for (const [name, measure] of Object.entries(measures)) results.get(name).push(Math.round(await measure()));
}
for (const [name, rates] of results) console.log(`${name}: ${rates.slice(1).join(', ')}`);
agent.destroy();
