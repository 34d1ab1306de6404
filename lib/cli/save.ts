import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { isRefusal, unwritable } from '../model/faults';
import { printable } from '../model/printable';

export type Pieces = AsyncIterable<string | Uint8Array>;

/** A name must not give orders to a terminal. */
async function* forTerminal(pieces: Pieces): AsyncIterable<string> {
  const decoder = new TextDecoder();
  for await (const piece of pieces) {
    const text = typeof piece === 'string' ? piece : decoder.decode(piece, { stream: true });
    yield text.split('\n').map(printable).join('\n');
  }
}

/** A reader that leaves early, as `head` does, is no error. */
export async function toStdout(pieces: Pieces): Promise<void> {
  try {
    await pipeline(pieces, process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

/**
 * Writes at the reader's pace, by default to standard output. A file appears only once it is whole, and with no more
 * permissions than the one that it replaces.
 */
export async function save(pieces: Pieces, file?: string): Promise<void> {
  if (file === undefined) return toStdout(process.stdout.isTTY ? forTerminal(pieces) : pieces);
  // A device, a pipe or a link is written to, and never replaced.
  const old = await lstat(file).catch(() => undefined);
  const isPlain = old?.isFile() ?? true;
  const part = isPlain ? `${file}.${process.pid}.part` : file;
  try {
    await pipeline(pieces, createWriteStream(part, { mode: isPlain ? old?.mode : undefined }));
    if (isPlain) await rename(part, file);
  } catch (error) {
    if (isPlain) await rm(part, { force: true }).catch(() => {});
    const failure = error as NodeJS.ErrnoException;
    throw isRefusal(error) || !failure.syscall ? error : unwritable(file, failure);
  }
}
