import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../store/root';

/** Only a checkout has sources, and the scripts that build them. */
export async function buildIfStale(): Promise<void> {
  const steps = join(ROOT, 'scripts/steps.js');
  if (existsSync(steps)) await (await import(pathToFileURL(steps).href)).buildConsole();
}

/** Runs Next in this process, where it shares the open database. `port` is this process's own, on loopback. */
export async function startNext(
  port: number,
): Promise<(request: IncomingMessage, response: ServerResponse) => Promise<void>> {
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Next passes a server action on to the page that has it, over HTTP. Behind a proxy it would try TLS on our port.
    __NEXT_PRIVATE_ORIGIN: `http://127.0.0.1:${port}`,
  });
  const { default: next } = await import('next');
  const app = next({ dir: ROOT, port });
  await app.prepare();
  return app.getRequestHandler();
}
