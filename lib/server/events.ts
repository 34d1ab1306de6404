import { addAbortListener } from 'node:events';
import { SSEStreamingApi } from 'hono/streaming';
import { isRefusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { contextFor } from '../services/console/context';
import { STAMPED, stampsOf } from '../services/console/stamps';
import type { Context } from '../services/view';
import type { Actor } from '../store';
import { requireCaller } from './caller';
import { queryOf } from './request';

const HEADERS = {
  'Content-Type': 'text/event-stream',
  // These two keep a proxy from compressing or buffering the stream.
  'Cache-Control': 'no-store, no-transform',
  'X-Accel-Buffering': 'no',
};

/**
 * Server-sent events that tell the console when to read a metalake again. The stream ends once the caller is signed
 * out or loses the metalake, or the database is down. The browser's next read then says why.
 */
export async function streamEvents(actor: Actor, request: Request): Promise<Response> {
  const { metalake = '' } = queryOf(request);
  await contextFor(actor, metalake);
  const open = async (): Promise<Context> => contextFor(await requireCaller(request), metalake);
  if (request.method === 'HEAD') return new Response(null, { headers: HEADERS });

  const { readable, writable } = new TransformStream();
  const stream = new SSEStreamingApi(writable, readable);
  const ended = new AbortController();
  stream.onAbort(() => ended.abort());
  addAbortListener(request.signal, () => stream.abort());
  const keepAlive = setInterval(() => stream.writeSSE({ event: 'alive', data: '' }), LIMITS.keepAliveSeconds * 1000);
  const series = STAMPED.map(async (event) => {
    for await (const data of stampsOf(event, open, ended.signal)) await stream.writeSSE({ event, data });
  });
  void Promise.all(series)
    .catch((error: unknown) => isRefusal(error) || console.error(error))
    .finally(() => {
      ended.abort();
      clearInterval(keepAlive);
      return stream.close();
    });
  return new Response(stream.responseReadable, { headers: HEADERS });
}
