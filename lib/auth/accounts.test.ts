import '@/test/cheap-hashes.js';
import { describe, expect, test } from 'vitest';
import { serverWith, sessionOf, travelTo, write } from '@/test/accounts';
import { LIMITS } from '../model/limits';
import { DAY_MS } from '../model/time';
import { ADMINISTRATOR as admin } from '../store';
import { acceptInvitation, invite, readInvitation } from './invitations';
import { credentialsOf, readSecurityLog } from './overview';
import { setPassword } from './passwords';
import { actorOfProof, endSession } from './sessions';
import { checkPassword } from './sign-in';
import { actorOfToken, createToken, revokeToken } from './tokens';
import { exportMetalake } from '../services/bundles';
import { Requester } from '../services/requester';

const server = serverWith({
  version: 1,
  metalake: 'prod',
  owners: [{ user: 'pat' }],
  users: [{ name: 'pat' }, { name: 'Zoë' }, { name: 'aud', roles: ['auditor'] }, { name: 'bot', service: true }],
  roles: [{ name: 'auditor', grants: [{ type: 'METALAKE', allow: ['VIEW_ACCESS'] }] }],
});
const PASSWORD = 'correct horse';
const SPENT = 'has expired, or has been used';
const enable = (enabled) => write({ op: 'user.update', name: 'Zoë', value: { enabled } });

describe('a one-time link', () => {
  test('sets a password once, even if two use it at a time, and is stored as a hash', async () => {
    const { secret, expiresAt } = await invite(admin, 'prod', 'Zoë');
    expect(await credentialsOf(admin, 'prod', 'Zoë')).toMatchObject({ hasPassword: false, linkExpiresAt: expiresAt });
    expect(JSON.stringify(await server.database.use((prisma) => prisma.passwordLink.findMany()))).not.toContain(secret);
    expect(await readInvitation(secret)).toEqual({ user: 'Zoë', metalake: 'prod' });
    await expect(acceptInvitation(secret, 'short')).rejects.toThrow('this one has 5');
    const both = await Promise.allSettled([acceptInvitation(secret, PASSWORD), acceptInvitation(secret, PASSWORD)]);
    expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(await checkPassword('Zoë', PASSWORD)).toBeDefined();
  });

  test.each([
    ['its expiry', ({ expiresAt }) => travelTo(expiresAt)],
    ['a newer one', () => invite(admin, 'prod', 'Zoë')],
    ['a password that is set', () => setPassword(admin, 'prod', 'Zoë', PASSWORD)],
    ['disabling the user', () => enable(false).then(() => enable(true))],
    [
      'a new user of that name',
      () => write({ op: 'user.delete', name: 'Zoë' }, { op: 'user.create', value: { name: 'Zoë' } }),
    ],
  ])('ends with %s', async (_, end) => {
    const link = await invite(admin, 'prod', 'Zoë');
    await end(link);
    await expect(acceptInvitation(link.secret, PASSWORD)).rejects.toThrow(SPENT);
  });

  test('as a reset, ends the password and its sessions at once', async () => {
    await setPassword(admin, 'prod', 'Zoë', PASSWORD);
    const session = await checkPassword('Zoë', PASSWORD);
    await invite(admin, 'prod', 'Zoë');
    expect([await actorOfProof(session), await checkPassword('Zoë', PASSWORD)]).toEqual([undefined, undefined]);
  });

  test.each([
    ['a link', (actor, user) => invite(actor, 'prod', user)],
    ['a password', (actor, user) => setPassword(actor, 'prod', user, PASSWORD)],
  ])(
    "%s for someone who is not new comes only from the administrator's session, and only for a person",
    async (_, give) => {
      await setPassword(admin, 'prod', 'Zoë', PASSWORD);
      await expect(give(await sessionOf('pat'), 'Zoë')).rejects.toThrow("Only the server's administrator");
      await expect(give({ ...admin, viaToken: true }, 'Zoë')).rejects.toThrow('A token cannot');
      await expect(give(admin, 'bot')).rejects.toThrow('is a service user');
      await expect(give(admin, 'admin')).rejects.toThrow("administrator's own password");
    },
  );
});

test.each([
  ['a reset', () => invite(admin, 'prod', 'Zoë')],
  ['a password that the administrator sets', () => setPassword(admin, 'prod', 'Zoë', 'another password')],
])("%s revokes that user's tokens, unless they had no password", async (_, replace) => {
  const [hers, his] = await Promise.all(['Zoë', 'pat'].map((user) => createToken(admin, 'prod', user, { name: 'ci' })));
  const holders = () => Promise.all([hers, his].map(async ({ token }) => (await actorOfToken(token))?.name));
  await replace();
  expect(await holders()).toEqual(['Zoë', 'pat']);
  await acceptInvitation((await invite(admin, 'prod', 'pat')).secret, PASSWORD);
  await setPassword(admin, 'prod', 'Zoë', PASSWORD);
  await replace();
  expect(await holders()).toEqual([undefined, 'pat']);
  const { events } = await readSecurityLog(admin, 'prod', { skip: 0, take: 10, kind: 'TOKEN_REVOKED' });
  expect(events).toMatchObject([{ actor: 'admin', user: 'Zoë', detail: '"ci", with the password' }]);
});

