/** Finds a request's route, and who is calling. Whatever a route throws becomes an error reply. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { ApiRefusal } from '../model/api-refusal';
import { Refusal } from '../model/faults';
import { quote } from '../model/values';
import type { RequestNote } from '../operations';
import type { Actor } from '../store';
import { requireCaller } from './caller';
import { errorReply, respond } from './failure';
import { unescaped } from './request';
import type { Route } from './rest/route';
import { requireKnownVersion } from './rest/version';

export interface Endpoint extends Pick<Route, 'method' | 'path' | 'isOpen' | 'run'> {
  /** Stands for the path in logs and metrics. */
  readonly label?: string;
}

interface Bindings {
  /** The path as it arrived. A `Request` has resolved `..` in it, which can be a name. */
  readonly path?: string;
  readonly note?: (fields: Partial<RequestNote>) => void;
}

export type Router = Hono<{ Bindings: Bindings }>;

const METHODS = ['DELETE', 'GET', 'PATCH', 'POST', 'PUT'];

/** Stands in on a route that is open to anyone. It is no user of any metalake. */
const NOBODY: Actor = { name: '', isAdministrator: false, viaToken: true, accounts: [] };

/** Still escaped, and without a trailing slash. */
export const pathOf = (url: string): string => url.split('?', 1)[0]!.replace(/\/$/, '');

export const hasRoute = ({ router }: Router, method: string, path: string): boolean =>
  router.match(method, path)[0].length > 0;

export async function refuseUnrouted(request: Request, path: string, methods: readonly string[]): Promise<never> {
  await requireCaller(request);
  if (methods.length === 0) throw new ApiRefusal('NotFound', `There is no route ${quote(path)}.`);
  const message = `This route does not take ${request.method}. It takes ${methods.join(', ')}.`;
  throw new ApiRefusal('UnsupportedOperation', message);
}

export function routerOf(endpoints: readonly Endpoint[]): Router {
  const router: Router = new Hono({
    getPath: (request, options) => options?.env?.path ?? pathOf(new URL(request.url).pathname),
  });
  for (const { method, path, label = path, isOpen, run } of endpoints) {
    router.on(method, path.replace(/(?<=\/)\{(\w+)\}/g, ':$1'), ({ req, env }) =>
      respond(req.raw, async () => {
        env?.note?.({ route: label });
        requireKnownVersion(req.raw);
        const actor = isOpen ? NOBODY : await requireCaller(req.raw);
        // Hono would take a malformed escape as text.
        unescaped(req.path);
        const params: Record<string, string> = req.param();
        env?.note?.({ caller: actor.name || undefined, metalake: params.metalake });
        return run(actor, req.raw, params);
      }),
    );
  }
  const methodsAt = (path: string): string[] => METHODS.filter((method) => hasRoute(router, method, path));
  return router.notFound(({ req }) => respond(req.raw, () => refuseUnrouted(req.raw, req.path, methodsAt(req.path))));
}

export type RouterListener = (request: IncomingMessage, response: ServerResponse, note: Bindings['note']) => void;

/** `isAlone` lets Hono put its quicker `Request` and `Response` in the place of Node's, which Next could not work with. */
export function listenerOf(router: Router, isAlone = false): RouterListener {
  let bindings: Bindings;
  const listener = getRequestListener((request) => router.fetch(request, bindings), {
    hostname: 'localhost',
    overrideGlobalObjects: isAlone,
    errorHandler: (error) => errorReply(new Refusal('invalid', `The request is not valid HTTP (${String(error)}).`)),
  });
  return (request, response, note) => {
    const url = request.url ?? '';
    // The listener calls the router before it returns. It refuses an escaped dot segment, so it is shown no path.
    bindings = { path: pathOf(url), note };
    request.url = url.replace(/^[^?]*/, '/api');
    void listener(request, response);
  };
}
