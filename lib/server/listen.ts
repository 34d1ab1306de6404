import { once } from 'node:events';
import { createServer, STATUS_CODES, type RequestListener } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { errorOf } from './rest/errors';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';

/** How long requests under way may take to finish once the server is told to stop. */
const GRACE_MS = 3000;

export interface Listener {
  readonly url: string;
  answerWith(handle: RequestListener): void;
  close(): Promise<void>;
}

const UNREADABLE = new Map<unknown, [status: number, message: string]>([
  ['HPE_HEADER_OVERFLOW', [431, `The URL and the headers are larger than ${LIMITS.headerBytes / 2 ** 10} KiB.`]],
  ['ERR_HTTP_REQUEST_TIMEOUT', [408, 'The request took too long to arrive.']],
]);

/** Node's own answer to a request that it cannot parse has no body. */
function refuseUnreadable({ code, message }: NodeJS.ErrnoException, socket: Duplex): void {
  if (!socket.writable) return void socket.destroy();
  const [status, sentence] = UNREADABLE.get(code) ?? [400, `The request is not valid HTTP (${message}).`];
  const body = JSON.stringify(errorOf({ kind: 'invalid', faults: [{ message: sentence, path: [] }] }).body);
  const head = `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\nConnection: close`;
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${head}\r\n\r\n${body}`, () => socket.destroy());
}

/** Takes the port at once. Requests wait until `answerWith` is called. */
export async function listen(host: string, wantedPort: number): Promise<Listener> {
  const early: Parameters<RequestListener>[] = [];
  const server = createServer({ maxHeaderSize: LIMITS.headerBytes }, (...request) => early.push(request));
  const answerWith = (handle: RequestListener): void => {
    server.removeAllListeners('request').on('request', handle);
    for (const request of early.splice(0)) handle(...request);
  };
  server.on('clientError', refuseUnreadable);
  try {
    await once(server.listen(wantedPort, host), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Refusal(
      'unavailable',
      code === 'EADDRINUSE'
        ? `Port ${wantedPort} is already in use on ${host}. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${JSON.stringify(host)}, port ${wantedPort}: ${message}.`,
    );
  }

  const { port } = server.address() as AddressInfo;
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      setTimeout(() => {
        server.closeAllConnections();
        resolve();
      }, GRACE_MS);
    });
  return { url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`, answerWith, close };
}
