import { beforeAll, describe, expect, test } from 'vitest';
import { hasLocalPostgres, newPostgresServer, query } from '../../../test/databases';
import { importer } from '../../../test/live-import';
import { apply } from '../../changes';
import { finish } from '../../engine';
import { intendedAccess } from '../../targets/derive';
import { readLive } from '..';
import { postgresqlDriver } from './rollout';
import { withPostgres } from './session';

const SHOP = `
  CREATE SCHEMA sales; CREATE SCHEMA empty; CREATE SCHEMA "a.b:c";
  COMMENT ON SCHEMA sales IS 'What we sell';
  CREATE TABLE sales.orders (id bigint, old int, email varchar(80), total numeric(10, 2), at timestamptz, notes text[]);
  ALTER TABLE sales.orders DROP COLUMN old;
  COMMENT ON TABLE sales.orders IS 'One row an order'; COMMENT ON COLUMN sales.orders.email IS 'The buyer''s';
  CREATE INDEX ON sales.orders (id); CREATE SEQUENCE sales.ids; CREATE TYPE sales.pair AS (a int);
  CREATE VIEW sales.recent AS SELECT 1 AS one;
  CREATE MATERIALIZED VIEW sales.totals AS SELECT 1::bigint AS n;
  CREATE TABLE sales.events (day date) PARTITION BY RANGE (day);
  CREATE TABLE sales.events_old PARTITION OF sales.events DEFAULT;
  CREATE FOREIGN DATA WRAPPER nothing; CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
  CREATE FOREIGN TABLE sales.remote (id int) SERVER nowhere;
  CREATE TABLE sales.bare ();
  CREATE TABLE "a.b:c"."Zoë's ""<script>""\`" ("__proto__" int, "a.b" int, "Email" text, email text, " x " int);
  CREATE TABLE "a.b:c"."Twin" (a int); CREATE TABLE "a.b:c".twin (b int);
  CREATE ROLE reader LOGIN PASSWORD 'pw'; CREATE ROLE "Zoë@example.com" LOGIN; CREATE ROLE analysts NOLOGIN;`;

