/** Every route under /api but those of next-auth. */
import { parseOrRefuse } from '../model/definitions';
import { LIMITS } from '../model/limits';
import { answer } from '../services/console';
import { contextFor, Lens } from '../services/console/context';
import { getStore } from '../store';
import { download } from './download';
import { streamEvents } from './events';
import { describeUpload, downloadNotes, startImport } from './imports/console';
import { rationed } from './ration';
import { flag, parseJson, queryOf, textBody } from './request';
import type { Route } from './rest/route';
import { HEALTH } from './rest/routes/operations';
import { ROUTES } from './rest/table';
import { routeName } from './rest/write';
import { type Endpoint, routerOf } from './router';

/** A write can be refused before it reaches the store, and the security log must have it all the same. */
const watched = (route: Route, { run }: Endpoint): Endpoint => ({
  ...route,
  async run(actor, request, params: { metalake?: string }) {
    const work = (): Promise<Response> => run(actor, request, params);
    if (!('dryRun' in route.query.shape) || flag.safeParse(queryOf(request).dryRun).data) return work();
    return getStore().securityLog.watch(actor, params.metalake ?? '', routeName(route), work);
  },
});

const ration = (endpoint: Endpoint): Endpoint => ({
  ...endpoint,
  run: (actor, request, params) => rationed(actor, request, (admitted) => endpoint.run(actor, admitted, params)),
});

/** The console's own routes, which are no public API. */
const CONSOLE: readonly Endpoint[] = [
  { method: 'GET', path: 'download', run: (actor, request) => download(actor, queryOf(request)) },
  { method: 'GET', path: 'import', run: downloadNotes },
  { method: 'POST', path: 'import', run: startImport },
  {
    method: 'POST',
    path: 'import/sheets',
    run: async (actor, request) => Response.json({ value: await describeUpload(actor, request) }),
  },
  {
    // Views are posted because a preview carries changes. None of them writes.
    method: 'POST',
    path: ':view{\\w+}',
    async run(actor, request, { view }: { view: string }) {
      const { metalake = '', ...lens } = queryOf(request);
      const context = await contextFor(actor, metalake, request.signal, parseOrRefuse(Lens, lens));
      return Response.json(await answer(context, view, parseJson(await textBody(request, LIMITS.requestBytes))));
    },
  },
];

export const api = routerOf([
  HEALTH,
  { method: 'GET', path: '/api/console/events', run: streamEvents },
  ...ROUTES.map((route) => watched(route, ration(route))),
  ...CONSOLE.map((endpoint) => ration({ ...endpoint, path: `/api/console/${endpoint.path}`, label: '/api/console' })),
]);
