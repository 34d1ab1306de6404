import '@/test/cheap-hashes.js';
import { expect, onTestFinished, test } from 'vitest';
import { serverWith, travelTo, write } from '@/test/accounts';
import { LIMITS } from '../model/limits';
import { DAY_MS, formatTime } from '../model/time';
import { ADMINISTRATOR as admin, getStore } from '../store';
import { metalakesOf } from './metalakes';
import { actorOfToken, createToken, listTokens, revokeToken } from './tokens';
import { exportMetalake } from '../services/bundles';
import { Requester } from '../services/requester';

const bundle = {
  version: 1,
  metalake: 'prod',
  owners: [{ user: 'pat' }],
  users: [{ name: 'pat' }, { name: 'Zoë' }, { name: 'bot', service: true }],
};

const server = serverWith(bundle);

const make = (user, by = admin, more = {}) => createToken(by, 'prod', user, { name: 'ci', ...more });
const as = async (user) => actorOfToken((await make(user)).token);

test('a token stands for its user in its own metalake only, and is stored as a hash', async () => {
  await server.store.createMetalake(admin, 'other', [{ op: 'bundle.load', bundle }]);
  const { token } = await make('Zoë');
  const actor = await actorOfToken(token);
  expect(actor).toMatchObject({ name: 'Zoë', isAdministrator: false, viaToken: true });
  expect((await metalakesOf(actor)).map(({ name }) => name)).toEqual(['prod']);
  await expect(getStore().open(actor, 'other')).rejects.toMatchObject({ kind: 'forbidden' });
  expect(await actorOfToken(`${token}x`)).toBeUndefined();
  const stored = await server.database.use(
    (prisma) => prisma.$queryRaw`SELECT t::text FROM tokens t UNION SELECT e::text FROM security_events e`,
  );
  expect(JSON.stringify([stored, await listTokens(admin, 'prod', 'Zoë')])).not.toContain(token.slice(4));
});

test.each([
  ['Zoë', 'Zoë', true],
  ['pat', 'bot', true],
  ['pat', 'Zoë', false],
  ['pat', 'admin', false],
  ['Zoë', 'bot', false],
  ['admin', 'Zoë', false],
])('whether a token of %s manages those of %s: %s', async (who, whose, may) => {
  const [actor, { id }] = [await as(who), await make(whose)];
  const outcomes = await Promise.allSettled([
    make(whose, actor),
    listTokens(actor, 'prod', whose),
    revokeToken(actor, 'prod', whose, id),
  ]);
  expect(outcomes.map(({ reason }) => reason?.kind)).toEqual(Array(3).fill(may ? undefined : 'forbidden'));
});

test("a token of the user admin is an owner there, and not the server's administrator", async () => {
  const actor = await as('admin');
  expect(
    (await server.store.write(actor, 'prod', [{ op: 'tag.create', value: { name: 't' } }], { route: 'test' })).revision,
  ).toBe(2);
  await expect(server.store.createMetalake(actor, 'more')).rejects.toMatchObject({ kind: 'forbidden' });
});

test('a token follows a rename, but not to or from admin', async () => {
  const [zoe, first] = [await make('Zoë'), await make('admin')];
  await write({ op: 'user.update', name: 'Zoë', value: { name: 'zoe' } });
  expect((await actorOfToken(zoe.token)).name).toBe('zoe');
  await write(
    { op: 'user.update', name: 'admin', value: { name: 'former' } },
    { op: 'user.update', name: 'zoe', value: { name: 'admin' } },
  );
  expect([await actorOfToken(zoe.token), await actorOfToken(first.token)]).toEqual([undefined, undefined]);
});

