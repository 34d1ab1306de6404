/** One regional filter in PostgreSQL, for thousands of users who each have their own regions, on a table of a million rows. */
import { loadBundle } from '@/lib/changes';
import { Requester } from '@/lib/services/requester';
import { linkTarget, rollOut } from '@/lib/services/rollout';
import { literal } from '@/lib/connectors/postgresql/dialect';
import { type PostgresSession, withPostgres } from '@/lib/connectors/postgresql/session';
import type { Change } from '@/lib/model/change';
import { ADMINISTRATOR } from '@/lib/store';
import { emptyDatabase, withStore } from '../database';
import { report, waitFor } from '../job';

const [USERS, REGIONS, OWN_REGIONS, ROWS] = [5000, 1000, 300, 1_000_000];
const ROUNDS = 21;
const METALAKE = 'regions';

/** Different for each user. Regions are numbers, so that columns of several types can hold them. */
function regionsOf(user: number): string[] {
  const [start, stride] = [user % REGIONS, [3, 7, 11, 13, 17][Math.floor(user / REGIONS)] ?? 1];
  return Array.from({ length: OWN_REGIONS }, (_, i) => String((start + i * stride) % REGIONS));
}

const READERS = new Map([
  ['two', ['17', '503']],
  ['many', regionsOf(USERS - 1)],
]);
const PEOPLE = [
  ...READERS,
  ...Array.from({ length: USERS - READERS.size }, (_, i) => [`seller${i}`, regionsOf(i)] as const),
];
const TABLES = ['varchar', 'integer'].flatMap((type) =>
  [true, false].map((isIndexed) => ({ type, isIndexed, name: `${type}_${isIndexed ? 'indexed' : 'plain'}` })),
);

const everyone = { everyone: true };
const policy = (name: string, policyType: string, content: object, tag = 'system_all') => ({
  name,
  policyType,
  content: { subjects: everyone, ...content },
  bindings: [{ tag }],
});
const bundle = {
  version: 1,
  metalake: METALAKE,
  // The auditor has no filter, and types the conditions by hand.
  users: [...PEOPLE.map(([name, region]) => ({ name, attributes: { region } })), { name: 'auditor' }].map((user) => ({
    ...user,
    roles: ['staff'],
  })),
  roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'shop', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'pii' }],
  objects: TABLES.map(({ name }) => ({
    type: 'TABLE',
    fullName: `shop.sales.${name}`,
    columns: [{ name: 'id' }, { name: 'region' }, { name: 'amount' }, { name: 'email', tags: ['pii'] }],
  })),
  policies: [
    policy('read', 'system_access_control', { action: 'SELECT_TABLE' }),
    policy('regions', 'system_row_filter', {
      filter: "has_attribute('region', region)",
      except: { users: ['auditor'] },
    }),
    policy('redact', 'system_column_mask', { mask: 'REDACT' }, 'pii'),
  ],
};

const url = await emptyDatabase('regions_target');
await withPostgres({ url }, async (session) => {
  const statements = [
    'SET synchronous_commit = off',
    ...bundle.users.map(({ name }) => `CREATE ROLE ${name} LOGIN`),
    'CREATE SCHEMA sales',
    ...TABLES.flatMap(({ name, type, isIndexed }) => [
      `CREATE TABLE sales.${name} AS SELECT id, CAST(abs(hashint4(id) % ${REGIONS}) AS ${type}) AS region,
        id % 100 AS amount, id || '@example.com' AS email FROM generate_series(1, ${ROWS}) id`,
      ...(isIndexed ? [`CREATE INDEX ON sales.${name} (region)`] : []),
      `VACUUM ANALYZE sales.${name}`,
    ]),
    'CHECKPOINT',
  ];
  for (const statement of statements) await session.query(statement);
});

await withStore({ url: await emptyDatabase('regions_store') }, async (store) => {
  const { changes } = await loadBundle(JSON.stringify(bundle), 'regions.json');
  await store.createMetalake(ADMINISTRATOR, METALAKE, changes);
  const requester = () => Requester.open(ADMINISTRATOR, METALAKE, store);
  await linkTarget(await requester(), { name: 'shop', def: { kind: 'postgresql', catalog: 'shop', url } });
  const timed = async (name: string): Promise<void> => {
    let steps: readonly string[] = [];
    const time = await waitFor(async () => ({ steps } = await rollOut(await requester(), { name: 'shop' })));
    const made = (what: string): number => steps.filter((sql) => sql.startsWith(`CREATE ${what} `)).length;
    await report(name, { time, steps: steps.length, roles: made('ROLE'), policies: made('POLICY') });
  };
  await timed('first');
  const move: Change = { op: 'user.update', name: 'seller0', value: { attributes: { region: regionsOf(1) } } };
  await store.write(ADMINISTRATOR, METALAKE, [move], { route: 'bench' });
  await timed('move');
});

/** The queries take turns, and the quickest round of each counts, as other work on the machine can only slow one down. */
async function compare(queries: readonly (readonly [PostgresSession, string])[]): Promise<number[]> {
  const answers = new Set<string>();
  const best = queries.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, [session, sql]] of queries.entries()) {
      const time = await waitFor(async () => answers.add(JSON.stringify(await session.query(sql))));
      best[at] = Math.min(time, best[at] ?? Infinity);
    }
  }
  if (answers.size > 1) throw new Error(`The queries give different answers: ${[...answers].join(' and ')}.`);
  return best;
}

const as = (login: string, work: (session: PostgresSession) => Promise<void>): Promise<void> =>
  withPostgres({ url }, async (session) => {
    await session.query(`SET SESSION AUTHORIZATION ${login}`);
    await work(session);
  });

const compared: Record<'table' | 'view', object[]> = { table: [], view: [] };
await as('auditor', async (auditor) => {
  for (const [login, regions] of READERS) {
    await as(login, async (reader) => {
      for (const { name, type, isIndexed } of TABLES) {
        for (const [place, schema] of [
          ['table', 'sales'],
          ['view', 'tagwarden_sales'],
        ] as const) {
          const query = `SELECT count(*), sum(amount) FROM ${schema}.${name}`;
          const [byHand, filtered] = await compare([
            [auditor, `${query} WHERE region IN (${regions.map(literal).join(', ')})`],
            [reader, query],
          ]);
          const what = `${regions.length} values, ${type}${isIndexed ? ' with an index' : ''}`;
          compared[place].push({ what, byHand, filtered });
        }
      }
    });
  }
});
for (const [place, times] of Object.entries(compared)) await report(place, times);
