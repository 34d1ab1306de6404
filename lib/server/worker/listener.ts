/** Where the worker sends what the front process passes on: to the router, or to Next. */
import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { sameSecret } from '../../auth/hash';
import { LIMITS } from '../../model/limits';
import { REQUEST_ID, type RequestNote } from '../../operations';
import { api } from '../api';
import { requireCaller } from '../caller';
import { sendError } from '../failure';
import { rationed } from '../ration';
import { lengthOf } from '../request';
import { listenerOf } from '../router';
import { type Front, KEY_HEADER } from './protocol';

/** What a line of the log says of the request that is being answered. */
export const requests = new AsyncLocalStorage<Partial<RequestNote>>();

/** Next reads a server action's body before the action can ask who is calling, so a large one is admitted first. */
async function admitted(request: IncomingMessage, response: ServerResponse, handle: () => unknown): Promise<unknown> {
  const head = new Request('http://localhost', { headers: request.headers as Record<string, string> });
  if (lengthOf(head) <= LIMITS.smallBodyBytes) return handle();
  const work = async (): Promise<unknown> => Promise.allSettled([handle(), finished(response)]);
  // Next hands a URL that it resolves to the API on to the router, which must not wait for this turn.
  return rationed(await requireCaller(head), head, work, 'page');
}

export function workerListener(key: string, toNext: RequestListener, tell: Front['note']): RequestListener {
  const toApi = listenerOf(api);
  // Next sends a request's headers along when it passes a server action on, which must not wait for its own turn.
  const passedOn = `${key} passed on`;
  return (request, response) => {
    const given = String(request.headers[KEY_HEADER]);
    if (sameSecret(given, passedOn)) return toNext(request, response);
    if (!sameSecret(given, key)) return void response.destroy();
    request.headers[KEY_HEADER] = passedOn;
    const note = { requestId: String(request.headers[REQUEST_ID]) };
    requests.run(note, () => {
      const url = request.url ?? '';
      const handle = (): unknown => toNext(request, response);
      // next-auth's routes have a smaller limit of their own. Next would resolve a `..` in the path to any page.
      if (/^\/api\/auth(\/[\w-]+)+(\?|$)/.test(url)) return handle();
      if (!/^\/api([/?]|$)/.test(url))
        return admitted(request, response, handle).catch((error) => sendError(response, error));
      toApi(request, response, (fields) => tell(Object.assign(note, fields)));
    });
  };
}
