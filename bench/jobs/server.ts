/** Over HTTP: how long a check waits during long work, and the memory that the server comes to. */
import { setTimeout } from 'node:timers/promises';
import { attempt, percentile, report, settle, waitFor } from '../job';
import { API, startServer } from '../server';
import { sheetOf } from '../sheet';
import { requestLines } from '../world';

const PACE_MS = 5;
const WARM_UP = 2000;
const WRITES = 1000;

const server = await startServer(10);
const lines = requestLines();
const token = await server.userToken();
let asked = 0;
const check = () => server.send('POST', `${API}/access/check`, lines[asked++ % lines.length], token);
const openPlan = (draft?: number) => server.view('planSummary', { source: { draft } });

/** Checks leave at a steady pace, answered or not: a client that waited would see a long stall as one slow request. */
const reportDuring = (name: string, work: () => Promise<unknown>) =>
  attempt(`during ${name}`, async () => {
    settle();
    const waits: Promise<number>[] = [];
    const pace = setInterval(() => waits.push(waitFor(check).catch(() => Infinity)), PACE_MS);
    const [time] = await Promise.all([waitFor(work), setTimeout(PACE_MS * 2)]).finally(() => clearInterval(pace));
    const times = await Promise.all(waits);
    if (times.includes(Infinity)) throw new Error('A check failed meanwhile.');
    await report(name, time);
    return percentile(times, 0.99);
  });

function write(round: number): Promise<unknown> {
  const send = (method: string, path: string, body: object) => server.send(method, API + path, JSON.stringify(body));
  if (round % 10 === 0) return send('PATCH', `/policies/policy${(round / 10) % 100}`, { enable: false });
  const { group, name } = server.joinings[round] ?? {};
  if (round % 10 === 1 && group) return send('PUT', `/groups/${group}/members`, { usersToAdd: [name] });
  return send('POST', `/objects/TABLE/${server.untagged[round]}/tags`, { tagsToAdd: [{ name: 'certified' }] });
}

while (asked < WARM_UP) await check();

await reportDuring('plan', () => openPlan(server.drafts.find(({ edit }) => edit === 'deny-everywhere')?.id));
// This makes a revision whose findings nobody has asked for.
await write(0);
await reportDuring('findings', () => server.send('GET', `${API}/findings?limit=1`));

const afterWrites: number[] = [];
for (let round = 1; round < WRITES; round++) {
  await write(round);
  afterWrites.push(await waitFor(check));
}
await report('after write', percentile(afterWrites, 0.99));
await report('resident after writes', server.residentBytes());
for (const { id } of server.drafts) await openPlan(id);
await report('resident', server.residentBytes());

const body = new FormData();
body.set('file', new Blob([Buffer.from(await sheetOf('csv', 100_000))]), 'tags.csv');
await reportDuring('import', async () => {
  const headers = { Authorization: `Bearer ${server.secret}` };
  const response = await fetch(`${server.url}${API}/imports`, { method: 'POST', headers, body });
  const reply = await response.text();
  if (response.status !== 200) throw new Error(`The import gave ${response.status}: ${reply.slice(0, 200)}`);
});
await server.stop();
