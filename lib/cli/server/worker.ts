/** The worker process. It answers all that the front process does not, and runs the scheduler. */
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { configureSignIn } from '../../auth/setup';
import { LIMITS } from '../../model/limits';
import { shareOperations } from '../../operations';
import { recorder } from '../../operations/decision-log';
import { captureConsole, createLog } from '../../operations/log';
import { buildIfStale, startNext } from '../../server/next';
import { limitHeapGrowth, sharedBlame } from '../../server/memory';
import { shareViews } from '../../server/shared-views';
import { requests, workerListener } from '../../server/worker/listener';
import type { Front, Served } from '../../server/worker/protocol';
import { Scheduler } from '../../services/rollout';
import { getStore } from '../../store';
import { shareDatabase } from '../../store/database';
import { connect, openDatabase } from '../../store/open';
import { PipeConnection } from '../../store/pipe';
import { rpc } from '../../store/rpc';
import { loadIntoEmptyStore } from './first-load';

limitHeapGrowth();

// A copy, because Next adds any .env file to the environment.
const env = { ...process.env };

const served: Served = {
  async open(location, losses, bundle) {
    const database = await openDatabase(
      location,
      env,
      'url' in location ? connect : () => new PipeConnection(front.exchange),
    );
    shareDatabase(database);
    shareViews();
    database.replica = front;
    database.events.on('head', (id, revision) => void front.follow({ id, revision }));
    shareOperations({ record: recorder(env, (reasons) => void front.count(reasons)), metrics: front.metrics });
    await configureSignIn(env);
    const store = getStore();
    const loaded = bundle === undefined ? undefined : await loadIntoEmptyStore(store, bundle);
    // Before what takes long, as an expiry may have been missed while no server ran.
    const scheduler = new Scheduler(store, (targets) => void front.schedule(targets));
    scheduler.pause(losses, sharedBlame("this target's rollout")).catch(console.error);
    void scheduler.start();
    return loaded;
  },

  build: buildIfStale,
  isUp: () => getStore().isUp(),

  async listen(key) {
    // The front process keeps the limits of time, and adds headers of its own.
    const options = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 2 * LIMITS.headerBytes };
    const server = createServer(options);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    server.on('request', workerListener(key, await startNext(port), front.note));
    captureConsole(createLog(env, process.stderr, () => requests.getStore()));
    return port;
  },
};

const front = rpc<Front>(process, (message) => process.send?.(message, undefined, {}, () => {}), served);

// A terminal signals both processes. The front one lets open requests finish, and then ends this one.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
// When a container runs out of memory, Linux then ends this process first. Other systems have no such file.
await writeFile('/proc/self/oom_score_adj', '1000').catch(() => {});
