/** Over HTTP: the rate of decisions, their wait during long work, and last the memory that the server has come to. */
import { setTimeout } from 'node:timers/promises';
import { attempt, median, percentile, repeat, report, waitFor } from '../job';
import { API, startServer } from '../server';
import { requestLines } from '../world';

const CONNECTIONS = 32;
const RATE_MS = 1500;
const PACE_MS = 10;
const WRITES = 1000;

const server = await startServer(10);
const lines = requestLines();
// A user's token is looked up in the database, as an engine's would be. The administrator's is not.
const { token } = JSON.parse(await server.send('POST', `${API}/users/user0/tokens`, '{"name":"bench"}'));
let asked = 0;
const nextLine = () => lines[asked++ % lines.length];
const check = (body = nextLine()) => server.send('POST', `${API}/access/check`, body, token);
const openPlan = (draft?: number) => server.view('planSummary', { source: { draft } });

/** Requests a second. */
async function rate(ask: () => Promise<unknown>): Promise<number> {
  const until = performance.now() + RATE_MS;
  let count = 0;
  const keepAsking = async (): Promise<void> => {
    for (; performance.now() < until; count++) await ask();
  };
  const time = await waitFor(() => Promise.all(Array.from({ length: CONNECTIONS }, keepAsking)));
  return (count * 1000) / time;
}

/** Checks leave at a steady pace, answered or not: a client that waited would see a long stall as one slow request. */
async function waitDuring(work: Promise<unknown>): Promise<number> {
  const waits: Promise<number>[] = [];
  const pace = setInterval(() => waits.push(waitFor(check).catch(() => Infinity)), PACE_MS);
  await Promise.all([work, setTimeout(PACE_MS * 2)]).finally(() => clearInterval(pace));
  const times = await Promise.all(waits);
  if (times.includes(Infinity)) throw new Error('A check failed meanwhile.');
  return percentile(times, 0.99);
}

function write(round: number): Promise<unknown> {
  const send = (method: string, path: string, body: object) => server.send(method, API + path, JSON.stringify(body));
  if (round % 10 === 0) return send('PATCH', `/policies/policy${(round / 10) % 100}`, { enable: false });
  const { group, name } = server.joinings[round] ?? {};
  if (round % 10 === 1 && group) return send('PUT', `/groups/${group}/members`, { usersToAdd: [name] });
  return send('POST', `/objects/TABLE/${server.untagged[round]}/tags`, { tagsToAdd: [{ name: 'certified' }] });
}

await check();
// They take turns, so that a busy machine slows both alike. The first two rounds only warm up.
const rounds = await repeat(5, async () => ({
  health: await rate(() => server.send('GET', '/api/health')),
  check: await rate(check),
}));
for (const name of ['health', 'check'] as const)
  await report(name, median(rounds.slice(2).map((round) => round[name])));

const batches = await repeat(5, () => waitFor(() => check(`{"requests":[${Array.from({ length: 1000 }, nextLine)}]}`)));
await report('batch', median(batches));

await attempt('during plan', () =>
  waitDuring(openPlan(server.drafts.find(({ edit }) => edit === 'deny-everywhere')?.id)),
);
await attempt('during findings', async () => {
  // A new revision, whose findings nobody has asked for.
  await write(0);
  return waitDuring(server.view('findingCounts', {}));
});

for (let round = 1; round < WRITES; round++) {
  await write(round);
  await check();
}
await report('resident after writes', server.residentBytes());
for (const { id } of server.drafts) await openPlan(id);
await report('resident', server.residentBytes());
await server.stop();
