import { mkdir, open, readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

const IS_WINDOWS = process.platform === 'win32';

async function sync(path: string): Promise<void> {
  const handle = await open(path, IS_WINDOWS ? 'r+' : 'r');
  await handle.sync().finally(() => handle.close());
}

/** Makes a renaming in the folder outlast a power cut. Windows cannot open a folder, and has no need to. */
export async function syncFolder(folder: string): Promise<void> {
  if (IS_WINDOWS) return;
  await sync(folder).catch((error: NodeJS.ErrnoException) => {
    // Some file systems have no such call for a folder.
    if (error.code !== 'EINVAL') throw error;
  });
}

/** Syncs a folder, and every file and folder under it. */
export async function syncTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    await (entry.isDirectory() ? syncTree(path) : sync(path));
  }
  await syncFolder(folder);
}

/** Makes a folder and its missing parents for their owner alone, so that they outlast a power cut. */
export async function makeFolder(folder: string): Promise<void> {
  const first = await mkdir(resolve(folder), { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let made = resolve(folder); made !== dirname(first) && made !== dirname(made); made = dirname(made)) {
    await syncFolder(dirname(made));
  }
}
