import { beforeAll, describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../scripts/postgres.js';
import { newPostgresServer, query } from '../../../test/databases';
import { connect } from '../../../test/rollout-postgresql';
import { withPostgres } from './session';
import { readPostgresViews } from './views';

const TABLES = `
  CREATE TABLE orders (id int, email text, region text);
  CREATE TABLE notes (id int, body text);
  CREATE TABLE events (id int, who text) PARTITION BY LIST (id);
  CREATE TABLE events_1 (who text, id int); ALTER TABLE events ATTACH PARTITION events_1 FOR VALUES IN (1);
  CREATE TABLE events_2 PARTITION OF events DEFAULT;
  CREATE TABLE old_notes (kept date) INHERITS (notes);
  CREATE VIEW invoker WITH (security_invoker) AS SELECT email FROM orders;
  CREATE VIEW over_invoker AS TABLE invoker;
  CREATE FUNCTION plain() RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM public.ORDERS';
  CREATE FUNCTION definer() RETURNS text SECURITY DEFINER LANGUAGE plpgsql AS 'BEGIN RETURN plain(); END';
  CREATE FUNCTION dynamic(q text) RETURNS text SECURITY DEFINER LANGUAGE plpgsql AS 'BEGIN EXECUTE q INTO q; RETURN q; END';
  CREATE SCHEMA ours; COMMENT ON SCHEMA ours IS 'Made by Tagwarden (0) for: public';
  CREATE VIEW ours.masking AS SELECT email FROM orders; COMMENT ON VIEW ours.masking IS 'Made by Tagwarden, 0'`;

describe.each(postgresVersions())('the views of PostgreSQL %i', (version) => {
  let url;
  beforeAll(async () => {
    ({ url } = await newPostgresServer(version));
    await query(url, TABLES);
  });
  const viewNamed = async (name) => (await withPostgres({ url }, readPostgresViews)).find((view) => view.name === name);
  const spelled = ({ reads }) => reads.map(({ name, columns }) => (columns ? `${name}(${columns})` : name)).sort();

  test.each([
    ['VIEW', "SELECT id FROM orders WHERE region = 'EU'", ['orders(id,region)']],
    ['VIEW', 'SELECT id, to_jsonb(o) FROM orders o', ['orders']],
    ['VIEW', 'SELECT (SELECT j::text FROM (orders JOIN events_2 USING (id)) j)', ['events', 'events_2', 'orders']],
    ['VIEW', 'SELECT count(*) FROM orders', ['orders']],
    ['VIEW', 'SELECT who FROM events_1', ['events(who)', 'events_1(who)']],
    ['VIEW', 'SELECT who FROM events', ['events(who)', 'events_1(who)', 'events_2(who)']],
    ['VIEW', 'SELECT body, kept FROM old_notes', ['notes(body)', 'old_notes(body,kept)']],
    ['VIEW', 'TABLE invoker', ['invoker(email)']],
    ['MATERIALIZED VIEW', 'TABLE over_invoker', ['invoker(email)', 'orders(email)', 'over_invoker(email)']],
    ['VIEW', 'TABLE ours.masking', []],
    ['MATERIALIZED VIEW', 'TABLE ours.masking', ['orders(email)']],
    [
      'MATERIALIZED VIEW',
      "SELECT ts_stat('SELECT to_tsvector(email) FROM public.orders')::text, 'notes' AS n",
      ['orders'],
    ],
    ['VIEW', 'SELECT plain()', []],
    ['MATERIALIZED VIEW', 'SELECT plain()', ['orders']],
    ['VIEW', 'SELECT definer()', ['orders']],
    ['VIEW', "SELECT dynamic('')", ['events', 'events_1', 'events_2', 'notes', 'old_notes', 'orders']],
    ['VIEW', 'SELECT viewname FROM pg_views', []],
  ])('a %s of %s reads %j', async (kind, select, reads) => {
    await query(url, `CREATE ${kind} v AS ${select}`);
    const view = await viewNamed('v').finally(() => query(url, `DROP ${kind} v`));
    expect(spelled(view)).toEqual(reads);
  });

  test('a view over a security_invoker view shows its reader nothing of the table under that', async () => {
    await query(url, 'CREATE ROLE ann; GRANT SELECT ON over_invoker TO ann');
    await expect(query(url, 'SET ROLE ann; TABLE over_invoker')).rejects.toThrow('permission denied for table orders');
    expect((await viewNamed('invoker')).reads).toEqual([]);
    expect(await viewNamed('masking')).toBeUndefined();
  });

  test('the hash outlasts a rename and a rebuild of the source, but not another definition', async () => {
    const table = 'CREATE TABLE t (a text, b text)';
    await query(url, `${table}; CREATE VIEW w AS SELECT left(b, 1) FROM t WHERE a IN ('x', 'y')`);
    const { definitionHash, reads } = await viewNamed('w');
    await query(url, 'ALTER TABLE t RENAME b TO c; ALTER TABLE t RENAME TO u');
    expect(await viewNamed('w')).toMatchObject({
      definitionHash,
      reads: [{ name: 'u', columns: ['a', 'c'], columnIds: ['1', '2'], engineId: reads[0].engineId }],
    });
    await query(url, `DROP TABLE u CASCADE; ${table}; CREATE VIEW w AS  SELECT left(b,1) FROM t WHERE a IN ('x','y')`);
    expect((await viewNamed('w')).definitionHash).toBe(definitionHash);
    await query(url, "CREATE OR REPLACE VIEW w AS SELECT left(b, 9) FROM t WHERE a IN ('x', 'y')");
    expect((await viewNamed('w')).definitionHash).not.toBe(definitionHash);
  });

  test('a locked table holds nothing up', async () => {
    const holder = await connect(url);
    await holder.query('BEGIN; LOCK orders, over_invoker');
    expect(spelled(await viewNamed('over_invoker').finally(() => holder.end()))).toEqual(['invoker(email)']);
  });
});