test('a token ends at its expiry, and its last use is stored once a minute', async () => {
  const { token, createdAt, expiresAt } = await make('bot');
  expect(Math.round((expiresAt - createdAt) / DAY_MS)).toBe(LIMITS.tokenDays);
  const usedAt = async (now) => {
    travelTo(now);
    expect(await actorOfToken(token)).toBeDefined();
    return (await listTokens(admin, 'prod', 'bot'))[0].lastUsedAt - createdAt;
  };
  expect(await usedAt(createdAt + 1)).toBe(1);
  expect(await usedAt(createdAt + 60_000)).toBe(1);
  expect(await usedAt(createdAt + 60_001)).toBe(60_001);
  travelTo(expiresAt);
  expect(await actorOfToken(token)).toBeUndefined();
});

test('a token works while its last use cannot be stored', async () => {
  const { token } = await make('bot');
  const { prisma } = server.database;
  await prisma.$executeRaw`ALTER TABLE tokens ADD CONSTRAINT unwritable CHECK (false) NOT VALID`;
  onTestFinished(() => prisma.$executeRaw`ALTER TABLE tokens DROP CONSTRAINT unwritable`);
  expect(await actorOfToken(token)).toMatchObject({ name: 'bot' });
});

test('a token that a token made expires no later, and is revoked with it', async () => {
  const parent = await make('pat', admin, { expiresAt: formatTime(Date.now() + DAY_MS) });
  const pat = await actorOfToken(parent.token);
  const child = await make('bot', pat);
  expect(child.expiresAt).toBe(parent.expiresAt);
  await expect(make('pat', pat, { expiresAt: formatTime(parent.expiresAt + 1) })).rejects.toThrow(
    'the one that makes it',
  );
  expect(await revokeToken(admin, 'prod', 'Zoë', parent.id)).toBe(false);
  expect(await revokeToken(admin, 'prod', 'pat', parent.id)).toBe(true);
  expect([await actorOfToken(parent.token), await actorOfToken(child.token)]).toEqual([undefined, undefined]);
  await expect(make('pat', pat)).rejects.toMatchObject({ kind: 'unauthenticated' });
});

test('disabling or deleting a user ends their tokens for good', async () => {
  const [zoe, bot] = [await make('Zoë'), await make('bot')];
  await write({ op: 'user.update', name: 'Zoë', value: { enabled: false } }, { op: 'user.delete', name: 'bot' });
  await expect(make('Zoë')).rejects.toThrow('is disabled');
  await write(
    { op: 'user.update', name: 'Zoë', value: { enabled: true } },
    { op: 'user.create', value: bundle.users[2] },
  );
  expect([await actorOfToken(zoe.token), await actorOfToken(bot.token)]).toEqual([undefined, undefined]);
});

test.each([
  [{ name: ' ' }, 'cannot be empty'],
  [{ expiresAt: '2001-01-01' }, 'that is past'],
  [{ expiresAt: '9000-01-01' }, 'at most 366 days'],
  [{ expiresAt: 'soon' }, '"soon" is not a time'],
])('%j is refused', (input, message) => expect(make('Zoë', admin, input)).rejects.toThrow(message));

test('no write turns a person into a service user, or back', async () => {
  const load = (...users) => write({ op: 'bundle.load', bundle: { ...bundle, users: [{ name: 'pat' }, ...users] } });
  await expect(write({ op: 'user.update', name: 'Zoë', value: { service: true } })).rejects.toThrow(
    '"Zoë" is a person',
  );
  await expect(write({ op: 'user.update', name: 'bot', value: { service: null } })).rejects.toThrow(
    'cannot become a person',
  );
  await expect(load({ name: 'Zoë', service: true })).rejects.toThrow('"Zoë" is a person');
  await expect(load({ name: 'bot' })).rejects.toThrow('cannot become a person');
  await expect(
    write({ op: 'user.delete', name: 'admin' }, { op: 'user.update', name: 'bot', value: { name: 'admin' } }),
  ).rejects.toThrow('cannot be named "admin"');
  server.database.snapshots.clear();
  expect((await exportMetalake(await Requester.open(admin, 'prod'))).users).toContainEqual({
    name: 'bot',
    service: true,
  });
});
