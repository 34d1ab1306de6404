import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { closedPart, compose, printRules } from '../../connectors/trino/rollout/rules';
import { Refusal } from '../../model/faults';
import { formatTime } from '../../model/time';
import { RulesFile } from './rules-file';
import { fileToWatch } from './watch';
import { Watcher } from './watcher';

const START = Date.parse('2027-01-01');
const folder = mkdtempSync(join(tmpdir(), 'tagwarden-watcher-'));
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: START }));
const at = (seconds) => vi.setSystemTime(START + seconds * 1000);

function rulesFor(user) {
  const part = closedPart({ catalog: 'lake', login: 'tagwarden' });
  return printRules(
    compose([{ ...part, tables: [{ user, catalog: 'lake', privileges: ['SELECT'] }, ...part.tables] }]),
  );
}

let files = 0;

/** A real file, and a server whose answers the test sets. Its rules let one user read. */
function setUp() {
  const server = {
    revision: 1,
    user: 'ann',
    nextChange: undefined,
    fault: undefined,
    isOut: false,
    mayRollOut: true,
    fetches: 0,
    heard: [],
  };
  const answer = (make) => async (given) => (server.fault ? Promise.reject(server.fault) : make(given));
  const remote = {
    name: 't',
    metalake: 'm',
    get: answer(() => ({
      revision: server.revision,
      target: {
        kind: 'trino',
        digest: server.user,
        nextChange: server.nextChange,
        standing: server.standing,
        revoking: server.revoking,
        rolledOut: server.isOut,
        mayRollOut: server.mayRollOut,
      },
    })),
    rollout: answer(() => {
      server.fetches++;
      if (server.trinoFault) throw server.trinoFault;
      if (server.hangs) return new Promise(() => {});
      return {
        revision: server.revision,
        at: formatTime(Date.now()),
        digest: server.user,
        steps: [],
        rulesFile: rulesFor(server.compiled ?? server.user),
      };
    }),
    written: answer(({ revision }) => server.heard.push(revision) && (server.isOut = true)),
    failed: async (message) => server.fault || server.heard.push(message),
  };
  const [path, events] = [join(folder, `${++files}.json`), []];
  const start = () => new Watcher(remote, new RulesFile(path, remote), 60, (event) => events.push(event));
  const readers = () => ['ann', 'bob'].filter((user) => readFileSync(path, 'utf8').includes(`"${user}"`)).join();
  return { server, remote, path, events, start, readers, watcher: start() };
}

const DOWN = new Refusal('unavailable', 'Cannot reach the server.');

test('it follows each revision, and fetches rules only when they differ', async () => {
  const { server, watcher, readers } = setUp();
  await watcher.round();
  server.revision = 2;
  await watcher.round();
  await watcher.round();
  expect([readers(), server.fetches]).toEqual(['ann', 1]);
  Object.assign(server, { revision: 3, user: 'bob' });
  await watcher.round();
  expect([readers(), server.heard]).toEqual(['bob', [1, 2, 3]]);
});

test('it says at once that the server is gone, closes access at its age, and opens it again', async () => {
  const { server, watcher, readers, events } = setUp();
  await watcher.round();
  server.fault = DOWN;
  at(59);
  await watcher.round();
  expect([readers(), events.at(-1)]).toEqual([
    'ann',
    { event: 'failed', message: DOWN.message, closesAt: '2027-01-01T00:01:00Z' },
  ]);
  at(60);
  await watcher.round();
  expect([readers(), events.at(-1).event]).toEqual(['', 'closed']);
  server.fault = undefined;
  await watcher.round();
  expect([readers(), events.at(-1).event]).toEqual(['ann', 'written']);
});

test('a date that passes while the server is gone closes access then, even after a restart', async () => {
  const { server, watcher, start, readers, events } = setUp();
  server.nextChange = formatTime(START + 20_000);
  await watcher.round();
  server.fault = DOWN;
  at(19);
  await start().round();
  expect(readers()).toBe('ann');
  at(20);
  await start().round();
  expect([readers(), events.at(-1).message]).toEqual(['', expect.stringContaining('ran out at 2027-01-01T00:00:20Z')]);
});

