/** For the routes that have a file of their own in app/api, so that they fail as the table's do. */
import { ApiRefusal } from '../../model/api-refusal';
import type { Failure } from '../../model/faults';
import { isMapping } from '../../model/values';
import { respond } from '../failure';
import { requireCaller } from './caller';
import { errorOf } from './errors';

/** For the methods that a route lacks, as Next's own 405 has no body. */
export const unsupported = (request: Request): Promise<Response> =>
  respond(request, async () => {
    await requireCaller(request);
    throw new ApiRefusal('UnsupportedOperation', `This route does not take ${request.method}.`);
  });

const KINDS = new Map<number, Failure['kind']>([
  [401, 'unauthenticated'],
  [403, 'forbidden'],
  [500, 'internal'],
  [503, 'unavailable'],
]);

/** Gives a failure that was worded elsewhere, as by next-auth, our fields beside its own. */
export async function inErrorShape(response: Response, otherwise: string): Promise<Response> {
  const { status } = response;
  if (status < 400) return response;
  const own: unknown = await response.json().catch(() => undefined);
  const fields = isMapping(own) ? own : {};
  const message = typeof fields.error === 'string' ? fields.error : otherwise;
  const { body } = errorOf({ kind: KINDS.get(status) ?? 'invalid', faults: [{ message, path: [] }] });
  const headers = new Headers(response.headers);
  headers.set('Content-Type', 'application/json');
  return Response.json({ ...fields, ...body }, { status, headers });
}
