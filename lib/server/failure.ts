import type { ServerResponse } from 'node:http';
import { type Failure, isRefusal, type Result } from '../model/faults';
import { REQUEST_ID } from '../operations';
import { errorOf } from './rest/errors';

/** A refusal is told as it is. Anything else is our fault: it goes to the log, and the caller learns no details. */
function failureOf(error: unknown, request?: Request): Failure {
  if (isRefusal(error)) {
    const { kind, faults, missing, proposable } = error;
    return { kind, faults, missing, proposable };
  }
  console.error(error, { requestId: request?.headers.get(REQUEST_ID) });
  return { kind: 'internal', faults: [{ path: [], message: 'The server ran into a fault. Its log has the details.' }] };
}

/** For server actions, whose thrown errors reach the browser without their message. */
export async function attempt<T>(work: () => Promise<T>): Promise<Result<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

export function errorReply(error: unknown, request?: Request): Response {
  const { status, body } = errorOf(failureOf(error, request), error);
  return Response.json(body, { status });
}

/** For route handlers. */
export const respond = (request: Request, work: () => Promise<Response>): Promise<Response> =>
  work().catch((error: unknown) =>
    request.signal.aborted ? new Response(null, { status: 499 }) : errorReply(error, request),
  );

/** For a request that no route has seen, or whose reply was cut off. It is told in the form that its caller reads. */
export function sendError(response: ServerResponse, error: unknown): void {
  const { status, body } = errorOf(failureOf(error), error);
  if (!response.headersSent) {
    // Next gives the caller of a server action only a reply in plain text.
    const type = response.req.headers['next-action'] ? 'text/plain' : 'application/json';
    response.writeHead(status, { 'Content-Type': type }).end(JSON.stringify(body));
  } else if (response.getHeader('content-type') === 'application/x-ndjson') response.end(`\n${JSON.stringify(body)}\n`);
  else response.destroy();
}
