import '@/test/cheap-hashes.js';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { ADMINISTRATOR as admin, getStore } from '../store';
import { shareDatabase } from '../store/database';
import { openDatabase } from '../store/open';
import { metalakesOf } from './metalakes';
import { changePassword, hasPassword, setPassword } from './passwords';
import { actorOfProof, endSession } from './sessions';
import { setUpSignIn, signInSetup } from './setup';
import { checkPassword } from './sign-in';
import { actorOfToken } from './tokens';

let database, store;
beforeAll(async () => {
  database = await openDatabase(newFolder());
  shareDatabase(database);
  store = getStore();
});
afterAll(() => database.close());
beforeEach(() =>
  database.use((prisma) =>
    Promise.all([prisma.setting.deleteMany(), prisma.metalake.deleteMany(), prisma.attempt.deleteMany()]),
  ),
);

describe('the administrator', () => {
  test('gets a generated password once, which is kept only as a hash', async () => {
    const password = await setUpSignIn({});
    const { secret } = signInSetup();
    expect(await setUpSignIn({})).toBeUndefined();
    expect(signInSetup().secret).toBe(secret);
    expect(await actorOfProof(await checkPassword('admin', password))).toEqual(admin);
    expect(await checkPassword('admin', `${password}x`)).toBeUndefined();
    const stored = await store.credentials.setting('administratorPassword');
    expect(stored).toMatch(/^scrypt\$/);
    expect(stored).not.toContain(password);
  });

  test('recovers a lost password through the environment, which ends old sessions but not its own', async () => {
    const old = await checkPassword('admin', await setUpSignIn({}));
    const env = { TAGWARDEN_ADMIN_PASSWORD: 'from the environment', NEXTAUTH_SECRET: 'given' };
    expect(await setUpSignIn(env)).toBeUndefined();
    expect(signInSetup().secret).toBe('given');
    expect(await actorOfProof(old)).toBeUndefined();
    const session = await checkPassword('admin', 'from the environment');
    await expect(changePassword(admin, 'from the environment', 'another one')).rejects.toThrow(
      'TAGWARDEN_ADMIN_PASSWORD',
    );
    await setUpSignIn(env);
    expect(await actorOfProof(session)).toEqual(admin);

    await setUpSignIn({});
    await changePassword(admin, 'from the environment', 'another one');
    expect(await actorOfProof(session)).toBeUndefined();
    expect(await checkPassword('admin', 'another one')).toBeDefined();
  });

  test('has a token only if one is set', async () => {
    await setUpSignIn({ TAGWARDEN_ADMIN_TOKEN: 'token' });
    expect(await Promise.all(['token', 'toke', 'tokens', ''].map(actorOfToken))).toEqual([
      { ...admin, viaToken: true },
      undefined,
      undefined,
      undefined,
    ]);
    await setUpSignIn({ TAGWARDEN_ADMIN_TOKEN: '' });
    expect(await actorOfToken('')).toBeUndefined();
  });
});

describe('a user', () => {
  const PASSWORD = 'correct horse';
  const create = { op: 'user.create', value: { name: 'Zoë' } };
  const update = (value, name = 'Zoë') => ({ op: 'user.update', name, value });
  const write = (...changes) => store.write(admin, 'prod', changes, { route: 'test' });
  let session;
  beforeEach(async () => {
    await setUpSignIn({});
    await store.createMetalake(admin, 'prod', [create]);
    await setPassword(admin, 'prod', 'Zoë', PASSWORD);
    session = await checkPassword('Zoë'.normalize('NFD'), PASSWORD);
    expect(await actorOfProof(session)).toMatchObject({ name: 'Zoë', isAdministrator: false });
  });

  test('enters only the metalakes where that password is theirs', async () => {
    for (const name of ['same', 'other', 'none']) await store.createMetalake(admin, name, [create]);
    await setPassword(admin, 'same', 'Zoë', PASSWORD);
    await setPassword(admin, 'other', 'Zoë', 'a different person');
    const actor = await actorOfProof(await checkPassword('Zoë', PASSWORD));
    expect((await metalakesOf(actor)).map(({ name }) => name)).toEqual(['prod', 'same']);
    expect((await getStore().open(actor, 'same')).user.name).toBe('Zoë');
    await expect(getStore().open(actor, 'other')).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test('keeps password and session through a rename', async () => {
    await write(update({ name: 'zoe' }));
    expect((await actorOfProof(session)).name).toBe('zoe');
    expect((await checkPassword('zoe', PASSWORD)).accounts).toEqual(session.accounts);
    expect(await checkPassword('Zoë', PASSWORD)).toBeUndefined();
  });

  test('is locked out while disabled', async () => {
    await write(update({ enabled: false }));
    expect(await actorOfProof(session)).toBeUndefined();
    expect(await checkPassword('Zoë', PASSWORD)).toBeUndefined();
  });

  test('must sign in again after being disabled and enabled', async () => {
    await write(update({ enabled: false }));
    await write(update({ enabled: true }));
    expect(await actorOfProof(session)).toBeUndefined();
    expect((await actorOfProof(await checkPassword('Zoë', PASSWORD))).name).toBe('Zoë');
  });

  test('leaves nothing to a new user of the same name', async () => {
    const { state } = await write({ op: 'user.delete', name: 'Zoë' }, create);
    expect(await actorOfProof(session)).toBeUndefined();
    expect(await hasPassword('prod', state.users.byName.get('Zoë').id)).toBe(false);
  });

  test('loses the session with a new password', async () => {
    await setPassword(admin, 'prod', 'Zoë', 'battery staple');
    expect(await actorOfProof(session)).toBeUndefined();
  });

  test('signs out of one session, and keeps the other', async () => {
    const other = await checkPassword('Zoë', PASSWORD);
    await endSession(session);
    expect(await actorOfProof(session)).toBeUndefined();
    expect(await actorOfProof(other)).toBeDefined();
  });

  test('changes their password with the current one, wherever it opened, and not with a token', async () => {
    await store.createMetalake(admin, 'same', [create]);
    await setPassword(admin, 'same', 'Zoë', PASSWORD);
    const actor = await actorOfProof(await checkPassword('Zoë', PASSWORD));
    await expect(changePassword(actor, 'a guess', 'battery staple')).rejects.toThrow('not your current password');
    await expect(changePassword({ ...actor, viaToken: true }, PASSWORD, 'battery staple')).rejects.toThrow(
      'A token cannot',
    );
    await changePassword(actor, PASSWORD, 'battery staple');
    expect(await actorOfProof(session)).toBeUndefined();
    expect((await checkPassword('Zoë', 'battery staple')).accounts).toHaveLength(2);
  });

  test('gains nothing by being renamed to admin', async () => {
    await write(update({ name: 'former' }, 'admin'), update({ name: 'admin' }));
    expect(await actorOfProof(session)).toBeUndefined();
    expect(await checkPassword('admin', PASSWORD)).toBeUndefined();
  });

  test('gets a password only from the administrator, and not a short one', async () => {
    await expect(setPassword(await actorOfProof(session), 'prod', 'admin', PASSWORD)).rejects.toMatchObject({
      kind: 'forbidden',
    });
    await expect(setPassword(admin, 'prod', 'Zoë', 'short')).rejects.toThrow('this one has 5');
    await expect(setPassword(admin, 'prod', 'zoë', PASSWORD)).rejects.toThrow('Did you mean "Zoë"?');
  });

  test('is nobody under a name that no database can hold', async () => {
    expect(await checkPassword('no\0body', PASSWORD)).toBeUndefined();
  });
});
