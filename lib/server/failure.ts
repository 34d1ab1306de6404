import { type Failure, isRefusal, type Result } from '../model/faults';
import { errorOf } from './rest/errors';

/** A refusal is told as it is. Anything else is our fault: it goes to the log, and the caller learns no details. */
function failureOf(error: unknown): Failure {
  if (isRefusal(error)) {
    const { kind, faults, missing, proposable } = error;
    return { kind, faults, missing, proposable };
  }
  console.error(error);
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

/** For route handlers. */
export async function respond(request: Request, work: () => Promise<unknown>): Promise<Response> {
  const headers = { 'Cache-Control': 'no-store' };
  try {
    const answer = await work();
    return answer instanceof Response ? answer : Response.json(answer, { headers });
  } catch (error) {
    if (request.signal.aborted) return new Response(null, { status: 499 });
    const { status, body } = errorOf(failureOf(error), error);
    return Response.json(body, { status, headers });
  }
}
