import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Secrets } from './secrets';
import { Store } from './store';

const URL = 'postgresql://me@db/shop';
const PASSWORD = 's3cret é';

let database, store, live;
beforeAll(async () => {
  store = new Store((database = await openDatabase(newFolder())));
  const users = [{ name: 'olga' }, { name: 'audrey', roles: ['auditor'] }];
  const roles = [{ name: 'auditor', grants: [{ type: 'METALAKE', allow: ['VIEW_ACCESS', 'MANAGE_GRANTS'] }] }];
  const bundle = { version: 1, metalake: 'm', owners: [{ user: 'olga' }], users, roles };
  live = await store.createMetalake(admin, 'm', [{ op: 'bundle.load', bundle }]);
});
afterAll(() => database.close());

const as = (name) => ({
  name,
  accounts: [{ metalakeId: live.metalakeId, userId: live.state.users.byName.get(name).id }],
});
const secretsIn = (env = {}) => new Secrets(database, env);

describe('a sealed login', () => {
  test('opens only for its own URL', async () => {
    const sealed = await secretsIn().seal({ url: URL, password: PASSWORD });
    expect(await secretsIn().open(sealed)).toEqual({ url: URL, password: PASSWORD });
    expect(await secretsIn().seal({ url: URL, password: PASSWORD })).not.toEqual(sealed);
    for (const tampered of [
      { url: 'postgresql://me@other/shop' },
      { sealedPassword: sealed.sealedPassword.slice(0, -8) },
    ])
      await expect(secretsIn().open({ ...sealed, ...tampered })).rejects.toThrow('cannot be decrypted');
  });

  test("may name a variable, but none of the server's own secrets", async () => {
    const sealed = await secretsIn().seal({ url: URL, passwordVariable: 'SHOP_PASSWORD' });
    expect(await secretsIn({ SHOP_PASSWORD: PASSWORD }).open(sealed)).toEqual({ url: URL, password: PASSWORD });
    await expect(secretsIn().open(sealed)).rejects.toThrow('"SHOP_PASSWORD" is not set');
    for (const passwordVariable of [
      'TAGWARDEN_ADMIN_PASSWORD',
      'PGPASSWORD',
      'DATABASE_URL',
      'NEXTAUTH_SECRET',
      PASSWORD,
    ]) {
      const { message } = await secretsIn()
        .seal({ url: URL, passwordVariable })
        .catch((error) => error);
      expect(message).toContain('end in _PASSWORD');
      expect(message).not.toContain(PASSWORD);
    }
  });

  test('keeps its password through an edit, unless the URL changes or it is taken away', async () => {
    const secrets = secretsIn();
    const old = await secrets.seal({ url: URL, password: PASSWORD });
    expect(await secrets.seal({ url: URL }, { old })).toEqual(old);
    await expect(secrets.seal({ url: 'postgresql://me@other/shop' }, { old })).rejects.toThrow('The URL has changed');
    expect(await secrets.open(await secrets.seal({ url: URL, password: '' }, { old }))).toEqual({ url: URL });
  });

  test('is refused if its password would travel in the clear, or is given twice', async () => {
    await expect(secretsIn().seal({ url: 'http://me:pw@trino' })).rejects.toThrow('only over https');
    await expect(secretsIn().seal({ url: URL, password: 'a', passwordVariable: 'A_PASSWORD' })).rejects.toThrow(
      'not both',
    );
  });
});

describe('a connection', () => {
  const given = { name: 'shop', url: `${URL}?password=${encodeURIComponent(PASSWORD)}` };
  const shown = { name: 'shop', kind: 'postgresql', url: URL, hasPassword: true };

  test('is set up by the administrator, used by owners, and hidden from everyone else', async () => {
    const { connections } = store;
    expect(await connections.save(admin, live, given)).toEqual(shown);
    expect(await connections.list(as('olga'), live)).toEqual([shown]);
    expect((await connections.open(as('olga'), live, 'shop')).login).toEqual({ url: URL, password: PASSWORD });
    await expect(connections.open(admin, live, 'shoq')).rejects.toThrow('Did you mean "shop"?');
    for (const forbidden of [
      () => connections.save(as('olga'), live, given),
      () => connections.delete(as('olga'), live, 'shop'),
      () => connections.list(as('audrey'), live),
      () => connections.open(as('audrey'), live, 'shop'),
    ])
      await expect(forbidden()).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test('stays as it was when a change fails its check or is a dry run', async () => {
    const changed = { name: 'shop', url: 'postgresql://me:pw@other/shop' };
    await expect(
      store.connections.save(admin, live, changed, { check: () => Promise.reject(new Error('down')) }),
    ).rejects.toThrow('down');
    await store.connections.save(admin, live, changed, { dryRun: true });
    expect(await store.connections.list(admin, live)).toEqual([shown]);
  });

  test('is in the security log from start to end, and its password is in no row', async () => {
    const rows = await database.use((prisma) => prisma.connection.findMany());
    expect(await store.connections.delete(admin, live, 'shop')).toBe(true);
    expect(await store.connections.delete(admin, live, 'shop')).toBe(false);
    const { events } = await store.securityLog.page(live.metalakeId, true, { skip: 0, take: 10 });
    expect(events).toMatchObject([
      { kind: 'CONNECTION_DELETED', actor: 'admin', detail: `"shop": ${URL}` },
      { kind: 'CONNECTION_SET', actor: 'admin', detail: `Made "shop": ${URL}, with an encrypted password` },
    ]);
    expect(rows).toHaveLength(1);
    expect(JSON.stringify(rows)).not.toContain('s3cret');
  });
});
