/** The child's side of a command that runs in a child process. See parent.ts. */
import { fstatSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { faultIn } from '../model/faults';
import { outOfMemory } from '../server/memory';

export interface ChildSettings {
  /** The descriptor of the command's standard error. The parent reads descriptor 2, where V8 reports a crash. */
  readonly stderr: number;
  /** The reads in which an earlier child ran out of memory, by their numbers. */
  readonly tooLarge: readonly number[];
}

/** The child sends one when it begins to read a file, and `null` when it is done. */
export interface Read {
  readonly number: number;
  readonly file: string;
}

const { TAGWARDEN_CHILD } = process.env;
const settings = TAGWARDEN_CHILD ? (JSON.parse(TAGWARDEN_CHILD) as ChildSettings) : undefined;

/** A pipe may be full, so it needs a stream that waits. A file or a terminal takes each write at once. */
function streamOn(fd: number): Writable {
  const stats = fstatSync(fd);
  if (stats.isFIFO() || stats.isSocket()) return new Socket({ fd, readable: false });
  return new Writable({ write: (chunk: Buffer, _, done) => (writeFileSync(fd, chunk), done()) });
}

/** Does nothing in a process that is no such child. */
export function joinParent(): void {
  if (!settings) return;
  Object.defineProperty(process, 'stderr', { value: streamOn(settings.stderr) });
  // A parent that is killed outright cannot pass the signal on.
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel?.unref();
}

let reads = 0;

/** If the heap runs out during `read`, the refusal names `file`. The command must have written nothing yet. */
export async function whileReading<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  if (!settings) return read();
  const number = reads++;
  if (settings.tooLarge.includes(number)) throw faultIn(file, outOfMemory());
  const tell = (message: Read | null): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
  await tell({ number, file });
  try {
    return await read();
  } finally {
    await tell(null);
  }
}
