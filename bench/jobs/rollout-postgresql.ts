/** Through the server's own service, from the store to the commit in the engine. Each catalog is a target, in a database of its own. */
import { linkTarget, rollOut } from '@/lib/api/rollout';
import { withPostgres } from '@/lib/connectors/postgresql';
import { finish } from '@/lib/engine';
import { ADMINISTRATOR } from '@/lib/store';
import { intendedAccess } from '@/lib/targets/intended';
import { qualified } from '@/lib/targets/postgresql/names';
import { identifier } from '@/lib/targets/sql/postgresql';
import { distinct } from '@/lib/model/values';
import { emptyDatabase, filledDatabase, withStore } from '../database';
import { given, report, waitFor } from '../job';
import { at, METALAKE, oneTag } from '../world';

const run = (url: string, statements: readonly string[]): Promise<void> =>
  withPostgres({ url }, async (session) => {
    await session.query('SET synchronous_commit = off');
    for (const statement of statements) await session.query(statement);
  });

await withStore({ url: await filledDatabase() }, async (store) => {
  const { state } = await store.current(METALAKE);
  await run(
    given.postgres,
    Array.from(state.users.byName.keys(), (name) => `CREATE ROLE ${identifier(name)} LOGIN`),
  );
  const timed = async (name: string): Promise<{ time: number; steps: number }> => {
    let steps = 0;
    const time = await waitFor(
      async () => (steps = (await rollOut(store, ADMINISTRATOR, METALAKE, { name })).steps.length),
    );
    return { time, steps };
  };

  const first = [];
  for (const catalog of state.catalogs.keys()) {
    const url = await emptyDatabase(catalog);
    const { tables } = finish(intendedAccess(state, { catalog }, { at }));
    await run(url, [
      ...distinct(tables.map(({ schema }) => `CREATE SCHEMA ${identifier(schema)}`)),
      ...tables.map(
        (table) =>
          `CREATE TABLE ${qualified(table)} (${table.columns.map(({ name }) => `${identifier(name)} varchar(20)`)})`,
      ),
      'ANALYZE',
    ]);
    await report(`${catalog} tables`, tables.length);
    await linkTarget(store, ADMINISTRATOR, METALAKE, { name: catalog, def: { kind: 'postgresql', catalog, url } });
    first.push(await timed(catalog));
    await report('first', first);
    // As autovacuum would within a minute.
    await run(url, ['ANALYZE']);
  }

  const { catalog, change } = oneTag(state);
  await store.write(ADMINISTRATOR, METALAKE, [change], { route: 'bench' });
  await report('second', await timed(catalog));
});
