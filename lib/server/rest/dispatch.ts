/** Answers every request under /api that has no file of its own in app/api. */
import { ApiRefusal } from '../../model/api-refusal';
import { byText } from '../../model/names';
import { distinct, quote } from '../../model/values';
import { noteRequest } from '../../operations';
import { getStore, type Actor } from '../../store';
import { respond } from '../failure';
import { flag } from '../request';
import { requireCaller } from './caller';
import type { Route } from './route';
import { ROUTES } from './table';
import { requestLineOf, unescaped } from './request-line';
import { requireKnownVersion } from './version';
import { routeName } from './write';

/** Stands in on a route that is open to anyone. It is no user of any metalake. */
const NOBODY: Actor = { name: '', isAdministrator: false, viaToken: true, accounts: [] };

const PATTERNS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
}));

function noRoute(method: string, path: string, others: readonly Route[]): ApiRefusal {
  if (others.length === 0) return new ApiRefusal('NotFound', `There is no route ${quote(path)}.`);
  const methods = distinct(others.map(({ method }) => method)).sort(byText);
  return new ApiRefusal('UnsupportedOperation', `This route does not take ${method}. It takes ${methods.join(', ')}.`);
}

/** A write can be refused before it reaches the store, and the security log must have it all the same. */
async function run(route: Route, actor: Actor, request: Request, params: Record<string, string>): Promise<Response> {
  const answer = (): Promise<Response> => route.run(actor, request, params);
  const dryRun = new URLSearchParams(requestLineOf(request).search).get('dryRun');
  if (!('dryRun' in route.query.shape) || flag.safeParse(dryRun).data) return answer();
  return (await getStore()).securityLog.watch(actor, params.metalake ?? '', routeName(route), answer);
}

export function dispatch(request: Request): Promise<Response> {
  return respond(request, async () => {
    const { method, path } = requestLineOf(request);
    const matches = PATTERNS.filter(({ pattern }) => pattern.test(path));
    const match = matches.find(({ route }) => route.method === (method === 'HEAD' ? 'GET' : method));
    if (match) noteRequest({ route: match.route.path });
    requireKnownVersion(request);
    const actor = match?.route.isOpen ? NOBODY : await requireCaller(request);
    if (!match) {
      const others = matches.map(({ route }) => route);
      throw noRoute(method, path, others);
    }
    const params = Object.entries(match.pattern.exec(path)?.groups ?? {}).map(([key, text]) => [key, unescaped(text)]);
    const given = Object.fromEntries(params);
    noteRequest({ caller: actor.name || undefined, metalake: given.metalake });
    const response = await run(match.route, actor, request, given);
    response.headers.set('Cache-Control', 'no-store');
    return response;
  });
}
