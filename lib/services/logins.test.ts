import { describe, expect, test } from 'vitest';
import { hasPostgres, query } from '@/test/databases';
import { ANN, store, useStores, world } from '@/test/target-world';
import { importableTargets, listConnections, openConnection, saveConnection } from './imports/connections';
import { readImport } from './imports/read';
import { linkTarget, rollOut, targetSummary } from './rollout';

describe.skipIf(!hasPostgres)('a database that is entered once', () => {
  useStores();
  const passwordOf = async (metalakeId, name) =>
    (await store.secrets.open((await store.targets.find(metalakeId, name)).login)).password;
  const link = (requester, name, def) =>
    linkTarget(requester, { name, def: { kind: 'postgresql', catalog: 'db', ...def } });

  test('as a connection is rolled out to, and its password is changed once, from either side', async () => {
    const { requester, url, metalakeId, reads } = await world();
    const [admin, login] = [await requester(), new URL(url)];
    login.username = `warden_${process.pid}`;
    login.password = '';
    await query(url, `CREATE ROLE ${login.username} LOGIN SUPERUSER PASSWORD 'first one'`);
    await saveConnection(admin, 'shop', { url: login.href, password: 'first one' });
    await link(admin, 'picked', { connection: 'shop' });
    expect(JSON.stringify(await targetSummary(admin, 'picked'))).not.toContain('first one');

    await query(url, `ALTER ROLE ${login.username} PASSWORD 'second one'`);
    await saveConnection(admin, 'shop', { url: login.href, password: 'second one' });
    await rollOut(admin, { name: 'picked' });
    expect(await reads()).toBe('a');

    await link(admin, 'picked', { url: login.href, password: 'third one' });
    expect((await openConnection(admin, 'shop')).login.password).toBe('third one');
    const { events } = await store.securityLog.page(metalakeId, false, { search: 'also changed', skip: 0, take: 9 });
    expect(events.map(({ detail }) => detail.split('also changed for ')[1])).toEqual([
      'the connection "shop".',
      'the target "picked".',
    ]);
  });

  test('gives its password to no other host, and to no connection that did not have it', async () => {
    const { requester, metalakeId } = await world();
    const [admin, url] = [await requester(), 'postgresql://warden@db.invalid/shop'];
    const save = (name, body) => saveConnection(admin, name, body, { check: false });
    await save('shop', { url, password: 'shared' });
    await save('stale', { url, password: 'an old one' });
    await link(admin, 'picked', { connection: 'shop' });
    await expect(link(admin, 'x', { connection: 'shop', url })).rejects.toThrow('not both');
    await expect(link(admin, 'x', { connection: 'shoq' })).rejects.toThrow('Did you mean "shop"?');
    await expect(link(admin, 'x', { connection: 'shop', kind: 'trino' })).rejects.toThrow('not for Trino');
    await expect(link(admin, 'x', {})).rejects.toThrow('Give a URL');

    await link(admin, 'picked', { url, password: 'powerful' });
    expect((await openConnection(admin, 'stale')).login.password).toBe('an old one');
    await save('shop', { url: url.replace('db.', 'other.'), password: 'elsewhere' });
    expect(await passwordOf(metalakeId, 'picked')).toBe('powerful');
  });

  test('as a target is imported from by the administrator, and not by an owner', async () => {
    const { requester, url, write, as } = await world();
    await write({ op: 'metalake.update', value: { owners: [{ user: 'admin' }, { user: ANN }] } });
    await query(url, 'CREATE TABLE fresh (id int)');
    const [admin, owner] = [await requester(), await requester(as(ANN))];
    const read = (asker) => readImport(asker, { files: [], connection: 't' }, { signal: new AbortController().signal });
    const { changes } = await (await read(admin)).compare(admin.state);
    expect(JSON.stringify(changes)).toContain('db.public.fresh');
    expect([await importableTargets(admin), await listConnections(admin)]).toMatchObject([[{ name: 't' }], []]);
    expect(await importableTargets(owner)).toEqual([]);
    await expect(read(owner)).rejects.toMatchObject({ kind: 'missing' });
  });
});
