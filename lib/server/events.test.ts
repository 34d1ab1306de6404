import '@/test/cheap-hashes.js';
import { afterEach, expect, test, vi } from 'vitest';
import { serverWith, sessionOf, travelTo, write } from '@/test/accounts';
import { createToken, revokeToken } from '../auth/tokens';
import { DAY_MS, formatTime } from '../model/time';
import { createDraft } from '../services/drafts';
import { requestAccess } from '../services/proposals';
import { Requester } from '../services/requester';
import { ADMINISTRATOR } from '../store';
import { api } from './api';

const TOMORROW = Date.now() + DAY_MS;
const server = serverWith({
  version: 1,
  metalake: 'prod',
  owners: [{ user: 'pat' }],
  users: [{ name: 'pat' }, { name: 'zoe' }],
  objects: [{ type: 'TABLE', fullName: 'c.s.t' }],
  policies: [
    {
      name: 'until_tomorrow',
      policyType: 'access_control',
      content: { action: 'EDIT_METADATA', subjects: { everyone: true }, validUntil: formatTime(TOMORROW) },
      bindings: [{ tag: 'system_all' }],
    },
  ],
});

let tabs = new AbortController();
afterEach(() => {
  tabs.abort();
  tabs = new AbortController();
  vi.restoreAllMocks();
});

/** Waits until every stream has dealt with all that has happened so far. */
async function settled() {
  for (let round = 0; round < 3; round++) await server.store.activity.next();
}

const tokenOf = (user) => createToken(ADMINISTRATOR, 'prod', user, { name: 'tab' });
const open = ({ token }, metalake = 'prod') =>
  api.request(`/api/console/events?metalake=${metalake}`, {
    headers: { Authorization: `Bearer ${token}` },
    signal: tabs.signal,
  });

/** Opens a stream, and counts the events of each kind that follow the first. */
async function listen(made) {
  const { body } = await open(made);
  const counts = { pulse: -1, inbox: -1 };
  const ended = body.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(text) {
        for (const kind of text.match(/(?<=^event: )(pulse|inbox)/gm) ?? []) counts[kind]++;
      },
    }),
  );
  await vi.waitUntil(() => counts.pulse >= 0 && counts.inbox >= 0, 30_000);
  return { counts, ended };
}

const as = async (name) => Requester.open(await sessionOf(name), 'prod');
const until = (stream, counts) => expect.poll(() => stream.counts, { timeout: 30_000 }).toEqual(counts);

test('a stream tells of a write, a draft, a request and a date that passes, and only those who may see each', async () => {
  const [pat, zoe] = await Promise.all(['pat', 'zoe'].map(async (name) => listen(await tokenOf(name))));
  await write({ op: 'tag.create', value: { name: 'pii' } });
  for (const stream of [pat, zoe]) await until(stream, { pulse: 1, inbox: 0 });

  await createDraft(await as('pat'), 'Mine');
  await until(pat, { pulse: 2, inbox: 0 });
  await settled();
  expect(zoe.counts).toEqual({ pulse: 1, inbox: 0 });

  const asked = { object: 'c.s.t', until: formatTime(TOMORROW + DAY_MS), reason: 'For the audit' };
  await requestAccess(await as('zoe'), asked);
  await until(pat, { pulse: 2, inbox: 1 });

  travelTo(TOMORROW + 1000);
  await until(zoe, { pulse: 2, inbox: 1 });
  travelTo(TOMORROW + 2 * DAY_MS);
  await until(zoe, { pulse: 2, inbox: 2 });
});

test.each([
  ['its token is revoked', ({ id }) => revokeToken(ADMINISTRATOR, 'prod', 'zoe', id)],
  ['its token expires', () => travelTo(Date.now() + 400 * DAY_MS)],
  ['its user is disabled', () => write({ op: 'user.update', name: 'zoe', value: { enabled: false } })],
  ['its metalake is deleted', () => server.store.deleteMetalake(ADMINISTRATOR, 'prod')],
])('a stream ends, with nothing more sent, when %s', async (_, end) => {
  const made = await tokenOf('zoe');
  const { counts, ended } = await listen(made);
  await settled();
  await end(made);
  await ended;
  expect(counts).toEqual({ pulse: 0, inbox: 0 });
  expect((await open(made)).status).toBe(401);
});

test('a stream is refused without a sign-in, and to a user of another metalake', async () => {
  await server.store.createMetalake(ADMINISTRATOR, 'other');
  expect((await api.request('/api/console/events?metalake=prod')).status).toBe(401);
  expect((await open(await tokenOf('pat'), 'other')).status).toBe(403);
});

test('twenty idle streams cost the database one query an interval', async () => {
  const made = await tokenOf('pat');
  await Promise.all(Array.from({ length: 20 }, () => listen(made)));
  const use = vi.spyOn(server.database, 'use');
  const queriesInThreeIntervals = async () => {
    use.mockClear();
    await settled();
    return use.mock.calls.length;
  };
  await expect.poll(queriesInThreeIntervals, { timeout: 30_000 }).toBe(3);
});