test('a restart buys stale rules no time', async () => {
  const { server, watcher, start, readers } = setUp();
  await watcher.round();
  server.fault = DOWN;
  at(60);
  await start().round();
  expect(readers()).toBe('');
});

test.each([
  ['refuses its token', { fault: new Refusal('invalid', 'The server does not accept the token.') }],
  ['no longer lets it roll out', { mayRollOut: false }],
])('it starts again though the server %s, if it has rules to close', async (_, change) => {
  const [old, fresh] = [setUp(), setUp()];
  await old.watcher.round();
  const starting = ({ server, remote, path }) => (
    Object.assign(server, change),
    fileToWatch(remote, { rulesFile: path })
  );
  await expect(starting(fresh)).rejects.toMatchObject({ kind: 'invalid' });
  expect(await starting(old)).toBe(old.path);
  at(60);
  await old.start().round();
  expect(old.readers()).toBe('');
});

test('rules that cannot be made close access only if those in the file are out of date', async () => {
  const { server, watcher, readers } = setUp();
  await watcher.round();
  server.trinoFault = new Refusal('unavailable', 'Trino is down.');
  at(1000);
  await watcher.round();
  expect(readers()).toBe('ann');
  server.user = 'bob';
  at(1060);
  await watcher.round();
  expect([readers(), server.heard.at(-1)]).toEqual(['', 'Trino is down. Access is closed.']);
});

test("while Trino's columns cannot be read, the server has a failure to show", async () => {
  const { server, watcher, events } = setUp();
  await watcher.round();
  server.trinoFault = new Refusal('invalid', 'Trino is down.');
  const message = expect.stringMatching(/cannot be compared with Trino's tables. Trino is down/);
  for (const seconds of [301, 320]) {
    at(seconds);
    await watcher.round();
    expect([server.heard.at(-1), events.at(-1)]).toEqual([message, { event: 'failed', message }]);
  }
  server.trinoFault = undefined;
  at(362);
  await watcher.round();
  expect(server.heard.at(-1)).toBe(1);
});

test('it fetches the rules again when the server has seen Trino change', async () => {
  const { server, watcher, readers } = setUp();
  await watcher.round();
  Object.assign(server, { compiled: 'bob', standing: 'unknown' });
  await watcher.round();
  expect(readers()).toBe('ann');
  server.standing = 'pending';
  await watcher.round();
  expect([readers(), server.heard]).toEqual(['bob', [1, 1]]);
});

test('a revocation does not wait for a fetch that hangs', async () => {
  const { server, watcher, readers } = setUp();
  await watcher.round();
  Object.assign(server, { standing: 'pending', hangs: true });
  await watcher.round();
  Object.assign(server, { revision: 2, user: 'bob', hangs: false });
  await watcher.round();
  expect(readers()).toBe('bob');
});

test('a revocation whose rules cannot be made closes access within seconds', async () => {
  const { server, watcher, readers, events } = setUp();
  await watcher.round();
  Object.assign(server, { user: 'bob', revoking: true, trinoFault: new Refusal('unavailable', 'Trino is down.') });
  await watcher.round();
  expect(readers()).toBe('ann');
  at(3);
  await watcher.round();
  expect([readers(), events.at(-1).message]).toEqual(['', expect.stringContaining('access was taken away')]);
  server.trinoFault = undefined;
  await watcher.round();
  expect(readers()).toBe('bob');
});

test('access that was removed stays closed until the next rollout', async () => {
  const { server, watcher, readers } = setUp();
  await watcher.round();
  Object.assign(server, { isOut: false, user: 'bob' });
  await watcher.round();
  await watcher.round();
  expect(readers()).toBe('');
  server.isOut = true;
  await watcher.round();
  expect(readers()).toBe('bob');
});
