import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { Requester } from '../lib/services/requester';
import { linkTarget, rollOut, Scheduler, targetSummary } from '../lib/services/rollout';
import { loadBundle } from '../lib/changes';
import { ADMINISTRATOR as admin } from '../lib/store';
import { openDatabase } from '../lib/store/open';
import { Store } from '../lib/store/store';
import { newPostgresDatabase, query } from './databases';

export const HOUR = 3_600_000;
export const SOON = Date.now() + HOUR;
/** Roles belong to the whole server, which may be one that is used again. */
export const [ANN, BOB] = ['ann', 'bob'].map((name) => `${name}_${process.pid}`);

export const allow = (name, user, tag, content = {}) => ({
  name,
  policyType: 'system_access_control',
  content: { action: 'SELECT_TABLE', subjects: { users: [user] }, ...content },
  bindings: [{ tag }],
});
export const tag = (table, name = 'open') => ({
  op: 'tag.assign',
  object: `db.public.${table}`,
  tag: name,
  values: [],
});
export const untag = (table) => ({ op: 'tag.unassign', object: `db.public.${table}`, tag: 'open' });
export const travelTo = (time) => vi.useFakeTimers({ toFake: ['Date'], now: time, shouldAdvanceTime: true });
export const eventually = (work) => vi.waitFor(work, { timeout: 60_000 });

/** `store` and `other` stand for two server processes. */
export let databases, store, other;
let worlds = 0;

/** Call it in the suite that uses `world`. */
export function useStores() {
  beforeAll(async () => {
    const location = await newPostgresDatabase();
    databases = [await openDatabase(location), await openDatabase(location)];
    [store, other] = databases.map((database) => new Store(database));
    await query(location.url, `CREATE ROLE ${ANN} LOGIN; CREATE ROLE ${BOB} LOGIN`);
  });
  afterEach(async () => {
    vi.useRealTimers();
    for (const { name } of await store.listMetalakes()) await store.deleteMetalake(admin, name);
  });
  afterAll(() => Promise.all(databases.map((database) => database.close())));
}

/** Three tables, of which `a` is tagged `open`, and a target `t`. */
export async function world(policies = [allow('ann_reads', ANN, 'open')], def = {}) {
  const [metalake, { url }] = [`m${++worlds}`, await newPostgresDatabase()];
  await query(url, 'CREATE TABLE a (id int); CREATE TABLE b (id int); CREATE TABLE c (id int)');
  const grant = (name, type, fullName, ...allow) => ({ name, grants: [{ type, fullName, allow }] });
  const bundle = {
    version: 1,
    metalake,
    users: [
      ...[ANN, BOB].map((name) => ({ name, roles: ['staff'] })),
      ...['auditor', 'manager', 'partial', 'elsewhere'].map((name) => ({ name, roles: [name] })),
      { name: 'bot', service: true },
    ],
    roles: [
      grant('staff', 'CATALOG', 'db', 'USE_CATALOG', 'USE_SCHEMA'),
      grant('auditor', 'METALAKE', metalake, 'VIEW_ACCESS'),
      grant('manager', 'CATALOG', 'db', 'MANAGE_GRANTS'),
      grant('elsewhere', 'CATALOG', 'hr', 'MANAGE_GRANTS'),
      {
        name: 'partial',
        grants: [
          { type: 'CATALOG', fullName: 'db', allow: ['MANAGE_GRANTS'] },
          { type: 'TABLE', fullName: 'db.public.c', deny: ['MANAGE_GRANTS'] },
        ],
      },
    ],
    tags: [{ name: 'open' }, { name: 'other' }],
    objects: [
      { type: 'CATALOG', fullName: 'hr' },
      ...['a', 'b', 'c'].map((name) => ({
        type: 'TABLE',
        fullName: `db.public.${name}`,
        tags: name === 'a' ? ['open'] : [],
        columns: [{ name: 'id', dataType: 'integer' }],
      })),
    ],
    policies,
  };
  const { metalakeId, state } = await store.createMetalake(
    admin,
    metalake,
    (await loadBundle(JSON.stringify(bundle), 'b.json')).changes,
  );
  const requester = (actor = admin, on = store) => Requester.open(actor, metalake, on);
  const link = async (more = {}, actor = admin) =>
    linkTarget(await requester(actor), {
      name: 't',
      def: { kind: 'postgresql', catalog: 'db', url, ...def, ...more },
    });
  await link();
  return {
    metalake,
    metalakeId,
    url,
    link,
    as: (name) => ({
      name,
      isAdministrator: false,
      viaToken: true,
      accounts: [{ metalakeId, userId: state.users.byName.get(name).id }],
    }),
    write: (...changes) => store.write(admin, metalake, changes, { route: 'test' }),
    roll: async (asked = {}, on = store, actor = admin) => rollOut(await requester(actor, on), { name: 't', ...asked }),
    requester,
    status: async () => targetSummary(await requester(), 't'),
    /** The tables on which a SELECT as that login is not refused. */
    async reads(login = ANN) {
      const tables = [];
      for (const table of ['a', 'b', 'c']) {
        await query(url, `SET ROLE ${login}; SELECT id FROM ${table}`).then(
          () => tables.push(table),
          (error) => expect(['42501', '42P01']).toContain(error.code),
        );
      }
      return tables.join('');
    },
  };
}

/** A new scheduler each time: it knows only what the database does, as after a restart. */
export const tick = (on = store, forced = {}) => new Scheduler(on).settle(forced);
