import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { newFolder } from '@/test/databases';
import { checkLogin } from '../../connectors';
import { ADMINISTRATOR as admin } from '../../store/actor';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { Requester } from '../requester';
import { deleteConnection, listConnections, openConnection, saveConnection } from './connections';

vi.mock('../../connectors', () => ({ checkLogin: vi.fn() }));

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

const as = (name) => {
  const accounts = [{ metalakeId: live.metalakeId, userId: live.state.users.byName.get(name).id }];
  return new Requester(name === 'admin' ? admin : { name, accounts }, live, store);
};
const save = (name, body, options = {}) => saveConnection(as(name), 'shop', body, { check: false, ...options });

describe('a connection', () => {
  const given = { url: `${URL}?password=${encodeURIComponent(PASSWORD)}` };
  const shown = { name: 'shop', kind: 'postgresql', url: URL, hasPassword: true };

  test('is set up by the administrator, used by owners, and hidden from everyone else', async () => {
    expect(await save('admin', given)).toEqual(shown);
    expect(await listConnections(as('olga'))).toEqual([shown]);
    expect((await openConnection(as('olga'), 'shop')).login).toEqual({ url: URL, password: PASSWORD });
    await expect(openConnection(as('admin'), 'shoq')).rejects.toThrow('Did you mean "shop"?');
    for (const forbidden of [
      () => save('olga', given),
      () => deleteConnection(as('olga'), 'shop'),
      () => listConnections(as('audrey')),
      () => openConnection(as('audrey'), 'shop'),
    ])
      await expect(forbidden()).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test('stays as it was when a change fails its check or is a dry run', async () => {
    const changed = { url: 'postgresql://me:pw@other/shop' };
    vi.mocked(checkLogin).mockRejectedValueOnce(new Error('down'));
    await expect(save('admin', changed, { check: true })).rejects.toThrow('down');
    await save('admin', changed, { dryRun: true });
    expect(await listConnections(as('admin'))).toEqual([shown]);
  });

  test('is in the security log from start to end, and its password is in no row', async () => {
    const rows = await database.use((prisma) => prisma.connection.findMany());
    expect(await deleteConnection(as('admin'), 'shop')).toBe(true);
    expect(await deleteConnection(as('admin'), 'shop')).toBe(false);
    const { events } = await store.securityLog.page(live.metalakeId, true, { skip: 0, take: 10 });
    expect(events).toMatchObject([
      { kind: 'CONNECTION_DELETED', actor: 'admin', detail: `"shop": ${URL}` },
      { kind: 'CONNECTION_SET', actor: 'admin', detail: `Made "shop": ${URL}, with an encrypted password` },
    ]);
    expect(rows).toHaveLength(1);
    expect(JSON.stringify(rows)).not.toContain('s3cret');
  });
});
