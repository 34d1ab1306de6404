import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { newPostgresServer, query } from '../../../../test/databases';
import {
  attempt,
  catalogOf,
  connect,
  nameIn,
  REFUSED,
  tablesSql,
  targetOn,
  urlWith,
} from '../../../../test/rollout-postgresql';
import { inOrder } from '../../../../test/rollout-rows';
import { repeats } from '../../../../test/effort';
import { allWorlds, canonicalRows, expectedOf, quoted, selectList } from '../../../../test/rollout-worlds';

const worlds = await allWorlds();

/** Runs each statement as its caller, and undoes it. For each: the rows or the count of rows written, or "refused". */
const TRY_ALL = `
  CREATE FUNCTION try_all(statements text[]) RETURNS SETOF json LANGUAGE plpgsql AS $$
  DECLARE statement text; answer json; written bigint;
  BEGIN
    FOREACH statement IN ARRAY statements LOOP
      BEGIN
        IF statement LIKE 'SELECT%' THEN EXECUTE statement INTO answer;
        ELSE EXECUTE statement; GET DIAGNOSTICS written = ROW_COUNT; answer := written; RAISE SQLSTATE 'UNDO0';
        END IF;
      EXCEPTION WHEN insufficient_privilege THEN answer := '"${REFUSED}"'; WHEN SQLSTATE 'UNDO0' THEN
      END;
      RETURN NEXT answer;
    END LOOP;
  END $$`;

/** What to ask about one table, each with the answer that the test's own application of the decision gives. */
function* questions(table, expected, view) {
  const name = nameIn(table.schema, table.name);
  const rowsOf = (columns) =>
    inOrder(expected.rows.map((row) => columns.map((column) => row[expected.columns.indexOf(column)])));
  const read = (from, columns, isAllowed) => ({
    sql: `SELECT coalesce(json_agg(json_build_array(${selectList('postgresql', columns)})), '[]') FROM ${from}`,
    columns,
    answer: isAllowed ? rowsOf(columns) : REFUSED,
  });
  function* reads(from, open) {
    yield read(from, open, open.length > 0);
    for (const column of open.length > 0 ? table.columns : [])
      if (!open.includes(column)) yield read(from, [column], false);
  }

  // A view takes no row security, so with a filter only ours may be read.
  const isClosed = table.type === 'VIEW' && expected.filter !== null;
  const clear = isClosed ? [] : expected.columns.filter((column) => !expected.masks.has(column.name));
  yield* reads(name, clear);
  if (view || clear.length < expected.columns.length) yield* reads(view, expected.columns);

  if (table.type === 'VIEW') return;
  const reached = expected.read ? expected.rows.length : table.rows.length;
  yield { sql: `DELETE FROM ${name}`, answer: expected.write ? reached : REFUSED };
  yield {
    sql: `UPDATE ${name} SET ${quoted(table.columns[0].name)} = NULL`,
    answer: expected.write ? reached : REFUSED,
  };
  yield { sql: `INSERT INTO ${name} DEFAULT VALUES`, answer: expected.write ? 1 : REFUSED };
}

test.each(postgresVersions())(
  'after the documented set-up on PostgreSQL %i, the sample company verifies without an error',
  async (version) => {
    const [{ state, at, users, catalogs }] = worlds;
    const { url } = await newPostgresServer(version);
    const [superuser, ...logins] = users.map(({ login }) => quoted(login));
    await query(
      url,
      `CREATE ROLE ${superuser} LOGIN SUPERUSER; ${logins.map((login) => `CREATE ROLE ${login} LOGIN`).join(';')};
      CREATE ROLE keeper; CREATE ROLE warden LOGIN CREATEROLE PASSWORD 'only-for-this-test';
      GRANT CREATE ON DATABASE postgres TO warden, keeper; GRANT keeper, ${logins} TO warden;
      SET ROLE keeper; ${tablesSql(catalogs[0])}`,
    );
    const target = targetOn(
      urlWith(url, { username: 'warden', password: 'only-for-this-test' }),
      catalogs[0].mapping,
      at,
    );
    expect((await target.apply(state)).reports.filter(({ isFault }) => isFault)).toEqual([]);
    const { drift, unchecked } = await target.verify(state);
    expect([drift.filter(({ severity }) => severity === 'error'), unchecked]).toEqual([[], 0]);
  },
);

describe.each(postgresVersions())('on PostgreSQL %i', (version) => {
  let url, client;

  beforeAll(async () => {
    const server = await newPostgresServer(version);
    // A collation in which small letters come first, as in most databases.
    await query(server.url, "CREATE DATABASE worlds TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
    url = urlWith(server.url, { pathname: 'worlds' });
    client = await connect(url);
    await client.query(TRY_ALL);
    const logins = new Set(worlds.flatMap(({ users }) => users.flatMap(({ login }) => login ?? [])));
    await client.query([...logins].map((login) => `CREATE ROLE ${quoted(login)} LOGIN`).join(';'));
  });
  afterAll(() => client?.end());

  async function expectEnforced(world, catalog, target, rollout) {
    const views = await attempt(client, "SELECT schemaname, viewname FROM pg_views WHERE schemaname ~ '^tagwarden_'");
    const viewOf = ({ schema, name }) => {
      const place = rollout.viewSchemas.find((pair) => pair.schema === schema)?.views;
      return views.some((view) => view[0] === place && view[1] === name) ? nameIn(place, name) : undefined;
    };
    for (const { name, login } of world.users.filter(({ login }) => login)) {
      const asked = catalog.tables.flatMap((table) => [
        ...questions(table, expectedOf(world, name, table), viewOf(table)),
      ]);
      await client.query(`SET SESSION AUTHORIZATION ${quoted(login)}`);
      const { rows } = await client
        .query('SELECT try_all($1) AS answer', [asked.map(({ sql }) => sql)])
        .finally(() => client.query('RESET SESSION AUTHORIZATION'));
      const found = asked.map(({ sql, columns }, i) => {
        const { answer } = rows[i];
        return [sql, Array.isArray(answer) ? canonicalRows(columns, answer) : answer];
      });
      expect(found, name).toEqual(asked.map(({ sql, answer }) => [sql, answer]));
    }

    const { checked, drift } = await target.verify(world.state);
    expect(checked).toBeGreaterThanOrEqual(catalog.tables.length);
    expect(drift.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
      expect.stringMatching(/^warning: "postgres" is a superuser/),
      expect.stringMatching(/^warning: "postgres" owns/),
    ]);
    expect((await target.apply(world.state)).steps).toEqual([]);
  }

  // Only attributes depend on how each version plans a query, so the other worlds run on one.
  const chosen = worlds
    .slice(0, repeats(worlds.length))
    .filter(({ moved }) => moved || version === postgresVersions()[0]);

  test.each(chosen.map((world) => [world.name, world]))(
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

        await expectEnforced(world, catalog, target, rollout);
        if (world.moved) await expectEnforced(world.moved, catalog, target, await target.apply(world.moved.state));
        await target.remove();
        expect(await catalogOf(client)).toEqual(before);
        await client.query(`DROP SCHEMA ${[...new Set(catalog.tables.map(({ schema }) => quoted(schema)))]} CASCADE`);
      }
    },
  );
});
