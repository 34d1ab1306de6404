import { describe, expect, test } from 'vitest';
import { hasPostgres, query } from '@/test/databases';
import { allow, ANN, BOB, tag, useStores, world } from '@/test/target-world';
import { noteWritten } from '.';
import { ownQueryPlaces } from './query-places';

const everyone = { subjects: { everyone: true } };
const POLICIES = [
  allow('reads', ANN, 'open', { subjects: { users: [ANN, 'auditor'] } }),
  {
    name: 'few',
    policyType: 'system_row_filter',
    content: { filter: 'id > 0', ...everyone },
    bindings: [{ tag: 'open' }],
  },
  {
    name: 'mask',
    policyType: 'system_column_mask',
    content: { mask: 'NULLIFY', ...everyone },
    bindings: [{ tag: 'other' }],
  },
];

describe.skipIf(!hasPostgres)('where a person queries a table', () => {
  useStores();
  const finder =
    ({ requester, as }) =>
    async (table, user = ANN) =>
      (await ownQueryPlaces(await requester(as(user))))(`db.public.${table}`);

  test('in PostgreSQL is what was rolled out, and the name works', async () => {
    const shop = await world(POLICIES);
    const { url, roll, write } = shop;
    const places = finder(shop);
    await query(url, 'CREATE SCHEMA tagwarden_public');
    await write(tag('a.id', 'other'));
    expect(await places('a')).toEqual([]);

    await roll();
    await write(tag('b'));
    const [masked] = await places('a');
    expect(masked).toMatchObject({ engine: 'PostgreSQL', status: 'ready', isView: true });
    // The usual schema's name is another's, so the view is elsewhere.
    expect(masked.name).toMatch(/^"tagwarden_public_\w+"\."a"$/);
    await query(url, `SET ROLE ${ANN}; SELECT id FROM ${masked.name}`);
    expect(JSON.stringify(masked)).not.toContain(new URL(url).host);
    expect([await places('b'), await places('a', BOB), await places('a', 'auditor')]).toMatchObject([
      [{ status: 'waiting' }],
      [{ status: 'waiting' }],
      [{ status: 'no_login' }],
    ]);

    await roll();
    expect(await places('b')).toMatchObject([{ status: 'ready', name: '"public"."b"', isView: false }]);
    await roll({ remove: true });
    expect(await places('a')).toEqual([]);
  });

  test('in Trino is the table itself, in the names of the target', async () => {
    const def = { kind: 'trino', url: 'http://127.0.0.1:8080/lake', schemas: [{ schema: 'public', as: 'Sales' }] };
    const shop = await world(POLICIES, def);
    const { digest } = await shop.status();
    await noteWritten(await shop.requester(), { name: 't', revision: 1, at: Date.now(), digest, rules: 1 });
    expect(await finder(shop)('a')).toEqual([{ engine: 'Trino', status: 'ready', name: '"lake"."sales"."a"' }]);
  });
});
