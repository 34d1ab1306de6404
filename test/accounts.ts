import { afterAll, afterEach, beforeAll, beforeEach, vi } from 'vitest';
import { setUpSignIn } from '../lib/auth/setup';
import { ADMINISTRATOR, getStore } from '../lib/store';
import { shareDatabase } from '../lib/store/database';
import { openDatabase } from '../lib/store/open';
import { hasPostgres, newFolder, newPostgresDatabase } from './databases';

/** One database for the file, on which each test finds only the metalake `prod`, made from `bundle`. */
export function serverWith(bundle, env = {}) {
  const server = { database: undefined, store: undefined };
  beforeAll(async () => {
    // Only on a server do transactions really overlap. The browser tests cover the embedded database.
    server.database = await openDatabase(hasPostgres ? await newPostgresDatabase() : newFolder());
    shareDatabase(server.database);
    server.store = await getStore();
    await setUpSignIn(env);
  });
  afterAll(() => server.database.close());
  beforeEach(async () => {
    await server.database.use(async ({ metalake, securityEvent, attempt }) => {
      for (const table of [metalake, securityEvent, attempt]) await table.deleteMany();
    });
    await server.store.createMetalake(ADMINISTRATOR, 'prod', [{ op: 'bundle.load', bundle }]);
  });
  afterEach(() => vi.useRealTimers());
  return server;
}

export const write = async (...changes) => (await getStore()).write(ADMINISTRATOR, 'prod', changes, { route: 'test' });

/** Stops the clock at that moment. */
export const travelTo = (now) => vi.useFakeTimers({ toFake: ['Date'], now });

/** As if they had signed in. */
export async function sessionOf(name) {
  const { metalakeId, state } = await (await getStore()).current('prod');
  const accounts = [{ metalakeId, userId: state.users.byName.get(name).id }];
  return { name, isAdministrator: false, accounts, viaToken: false };
}
