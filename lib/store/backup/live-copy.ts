import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../model/faults';

const CONTROL = 'global/pg_control';
const WAL = 'pg_wal';
const TRIES = 5;

/** A file may go while it is copied. The write-ahead log then says so too. */
function unlessGone(error: NodeJS.ErrnoException): void {
  if (error.code !== 'ENOENT') throw error;
}

async function copyFolder(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (entry.name === WAL) continue;
    const paths = [join(from, entry.name), join(to, entry.name)] as const;
    await (entry.isDirectory() ? copyFolder(...paths) : copyFile(...paths, constants.COPYFILE_FICLONE)).catch(
      unlessGone,
    );
  }
}

/**
 * Copies an embedded database that a server may be writing to, as PostgreSQL makes a base backup. The control file names
 * a checkpoint. Whatever changed since is in the write-ahead log, which is copied last, so opening the copy replays it
 * to one moment. A later checkpoint may have removed some of that log, and calls for another try.
 */
export async function copyLive(from: string, to: string): Promise<void> {
  for (let tries = 0; tries < TRIES; tries++) {
    await rm(to, { recursive: true, force: true });
    const control = await readFile(join(from, CONTROL));
    await copyFolder(from, to);
    await copyFolder(join(from, WAL), join(to, WAL));
    if (control.equals(await readFile(join(from, CONTROL)))) return writeFile(join(to, CONTROL), control);
  }
  throw new Refusal('unavailable', 'The database kept changing too much to be copied. Try again in a moment.');
}
