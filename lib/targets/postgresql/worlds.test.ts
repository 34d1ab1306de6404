import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasLocalPostgres, newPostgresServer, query } from '../../../test/databases';
import {
  attempt,
  catalogOf,
  connect,
  nameIn,
  REFUSED,
  tablesSql,
  targetOn,
  urlWith,
} from '../../../test/rollout-postgresql';
import { allWorlds, canonicalRows, expectedOf, quoted, selectList } from '../../../test/rollout-worlds';

const worlds = await allWorlds();

describe.skipIf(!hasLocalPostgres)('on a PostgreSQL server', () => {
  let url, client;

  beforeAll(async () => {
    const server = await newPostgresServer();
    // A collation in which small letters come first, as in most databases.
    await query(server.url, "CREATE DATABASE worlds TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
    url = urlWith(server.url, { pathname: 'worlds' });
    client = await connect(url);
    const logins = new Set(worlds.flatMap(({ users }) => users.flatMap(({ login }) => login ?? [])));
    await client.query([...logins].map((login) => `CREATE ROLE ${quoted(login)} LOGIN`).join(';'));
  });
  afterAll(() => client?.end());

  async function read(name, columns) {
    const rows = await attempt(client, `SELECT ${selectList('postgresql', columns)} FROM ${name}`);
    return rows === REFUSED ? rows : canonicalRows(columns, rows);
  }

  /** Reads and writes as the current role, and compares with the test's own application of the decision. */
  async function compare(table, expected, view, label) {
    const name = nameIn(table.schema, table.name);
    const isClosed = table.type === 'VIEW' && expected.filter !== null;
    const clear = isClosed ? [] : expected.columns.filter((column) => !expected.masks.has(column.name));
    const projected = expected.rows.map((row) => clear.map((column) => row[expected.columns.indexOf(column)]));
    const found = await read(name, clear);
    expect(found === REFUSED ? found : found.map(JSON.stringify).sort(), label).toEqual(
      clear.length > 0 ? projected.map(JSON.stringify).sort() : REFUSED,
    );
    for (const column of clear.length > 0 ? table.columns : []) {
      if (!clear.includes(column)) expect(await read(name, [column]), `${label}, ${column.name}`).toBe(REFUSED);
    }

    if (!view) expect(clear, label).toEqual(expected.columns);
    else {
      expect(await read(view, expected.columns), label).toEqual(expected.columns.length > 0 ? expected.rows : REFUSED);
      for (const column of table.columns.filter((column) => expected.hidden.includes(column.name))) {
        expect(await read(view, [column]), `${label}, ${column.name}`).toBe(REFUSED);
      }
    }

    if (table.type === 'VIEW') return;
    if (!expected.write) return expect(await attempt(client, `DELETE FROM ${name}`), label).toBe(REFUSED);
    await client.query('BEGIN');
    const reached = expected.read ? expected.rows.length : table.rows.length;
    expect(
      (await client.query(`UPDATE ${name} SET ${quoted(table.columns[0].name)} = DEFAULT WHERE random() < 0`)).rowCount,
    ).toBe(0);
    expect((await client.query(`DELETE FROM ${name}`)).rowCount, label).toBe(reached);
    expect((await client.query(`INSERT INTO ${name} DEFAULT VALUES`)).rowCount, label).toBe(1);
    await client.query('ROLLBACK');
  }

  test.each(worlds.map((world) => [world.name, world]))(
    'in %s every user gets what the simulator decides, a second rollout is empty, and removal leaves nothing',
    async (_, world) => {
      for (const catalog of world.catalogs) {
        await client.query(tablesSql(catalog));
        const before = await catalogOf(client);
        const target = targetOn(url, catalog.mapping, world.at);
        const preview = await target.preview(world.state);
        expect(await catalogOf(client)).toEqual(before);
        const rollout = await target.apply(world.state);
        expect(rollout).toEqual(preview);

        const views = await attempt(
          client,
          "SELECT schemaname, viewname FROM pg_views WHERE schemaname ~ '^tagwarden_'",
        );
        const viewOf = ({ schema, name }) => {
          const place = rollout.viewSchemas.find((pair) => pair.schema === schema)?.views;
          return views.some((view) => view[0] === place && view[1] === name) ? nameIn(place, name) : undefined;
        };
        for (const { name, login } of world.users.filter(({ login }) => login)) {
          await client.query(`SET SESSION AUTHORIZATION ${quoted(login)}`);
          try {
            for (const table of catalog.tables) {
              await compare(table, expectedOf(world, name, table), viewOf(table), `${name} on ${table.fullName}`);
            }
          } finally {
            await client.query('ROLLBACK; RESET SESSION AUTHORIZATION');
          }
        }

        const { checked, drift } = await target.verify(world.state);
        expect(checked).toBeGreaterThanOrEqual(catalog.tables.length);
        expect(drift.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
          expect.stringMatching(/^warning: "postgres" is a superuser/),
          expect.stringMatching(/^warning: "postgres" owns/),
        ]);
        expect((await target.apply(world.state)).steps).toEqual([]);
        await target.remove();
        expect(await catalogOf(client)).toEqual(before);
        await client.query(`DROP SCHEMA ${[...new Set(catalog.tables.map(({ schema }) => quoted(schema)))]} CASCADE`);
      }
    },
  );
});
