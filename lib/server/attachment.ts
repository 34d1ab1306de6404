import { Readable } from 'node:stream';

type Pieces = Iterable<string> | AsyncIterable<string | Uint8Array>;

/** A body that is made no faster than it is read. */
export function paced(pieces: Pieces): ReadableStream {
  // Left to itself, `toWeb` takes a stream's limit in bytes for a number of chunks, and runs far ahead of a slow reader.
  const strategy = new CountQueuingStrategy({ highWaterMark: 1 });
  return Readable.toWeb(Readable.from(pieces, { objectMode: false }), { strategy }) as ReadableStream;
}

/** A file to save. One in pieces is made at the pace at which it is read. */
export function attachment(name: string, type: string, body: string | Pieces, more: HeadersInit = {}): Response {
  const headers = {
    'Content-Type': type,
    'Content-Disposition': `attachment; filename="${name.replace(/[^\w.-]+/g, '_')}"`,
    'Cache-Control': 'no-store',
    ...more,
  };
  return new Response(typeof body === 'string' ? body : paced(body), { headers });
}
