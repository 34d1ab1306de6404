// The real store in a process of its own, for a test to kill or to starve. See faults.ts.
import { ADMINISTRATOR as admin } from '../lib/store/actor';
import { openDatabase } from '../lib/store/open';
import { Store } from '../lib/store/store';
import { inspectStream, nextInStream } from './write-stream';

const database = await openDatabase(JSON.parse(process.argv[2]));
const store = new Store(database);

const orders = {
  create: async () => (await store.createMetalake(admin, 'm')).revision,
  inspect: () => inspectStream(database),
  write: async (changes = nextInStream) => (await store.write(admin, 'm', changes, { route: 'test' })).revision,
  async keepWriting() {
    // Each is reported before the next begins, so at most one is stored and not acknowledged.
    for (;;) {
      const acknowledged = await orders.write();
      await new Promise((resolve) => process.send({ acknowledged }, resolve));
    }
  },
  close: () => database.close(),
};

process.on('message', ({ id, order, args }) =>
  orders[order](...args).then(
    (value) => process.send({ id, value }),
    ({ name, kind, message }) => process.send({ id, error: { name, kind, message } }),
  ),
);
process.on('disconnect', () => process.exit()).on('error', () => process.exit());
process.send({ id: 0 });
