import { existsSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { keepTarget } from '../../api/rest/target';
import { ROOT } from '../../store/root';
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
export async function startNext({ server, port }: Listener, dev: boolean): Promise<Console> {
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Unless NEXTAUTH_URL is set, sign-in answers to whatever host and port the browser asked for.
    AUTH_TRUST_HOST: '1',
  });
  // Tailwind looks for sources from the working folder.
  process.chdir(ROOT);
  const { default: next } = await import('next');
  const app = next({ dev, dir: ROOT, port, httpServer: server });
  await app.prepare();
  const handleInNext = app.getRequestHandler();
  const handle: RequestListener = (request, response) => {
    keepTarget(request);
    return handleInNext(request, response);
  };
  return { handle, close: () => app.close() };
}
