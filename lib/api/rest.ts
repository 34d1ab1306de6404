/** What the public routes share: who is calling, and Gravitino's wire format for replies and errors. */
import { currentActor, type Actor } from '../auth';
import { Refusal, type Failure, type Fault } from '../model/faults';
import { quote } from '../model/values';
import { failureOf, HTTP_STATUS } from './failure';

export interface ErrorBody {
  readonly code: number;
  readonly type: string;
  readonly message: string;
  readonly stack: readonly never[];
  /** The parts of `message`, each with its place. */
  readonly faults: readonly Fault[];
}

type ErrorKind = Pick<ErrorBody, 'code' | 'type'>;

const ERRORS: Readonly<Record<Failure['kind'], ErrorKind>> = {
  invalid: { code: 1001, type: 'IllegalArgumentException' },
  unauthenticated: { code: 1011, type: 'UnauthorizedException' },
  forbidden: { code: 1008, type: 'ForbiddenException' },
  missing: { code: 1003, type: 'NoSuchMetalakeException' },
  stale: { code: 1012, type: 'OptimisticLockException' },
  internal: { code: 1002, type: 'RuntimeException' },
  unavailable: { code: 1002, type: 'RuntimeException' },
};
const UNSUPPORTED: ErrorKind = { code: 1006, type: 'UnsupportedOperationException' };

function errorReply(status: number, kind: ErrorKind, faults: readonly Fault[]): Response {
  const message = faults.map(({ message, line }) => (line ? `Line ${line}: ${message}` : message)).join('\n');
  return Response.json({ ...kind, message, stack: [], faults } satisfies ErrorBody, { status });
}

export const success = (fields: object): Response => Response.json({ code: 0, ...fields });

/** A browser sends its cookie whichever site asks it to, but it also says which site that is. */
function refuseOtherSites({ method, headers }: Request): void {
  const origin = headers.get('origin');
  if (method === 'GET' || method === 'HEAD' || origin === null) return;
  const host = headers.get('x-forwarded-host')?.split(',')[0]?.trim() ?? headers.get('host');
  if (URL.canParse(origin) && new URL(origin).host === host) return;
  throw new Refusal('forbidden', `A page of ${quote(origin)} cannot change anything here.`);
}

async function callerOf(request: Request): Promise<Actor> {
  refuseOtherSites(request);
  const actor = await currentActor();
  if (actor) return actor;
  throw new Refusal(
    'unauthenticated',
    request.headers.has('authorization')
      ? 'The server does not accept this token.'
      : 'Send a token as "Authorization: Bearer TOKEN", or sign in.',
  );
}

async function answer(request: Request, work: (actor: Actor) => Promise<Response>): Promise<Response> {
  const version = /application\/vnd\.gravitino\.v(\d+)\+json/i.exec(request.headers.get('accept') ?? '')?.[1] ?? '1';
  if (version !== '1' && version !== '2') {
    return errorReply(406, UNSUPPORTED, [{ message: `The API has no version ${quote(version)}.`, path: [] }]);
  }
  try {
    return await work(await callerOf(request));
  } catch (error) {
    if (request.signal.aborted) return new Response(null, { status: 499 });
    const { kind, faults } = failureOf(error);
    return errorReply(HTTP_STATUS[kind], ERRORS[kind], faults);
  }
}

type Handler<Params> = (request: Request, route: { params: Promise<Params> }) => Promise<Response>;

/** A route handler. `work` runs only for a known caller, and whatever it throws becomes an error reply. */
export function route<Params>(
  work: (actor: Actor, request: Request, params: Params) => Promise<Response>,
): Handler<Params> {
  return async (request, { params }) => {
    const response = await answer(request, async (actor) => work(actor, request, await params));
    response.headers.set('Cache-Control', 'no-store');
    return response;
  };
}

/** For the methods that a route lacks, as Next's own 405 has no body. */
export const unsupported = route(async (_actor, { method }) =>
  errorReply(405, UNSUPPORTED, [{ message: `This route does not take ${method}.`, path: [] }]),
);
