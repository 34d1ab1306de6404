import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { Refusal } from '../../model/faults';

/** How long requests under way may take to finish once the server is told to stop. */
const GRACE_MS = 3000;

export interface Listener {
  readonly server: Server;
  readonly port: number;
  readonly url: string;
  answerWith(handle: RequestListener): void;
  close(): Promise<void>;
}

/** Takes the port at once. Requests wait until `answerWith` is called. */
export async function listen(host: string, wantedPort: number): Promise<Listener> {
  let answerWith!: Listener['answerWith'];
  const handler = new Promise<RequestListener>((resolve) => (answerWith = resolve));
  const server = createServer(async (request, response) => (await handler)(request, response));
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
  return { server, port, url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`, answerWith, close };
}
