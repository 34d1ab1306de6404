import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { Requester } from '../lib/services/requester';
import { linkTarget, rollOut, Scheduler, verifyTarget } from '../lib/services/rollout';
import { ADMINISTRATOR as admin } from '../lib/store/actor';
import { openDatabase } from '../lib/store/open';
import { Store } from '../lib/store/store';
import { findPostgres } from '../scripts/postgres.js';
import { hasLocalPostgres, newPostgresServer, query } from './databases';
import { databaseOf, fixtureOf, KEYS_INSIDE } from './releases';

test.skipIf(!hasLocalPostgres)(
  'what an earlier release rolled out is taken over, and revoked when it should be',
  async () => {
    const { url } = await newPostgresServer();
    execFileSync(`${findPostgres()}/psql`, [url, '-Xq', '--file', fixtureOf(KEYS_INSIDE, 'engine.sql')], {
      stdio: 'pipe',
    });
    const phonesOf = (login) =>
      query(url, `SET ROLE ${login}; SELECT phone FROM tagwarden_public.people`).then(
        ([, { rows }]) => rows.map(({ phone }) => phone),
        ({ code }) => code,
      );
    const database = await openDatabase(await databaseOf(KEYS_INSIDE), {});
    onTestFinished(() => database.close());
    const store = new Store(database);
    // Only the target on this test's engine may be reached, and it has another port than when the fixture was written.
    await store.deleteMetalake(admin, 'larkspur');
    const def = { kind: 'postgresql', catalog: 'db', url, users: [{ user: 'admin' }] };
    const requester = () => Requester.open(admin, 'second', store);
    await linkTarget(await requester(), { name: 'db', def });
    expect(await phonesOf('bob')).toEqual(['555 0101']);

    const disable = { op: 'user.update', name: 'bob', value: { enabled: false } };
    const { metalakeId } = await store.write(admin, 'second', [disable], { route: 'test' });
    await new Scheduler(store).settle();
    expect(await phonesOf('bob')).toBe('42501');
    expect(await phonesOf('ann')).toHaveLength(1);

    await rollOut(await requester(), { name: 'db' });
    const key = await store.secrets.hashKey(metalakeId);
    expect(await phonesOf('ann')).toEqual([createHmac('sha256', key).update('555 0101').digest('hex')]);
    const { drift } = await verifyTarget(await requester(), 'db');
    expect(drift.filter(({ severity }) => severity === 'error')).toEqual([]);

    // All of the store goes into its backups.
    const rows = await database.use((prisma) =>
      Promise.all([prisma.target.findMany(), prisma.securityEvent.findMany({ omit: { id: true } })]),
    );
    for (const encoding of ['hex', 'base64']) expect(JSON.stringify(rows)).not.toContain(key.toString(encoding));
  },
);