describe.skipIf(!hasLocalPostgres)('a real PostgreSQL', () => {
  let server, url, login;
  beforeAll(async () => {
    server = await newPostgresServer();
    await query(server.url, 'CREATE DATABASE shop');
    url = server.url.replace(/postgres$/, 'shop');
    await query(url, SHOP);
    // A role with no privilege at all is enough.
    login = { url: url.replace(/\/\/.*@/, '//reader@'), password: 'pw' };
  });

  test('gives its schemas, tables of every kind, columns, types, comments and login roles', async () => {
    const metalake = await importer(login);
    const { sources, notes } = await metalake.import();
    expect(sources).toEqual(['postgresql:live']);
    expect(metalake.objects()).toEqual({
      shop: 'CATALOG',
      'shop.empty': 'SCHEMA',
      'shop.public': 'SCHEMA',
      'shop.sales': 'SCHEMA',
      'shop.sales.bare': 'TABLE',
      'shop.sales.events': 'TABLE day date',
      'shop.sales.orders':
        'TABLE id bigint; email character varying(80); total numeric(10,2); at timestamp with time zone; notes text[]',
      'shop.sales.recent': 'VIEW one integer',
      'shop.sales.remote': 'TABLE id integer',
      'shop.sales.totals': 'VIEW n bigint',
      'shop.`a.b:c`': 'SCHEMA',
      'shop.`a.b:c`.Twin': 'TABLE a integer',
      'shop.`a.b:c`.twin': 'TABLE b integer',
      'shop.`a.b:c`.`Zoë\'s "<script>"```': 'TABLE __proto__ integer; a.b integer; Email text; email text;  x  integer',
    });
    const comments = ['shop.sales', 'shop.sales.orders', 'shop.sales.orders.email'].map(metalake.commentOf);
    expect(comments).toEqual(['What we sell', 'One row an order', "The buyer's"]);
    expect([...metalake.state.users.byName.keys()].sort()).toEqual(['Zoë@example.com', 'postgres', 'reader']);
    expect(notes.filter(({ kind }) => kind === 'skipped').map(({ place, reason }) => `${place}: ${reason}`)).toEqual([
      'schema "information_schema": It is a system schema.',
      'schema "pg_catalog": It is a system schema.',
      'shop.sales.events_old: It is a partition of sales.events, through which it is read.',
      'role "analysts": It cannot log in, so it is no user.',
    ]);
    expect((await metalake.import()).changes).toEqual([]);
  });

  test('lists what has been dropped there, and drops it here only on request', async () => {
    await query(url, 'CREATE SCHEMA brief; CREATE TABLE brief.kept (a int, b int); CREATE TABLE brief.dropped (a int)');
    const metalake = await importer(login, { catalog: 'pg' });
    await metalake.import();
    await query(url, 'DROP TABLE brief.dropped; ALTER TABLE brief.kept DROP b, ADD c text, ALTER a TYPE bigint');
    const gone = [
      { fullName: 'pg.brief.dropped', type: 'TABLE' },
      { fullName: 'pg.brief.kept.b', type: 'COLUMN' },
    ];
    expect((await metalake.import()).gone).toEqual(expect.arrayContaining(gone));
    expect(metalake.objects()).toMatchObject({
      'pg.brief.dropped': 'TABLE a integer',
      'pg.brief.kept': expect.stringContaining('b integer'),
    });
    expect((await metalake.import({ dropMissing: true })).gone).toHaveLength(2);
    expect(metalake.objects()['pg.brief.dropped']).toBeUndefined();
    expect(metalake.objects()['pg.brief.kept']).toBe('TABLE a bigint; c text');
  });

  test('can be rolled out to under the imported names, and what that makes is not imported', async () => {
    await query(url, 'CREATE SCHEMA tagwarden_notes');
    const metalake = await importer(login);
    await metalake.import();
    const before = metalake.objects();
    const policy = (policyType, tag, content) => ({
      op: 'policy.create',
      value: { name: tag, policyType, content: { subjects: { everyone: true }, ...content }, bindings: [{ tag }] },
    });
    const grants = [{ type: 'CATALOG', fullName: 'shop', allow: ['USE_CATALOG', 'USE_SCHEMA'] }];
    metalake.state = apply(metalake.state, [
      { op: 'role.create', value: { name: 'staff', grants } },
      { op: 'role.give', role: 'staff', kind: 'user', name: 'reader' },
      ...['open', 'pii'].map((name) => ({ op: 'tag.create', value: { name } })),
      ...['shop.sales.orders', 'shop.`a.b:c`'].map((object) => ({ op: 'tag.assign', object, tag: 'open', values: [] })),
      { op: 'tag.assign', object: 'shop.sales.orders.email', tag: 'pii', values: [] },
      policy('system_access_control', 'open', { action: 'SELECT_TABLE' }),
      policy('system_column_mask', 'pii', { mask: 'HASH' }),
    ]);
    const target = { url, metalake: 'm', name: 't', kind: 'postgresql', catalog: 'shop' };
    const driver = postgresqlDriver(target);
    await driver.apply(
      finish(intendedAccess(metalake.state, target, { at: 0, logins: (await driver.survey()).logins })),
    );
    await withPostgres(login, (session) => session.query('SELECT email FROM tagwarden_sales.orders, "a.b:c"."Twin"'));

    const { changes, notes } = await metalake.import();
    expect([changes, before['shop.tagwarden_notes']]).toEqual([[], 'SCHEMA']);
    const ours = notes.filter(({ reason }) => reason.startsWith("Tagwarden's own rollout"));
    expect(ours.map(({ place }) => place)).toEqual(['schema "tagwarden_sales"', 'roles tagwarden_…']);
  });

  test('two names that are the same in Unicode NFC are not merged', async () => {
    await query(url, 'CREATE SCHEMA nfc; CREATE TABLE nfc."e\u0301" (a int); CREATE TABLE nfc."\u00e9" (b int)');
    const { objects, notes } = await readLive(login, { name: 'live' });
    expect(objects.get('shop.nfc.\u00e9').columns.size).toBe(1);
    expect(notes.filter(({ reason }) => reason.includes('how its accents are encoded'))).toHaveLength(1);
  });

  test('a login that fails, or a server that is down, is refused with the cause', async () => {
    await expect(readLive({ ...login, password: 'wrong' }, { name: 'live' })).rejects.toThrow(
      'password authentication failed',
    );
    server.stop();
    await expect(readLive(login, { name: 'live' })).rejects.toThrow('nothing listens');
  });
});
