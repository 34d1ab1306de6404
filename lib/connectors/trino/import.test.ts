import { beforeAll, describe, expect, test } from 'vitest';
import { hasLocalPostgres, newPostgresServer, query } from '../../../test/databases';
import { thingIn } from '../../../test/importing';
import { importer } from '../../../test/live-import';
import { OPEN_RULES, startTrino } from '../../../test/trino';
import { addressOf } from '../../model/connections';
import { checkLogin, readLive } from '..';

const trino = await startTrino();

describe.skipIf(!trino)('a real Trino', () => {
  const loginTo = (catalog?) => ({ url: trino.urlOf('reader', catalog) });
  beforeAll(async () => {
    await trino.createCatalog('lake');
    for (const sql of [
      'CREATE SCHEMA lake.sales',
      `CREATE TABLE lake.sales.orders (id bigint, email varchar(80) COMMENT 'The buyer''s', place row(city varchar), total decimal(10, 2)) COMMENT 'One row an order'`,
      'CREATE VIEW lake.sales.recent AS SELECT id FROM lake.sales.orders',
      'CREATE SCHEMA lake."a.b"',
      `CREATE TABLE lake."a.b"."Zoë's ""x""" ("__proto__" int, "c.d" date)`,
    ])
      await trino.query(sql);
  });

  test('gives its catalogs, schemas, tables, views, columns, types and comments', async () => {
    const metalake = await importer(loginTo());
    const { sources, notes } = await metalake.import();
    expect(sources).toEqual(['trino:live']);
    expect(metalake.objects()).toEqual({
      lake: 'CATALOG',
      'lake.default': 'SCHEMA',
      'lake.sales': 'SCHEMA',
      'lake.sales.orders': 'TABLE id bigint; email varchar(80); place row(city varchar); total decimal(10,2)',
      'lake.sales.recent': 'VIEW id bigint',
      'lake.`a.b`': 'SCHEMA',
      'lake.`a.b`.zoë\'s "x"': 'TABLE __proto__ integer; c.d date',
    });
    expect(['lake.sales.orders', 'lake.sales.orders.email'].map(metalake.commentOf)).toEqual([
      'One row an order',
      "The buyer's",
    ]);
    expect(thingIn(metalake.state, 'lake.sales.recent').reads).toEqual([
      { object: 'lake.sales.orders', columns: ['id'] },
    ]);
    expect(notes.map(({ place }) => place)).toEqual([
      'catalog "lake", schema "information_schema"',
      'catalog "system"',
    ]);
    expect((await metalake.import()).changes).toEqual([]);
  });

  test('lists a table that has been dropped there, and drops it here only on request', async () => {
    const metalake = await importer(loginTo('LAKE'), { catalog: 'ours' });
    await metalake.import();
    await trino.query('DROP VIEW lake.sales.recent');
    expect((await metalake.import()).gone).toEqual([{ fullName: 'ours.sales.recent', type: 'VIEW' }]);
    expect(metalake.objects()['ours.sales.recent']).toBe('VIEW id bigint');
    await metalake.import({ dropMissing: true });
    expect(metalake.objects()['ours.sales.recent']).toBeUndefined();
  });

  test.skipIf(!hasLocalPostgres)(
    'a catalog whose database is down is skipped, and nothing of it has gone',
    async () => {
      const postgres = await newPostgresServer();
      await query(postgres.url, 'CREATE TABLE people (id int)');
      const { port, user, password } = addressOf(postgres);
      await trino.createCatalog('crm', 'postgresql', {
        'connection-url': `jdbc:postgresql://127.0.0.1:${port}/postgres`,
        'connection-user': user,
        'connection-password': password,
      });
      const metalake = await importer(loginTo());
      await metalake.import();
      expect(Object.keys(metalake.objects()).filter((name) => name.startsWith('crm'))).toEqual([
        'crm',
        'crm.public',
        'crm.public.people',
      ]);
      postgres.stop();
      const { notes, gone, changes } = await metalake.import({ dropMissing: true });
      expect(notes).toContainEqual({
        kind: 'skipped',
        place: 'catalog "crm"',
        reason: expect.stringContaining('failed'),
      });
      expect([gone, changes]).toEqual([[], []]);
      await expect(readLive(loginTo('crm'), { name: 'live' })).rejects.toThrow('A statement failed');
    },
  );

  test('a wrong catalog, or a user who sees none, is refused and is no empty source', async () => {
    await expect(readLive(loginTo('lakke'), { name: 'live' })).rejects.toThrow('Did you mean "lake"?');
    await expect(checkLogin(loginTo('lakke'))).rejects.toThrow('lakke');
    await expect(readLive(loginTo(), { name: 'live', catalog: 'ours' })).rejects.toThrow('names no catalog');
    await trino.setRules({ catalogs: [OPEN_RULES.catalogs[0]] });
    await expect(readLive(loginTo(), { name: 'live' })).rejects.toThrow('"reader" sees no catalog');
  });
});