test('a session ends when its time is up', async () => {
  await setPassword(admin, 'prod', 'Zoë', PASSWORD);
  const start = Date.now();
  travelTo(start);
  const session = await checkPassword('Zoë', PASSWORD);
  travelTo(start + LIMITS.sessionSeconds * 1000 - 1);
  expect(await actorOfProof(session)).toBeDefined();
  travelTo(start + LIMITS.sessionSeconds * 1000);
  expect(await actorOfProof(session)).toBeUndefined();
});

describe('the security log', () => {
  const read = (actor, query = {}) => readSecurityLog(actor, 'prod', { skip: 0, take: 100, ...query });
  const lines = async (actor, query) =>
    (await read(actor, query)).events
      .map(({ kind, actor, user }) => [kind, actor ?? '-', user ?? '-'].join(' '))
      .reverse();
  const tag = [{ op: 'tag.create', value: { name: 't' } }];

  test('has what happened, and no secret', async () => {
    const { secret } = await invite(admin, 'prod', 'Zoë');
    await acceptInvitation(secret, PASSWORD);
    await checkPassword('Zoë', 'a wrong guess');
    await checkPassword(PASSWORD, 'Zoë');
    const session = await checkPassword('Zoë', PASSWORD);
    const zoe = await actorOfProof(session);
    const { id, token } = await createToken(zoe, 'prod', 'Zoë', { name: 'ci' });
    await revokeToken(zoe, 'prod', 'Zoë', id);
    await exportMetalake(await Requester.open(await sessionOf('aud'), 'prod'));
    await endSession(session);
    await invite(admin, 'prod', 'Zoë');
    expect(await lines(await sessionOf('aud'))).toEqual([
      'INVITED admin Zoë',
      'PASSWORD_SET Zoë Zoë',
      'SIGN_IN_FAILED - Zoë',
      'SIGNED_IN Zoë Zoë',
      'TOKEN_MADE Zoë Zoë',
      'TOKEN_REVOKED Zoë Zoë',
      'EXPORTED aud -',
      'SIGNED_OUT Zoë Zoë',
      'PASSWORD_RESET admin Zoë',
    ]);
    expect(await lines(admin, { kind: 'SIGN_IN_FAILED' })).toEqual(['SIGN_IN_FAILED - Zoë', 'SIGN_IN_FAILED - -']);
    const all = JSON.stringify(await read(admin));
    for (const hidden of [secret, PASSWORD, 'a wrong guess', token, session.session]) expect(all).not.toContain(hidden);
    await expect(read(zoe)).rejects.toThrow('VIEW_ACCESS');
  });

  test("has a refused write once, but no preview, and a stranger's only for the administrator", async () => {
    const { store } = server;
    const zoe = await sessionOf('Zoë');
    const refused = (work) => expect(work).rejects.toMatchObject({ kind: 'forbidden' });
    await refused(store.preview(zoe, 'prod', tag));
    await refused(
      store.securityLog.watch(zoe, 'prod', 'outer', () => store.write(zoe, 'prod', tag, { route: 'inner' })),
    );
    await refused(createToken(zoe, 'prod', 'pat', { name: 'ci' }));
    await refused(store.write({ ...zoe, name: 'pat', accounts: [] }, 'prod', tag, { route: 'inner' }));
    const { events } = await read(await sessionOf('pat'));
    expect(events.map(({ actor, detail }) => `${actor} ${detail}`)).toEqual([
      expect.stringMatching(/^Zoë make a token: /),
      expect.stringMatching(/^Zoë inner: .*CREATE_TAG/s),
    ]);
    expect((await read(admin)).events[0]).toMatchObject({ actor: 'pat', isServerWide: true });
  });

  test('takes any text, and searches for it as it is', async () => {
    const details = ['100%_sure', '100 percent', `\0\ud800${'x'.repeat(5000)}`];
    await server.store.securityLog.record(...details.map((detail) => ({ kind: 'EXPORTED', detail })));
    expect((await read(admin, { search: '0%_S' })).events.map(({ detail }) => detail)).toEqual(['100%_sure']);
    expect((await read(admin, { search: '%' })).total).toBe(1);
    expect(await read(admin, { take: 1 })).toMatchObject({
      total: 3,
      events: [{ detail: expect.stringMatching(/^..x{998}…$/) }],
    });
  });

  test('drops the oldest of a flood and nothing else, and in the end whatever is too old', async () => {
    const { securityLog } = server.store;
    await securityLog.record({ kind: 'TOKEN_MADE', detail: '' }, { kind: 'SIGN_IN_FAILED', detail: 'oldest' });
    await server.database.use(
      (prisma) => prisma.$executeRaw`INSERT INTO security_events (at, kind, "viaToken", detail)
        SELECT ${new Date()}, 'SIGN_IN_FAILED', false, '' FROM generate_series(1, ${LIMITS.securityEventsPerKind}::int)`,
    );
    await securityLog.record(...Array(500).fill({ kind: 'SIGN_IN_FAILED', detail: '' }));
    expect((await read(admin)).total).toBe(LIMITS.securityEventsPerKind + 1);
    expect(await lines(admin, { search: 'oldest' })).toEqual([]);
    expect(await lines(admin, { kind: 'TOKEN_MADE' })).toHaveLength(1);
    travelTo(Date.now() + LIMITS.securityLogDays * DAY_MS + 1);
    await securityLog.prune();
    expect(await server.database.use((prisma) => prisma.securityEvent.count())).toBe(0);
  });
});
