/** A backup is gzipped JSON, a value a line: the header, each table followed by its pages of rows, and the end. */
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline as pipe } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import * as z from 'zod';
import { faultIn, isRefusal, type Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { refuseNewer } from '../migrate';

/** Raise this when an older release would misread the file. New tables and columns need no new format. */
const FORMAT = 1;
const MAGIC = Buffer.from('{"tagwarden":"backup",');
const NEWLINE = 0x0a;

const Header = z.object({ at: z.iso.datetime(), migrations: z.array(z.string()).min(1) });
const Table = z.object({
  table: z.string(),
  columns: z.array(z.string()),
  /** By column, the last number that was given out. A deleted row's is never used again. */
  counters: z.record(z.string(), z.string().regex(/^\d+$/)),
});
const Page = z.array(z.array(z.string().nullable()));
const End = z.object({ rows: z.number() });

export type Header = z.infer<typeof Header>;
export type Page = z.infer<typeof Page>;
export type Part = z.infer<typeof Table> | Page;

export const damaged = (file: string, why: string): Refusal => faultIn(file, `This backup is damaged: ${why}.`);

const foreign = (file: string): Refusal =>
  faultIn(file, 'This is not a backup that `tagwarden backup` wrote. To load a bundle, use `tagwarden apply`.');

/** Writes a new file that only its owner can read, and syncs it. Gives the number of rows. */
export async function writeBackup(file: string, header: Header, parts: AsyncIterable<Part>): Promise<number> {
  let rows = 0;
  const line = (value: unknown): string => `${JSON.stringify(value)}\n`;
  async function* lines(): AsyncIterable<string> {
    yield line({ tagwarden: 'backup', format: FORMAT, ...header });
    for await (const part of parts) {
      if (Array.isArray(part)) rows += part.length;
      yield line(part);
    }
    yield line({ rows });
  }
  await pipeline(lines(), createGzip(), createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true }));
  return rows;
}

/** Another kind of file is refused by its first bytes, however large it is. */
async function* valuesIn(file: string): AsyncIterable<unknown> {
  let pieces: Buffer[] = [];
  let [size, isOurs] = [0, false];
  try {
    for await (let chunk of pipe(createReadStream(file), createGunzip(), () => {}) as AsyncIterable<Buffer>) {
      isOurs ||= chunk.subarray(0, MAGIC.length).equals(MAGIC);
      if (!isOurs) throw foreign(file);
      for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
        yield JSON.parse(Buffer.concat([...pieces, chunk.subarray(0, end)]).toString());
        [pieces, size] = [[], 0];
      }
      pieces.push(chunk);
      size += chunk.length;
      if (size > LIMITS.backupLineBytes) throw damaged(file, 'a line of it has no end');
    }
  } catch (error) {
    if (isRefusal(error)) throw error;
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw faultIn(file, `Cannot read this file: ${code === 'ENOENT' ? 'it does not exist' : code}.`);
    if (code === 'Z_BUF_ERROR') return;
    // The parser's own message would quote the file, which holds secrets.
    if (!code) throw damaged(file, 'a line of it is not JSON');
    throw message === 'incorrect header check' && !isOurs ? foreign(file) : damaged(file, message);
  }
  yield WHOLE;
}

/** Follows the last value, once gzip's checksum has been found right. */
const WHOLE = Symbol('whole');

function headerOf(file: string, value: unknown): Header {
  const { format } = value as { format?: unknown };
  if (typeof format === 'number' && format > FORMAT) {
    const advice = 'Use the release that wrote it, or a newer one.';
    throw faultIn(file, `This backup has format ${format}, which this release does not know. ${advice}`);
  }
  const { data } = Header.safeParse(value);
  if (!data || format !== FORMAT) throw damaged(file, 'its first line is not a header');
  refuseNewer(`${file}: This backup`, data.migrations);
  return data;
}

/** Hands each part to `take`. It resolves only if the file is whole, so what `take` did must not be final before. */
export async function readBackup(
  file: string,
  take?: (part: Part) => Promise<void>,
): Promise<Header & { rows: number }> {
  let header: Header | undefined;
  let [rows, width, hasEnded] = [0, -1, false];
  for await (const value of valuesIn(file)) {
    if (value === WHOLE) {
      if (header && hasEnded) return { ...header, rows };
    } else if (!header) {
      header = headerOf(file, value);
    } else {
      const { data: part } = z.union([Page, Table, End]).safeParse(value);
      if (!part || hasEnded) throw damaged(file, 'it has a line that does not belong');
      if (Array.isArray(part)) {
        if (part.some((row) => row.length !== width)) throw damaged(file, 'a row does not fit its table');
        rows += part.length;
      } else if ('table' in part) {
        width = part.columns.length;
      } else {
        if (part.rows !== rows) throw damaged(file, `it has ${rows} rows, and should have ${part.rows}`);
        hasEnded = true;
        continue;
      }
      await take?.(part);
    }
  }
  throw faultIn(file, 'This backup is cut off: its end is missing. Copy it again, or use another.');
}
