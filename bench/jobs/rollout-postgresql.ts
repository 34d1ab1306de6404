/** Through the server's own service, from the store to the commit in the engine. Each catalog is a target, in a database of its own. */
import { setTimeout } from 'node:timers/promises';
import { Requester } from '@/lib/services/requester';
import { linkTarget, rollOut, Scheduler } from '@/lib/services/rollout';
import { withPostgres } from '@/lib/connectors/postgresql/session';
import { finish } from '@/lib/engine';
import type { Change } from '@/lib/model/change';
import { lineageOf } from '@/lib/model/names';
import { ADMINISTRATOR } from '@/lib/store';
import { type IntendedTable } from '@/lib/targets/intended';
import { intendedAccess } from '@/lib/targets/derive';
import { qualified } from '@/lib/connectors/postgresql/rollout/names';
import { identifier } from '@/lib/connectors/postgresql/dialect';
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
      async () =>
        (steps = (await rollOut(await Requester.open(ADMINISTRATOR, METALAKE, store), { name })).steps.length),
    );
    return { time, steps };
  };

  const first = [];
  const places: { url: string; table: IntendedTable; login: string }[] = [];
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
    const table = tables.findLast(({ outcomes }) => outcomes.some(({ read }) => read));
    const readers = table?.outcomes.flatMap(({ read, audience }) => (read ? audience.logins : [])) ?? [];
    const login = readers.findLast((name) => places.every((place) => place.login !== name));
    if (table && login) places.push({ url, table, login });
    await report(`${catalog} tables`, tables.length);
    await linkTarget(await Requester.open(ADMINISTRATOR, METALAKE, store), {
      name: catalog,
      def: { kind: 'postgresql', catalog, url },
    });
    first.push(await timed(catalog));
    await report('first', first);
    // As autovacuum would within a minute.
    await run(url, ['ANALYZE']);
  }

  const { catalog, change } = oneTag(state);
  await store.write(ADMINISTRATOR, METALAKE, [change], { route: 'bench' });
  await report('second', await timed(catalog));

  const scheduler = new Scheduler(store);
  void scheduler.start();
  const revoke = async (
    name: string,
    place: (typeof places)[number] | undefined,
    changeOf: (login: string, table: IntendedTable) => Change,
  ): Promise<void> => {
    if (!place) throw new Error('Nobody reads a table of the catalog.');
    const { url, table, login } = place;
    // The second look finds the engine as the first has left it, as on a server that has run for a minute.
    for (let looks = 0; looks < 2; looks++) await scheduler.settle({ check: true });
    await withPostgres({ url }, async (session) => {
      const ask = "SELECT 1 WHERE has_any_column_privilege($1, $2, 'SELECT')";
      const reads = async (): Promise<boolean> => (await session.query(ask, [login, qualified(table)])).length > 0;
      if (!(await reads())) throw new Error(`${login} does not read ${table.fullName}.`);
      const time = await waitFor(async () => {
        await store.write(ADMINISTRATOR, METALAKE, [changeOf(login, table)], { route: 'bench' });
        while (await reads()) await setTimeout(100);
      });
      await report(name, time);
    });
  };
  await revoke('leaver', places[0], (name) => ({ op: 'user.update', name, value: { enabled: false } }));
  await revoke('deny', places[1], (user, { fullName, schema, name: table }) => ({
    op: 'policy.create',
    value: {
      name: 'deny_one',
      policyType: 'system_access_control',
      content: {
        action: 'SELECT_TABLE',
        effect: 'DENY',
        subjects: { users: [user] },
        scope: { catalog: lineageOf(fullName)[0] ?? '', schema, table },
      },
      bindings: [{ tag: 'system_all' }],
    },
  }));
  scheduler.stop();
  await scheduler.settle();
});
