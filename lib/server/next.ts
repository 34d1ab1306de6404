import { existsSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { keepRequestLine } from './rest/request-line';
import { ROOT } from '../store/root';
import type { Listener } from './listen';

export interface Console {
  readonly handle: RequestListener;
  close(): Promise<void>;
}

/** Only a checkout has sources, and the scripts that build them. */
export async function buildIfStale(): Promise<void> {
  const steps = join(ROOT, 'scripts/steps.js');
  if (existsSync(steps)) await (await import(pathToFileURL(steps).href)).buildConsole();
}

/** Runs Next in this process, where it shares the open database. */
export async function startNext({ server, port, url }: Listener, dev: boolean): Promise<Console> {
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Unless NEXTAUTH_URL is set, sign-in answers to whatever host and port the browser asked for.
    AUTH_TRUST_HOST: '1',
    // Next passes a server action on to the page that has it, over HTTP. Behind a proxy it would try TLS on our port.
    __NEXT_PRIVATE_ORIGIN: url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:'),
  });
  // Tailwind looks for sources from the working folder.
  if (dev) process.chdir(ROOT);
  const { default: next } = await import('next');
  const app = next({ dev, dir: ROOT, port, httpServer: server });
  await app.prepare();
  const handleInNext = app.getRequestHandler();
  const handle: RequestListener = (request, response) => {
    keepRequestLine(request);
    return handleInNext(request, response);
  };
  return { handle, close: () => app.close() };
}
