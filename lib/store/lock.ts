import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../model/faults';
import { ROOT } from './root';

/** Takes a data folder for this process, as two that share one would corrupt it. Gives the way to release it. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const worker = new Worker(join(ROOT, 'lib/store/lock-worker.js'), { workerData: folder });
  const [held] = await once(worker, 'message');
  if (!held) {
    throw new Refusal(
      'unavailable',
      `The data folder ${JSON.stringify(folder)} is in use by another Tagwarden process. Stop that one, or choose another folder with --data.`,
    );
  }
  return async () => {
    worker.postMessage('release');
    await once(worker, 'exit');
  };
}
