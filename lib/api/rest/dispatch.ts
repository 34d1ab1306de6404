/** Answers every request under /api that has no file of its own in app/api. */
import { byText } from '../../model/names';
import { distinct, quote } from '../../model/values';
import { noteRequest } from '../../operations';
import type { Actor } from '../../store';
import { respond } from '../failure';
import { requireCaller } from './caller';
import { ApiRefusal } from './errors';
import type { Route } from './route';
import { ROUTES } from './table';
import { targetOf, unescaped } from './target';
import { requireKnownVersion } from './version';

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

export function dispatch(request: Request): Promise<Response> {
  return respond(request, async () => {
    const { method, path } = targetOf(request);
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
    const response = await match.route.run(actor, request, given);
    response.headers.set('Cache-Control', 'no-store');
    return response;
  });
}
