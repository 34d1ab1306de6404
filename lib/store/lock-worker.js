// Holds the lock on a data folder. It has a thread of its own because a long query blocks the main one,
// and a lock that is not renewed in time counts as abandoned.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData as folder } from 'node:worker_threads';
import { lock } from 'proper-lockfile';

const lockfilePath = join(folder, 'lock');
const renewedAt = () => statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;

// Someone else has the folder now. Closing the database would write to it.
const onCompromised = () => process.kill(process.pid, 'SIGKILL');

/** Waits until the lock is free or abandoned. Gives nothing if its holder shows life by renewing it. */
async function acquire() {
  const first = renewedAt();
  for (;;) {
    try {
      return await lock(folder, { lockfilePath, stale: 3000, update: 1000, onCompromised });
    } catch (error) {
      if (error.code !== 'ELOCKED') throw error;
    }
    if ((renewedAt() ?? first) !== first) return undefined;
    await sleep(100);
  }
}

const release = await acquire();
if (release) parentPort.once('message', () => release());
parentPort.postMessage(Boolean(release));
