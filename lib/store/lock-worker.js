// Holds the lock on a data folder. It has a thread of its own because a long query blocks the main one,
// and a lock that is not renewed in time counts as abandoned.
import { createHash } from 'node:crypto';
import {
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData as folder } from 'node:worker_threads';
import { lock } from 'proper-lockfile';

const lockfilePath = join(folder, 'lock');
const lockNow = () => statSync(lockfilePath, { throwIfNoEntry: false });

// Someone else has the folder now. Closing the database would write to it.
const onCompromised = () => process.kill(process.pid, 'SIGKILL');

/** Where a process id means the same process. Containers that share a folder each have their own. */
const idSpace = () =>
  process.platform === 'linux'
    ? [readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'), readlinkSync('/proc/self/ns/pid')]
    : [hostname()];

const HOLDER = 'lock-holder-';

/** The holder leaves an empty file, named by this and its process id. It fits no other lock, and no other space of ids. */
function holderPrefix() {
  const { ino, birthtimeMs } = lockNow() ?? {};
  const hash = createHash('sha256').update(JSON.stringify([idSpace(), ino, birthtimeMs]));
  return `${HOLDER}${hash.digest('hex').slice(0, 16)}-`;
}

const filesFrom = (prefix) => readdirSync(folder).filter((name) => name.startsWith(prefix));

function isGone(pid) {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Of several processes that find the holder dead, only one can remove its file, and so only one removes the lock. */
function freeIfDead() {
  const prefix = holderPrefix();
  const [name] = filesFrom(prefix);
  if (!name || !isGone(Number(name.slice(prefix.length)))) return;
  unlinkSync(join(folder, name));
  rmdirSync(lockfilePath);
}

function forgetHolders() {
  for (const name of filesFrom(HOLDER)) rmSync(join(folder, name), { force: true });
}

/** Knowing the holder only spares a wait. Where that fails, the lock lapses as usual. */
function ifPossible(work) {
  try {
    work();
  } catch {}
}

/** Waits until the lock is free or abandoned. Gives nothing if its holder shows life by renewing it. */
async function acquire() {
  const first = lockNow()?.mtimeMs;
  for (;;) {
    ifPossible(freeIfDead);
    try {
      return await lock(folder, { lockfilePath, stale: 3000, update: 1000, onCompromised });
    } catch (error) {
      if (error.code !== 'ELOCKED') throw error;
    }
    if ((lockNow()?.mtimeMs ?? first) !== first) return undefined;
    await sleep(100);
  }
}

const release = await acquire();
if (release) {
  ifPossible(forgetHolders);
  ifPossible(() => writeFileSync(join(folder, holderPrefix() + process.pid), ''));
  parentPort.once('message', () => {
    ifPossible(forgetHolders);
    release();
  });
}
parentPort.postMessage(Boolean(release));
