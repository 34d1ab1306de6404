import { afterAll, beforeAll } from 'vitest';
import { answer } from '../lib/services/console';
import { liveContext } from '../lib/services/console/context';
import { Requester } from '../lib/services/requester';
import { ADMINISTRATOR } from '../lib/store/actor';
import { openDatabase } from '../lib/store/open';
import { Store } from '../lib/store/store';
import { newFolder } from './databases';

/** Opens an embedded database for a file's tests. Returns what makes a metalake in it, whose views people can ask. */
export function metalakesInStore() {
  let database;
  let made = 0;
  beforeAll(async () => void (database = await openDatabase(await newFolder())));
  afterAll(() => database.close());

  return async (changes = []) => {
    const name = `m${++made}`;
    let store = new Store(database);
    const { metalakeId } = await store.createMetalake(ADMINISTRATOR, name, changes);
    const requester = async (user = 'admin') => {
      const userId = (await store.current(name)).state.users.byName.get(user).id;
      const actor = { name: user, isAdministrator: false, accounts: [{ metalakeId, userId }] };
      return Requester.open(user === 'admin' ? ADMINISTRATOR : actor, name, store);
    };
    return {
      database,
      metalakeId,
      requester,
      ask: async (view, params = {}, user?) => answer(liveContext(await requester(user)), view, params),
      write: (...changes) => store.write(ADMINISTRATOR, name, changes, { route: 'test', reason: 'A test' }),
      /** Forgets what the store holds in memory of the history. */
      restart: () => void (store = new Store(database)),
    };
  };
}
