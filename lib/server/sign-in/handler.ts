import NextAuth, { type NextAuthOptions } from 'next-auth';
import type { NextRequest } from 'next/server';
import { endSession, type Proof } from '../../auth/sessions';
import { SIGN_ON_PROVIDER } from '../../model/accounts';
import { type Failure, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { isMapping } from '../../model/values';
import { getStore } from '../../store';
import { errorOf } from '../rest/errors';
import { authOptions } from './options';

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

const KINDS: Partial<Record<number, Failure['kind']>> = { 401: 'unauthenticated', 403: 'forbidden', 500: 'internal' };

/** Gives a failure that next-auth has worded the fields of our errors, beside its own. */
async function inErrorShape(response: Response): Promise<Response> {
  const { status } = response;
  if (status < 400) return response;
  const own: unknown = await response.json().catch(() => undefined);
  const fields = isMapping(own) ? own : {};
  const message = typeof fields.error === 'string' ? fields.error : 'The sign-in request was refused.';
  const { body } = errorOf({ kind: KINDS[status] ?? 'invalid', faults: [{ message, path: [] }] });
  const headers = new Headers(response.headers);
  headers.set('Content-Type', 'application/json');
  return Response.json({ ...fields, ...body }, { status, headers });
}

/** next-auth's own routes, which anyone may call. */
export async function handleSignIn(request: NextRequest, context: Context): Promise<Response> {
  const [action, provider] = (await context.params).nextauth;
  // Through this one a stranger could write to the server's log.
  if (action === '_log') return new Response(null, { status: 204 });
  // next-auth reads a body whole.
  if (request.method === 'POST' && Number(request.headers.get('content-length') ?? Infinity) > LIMITS.signInBytes) {
    const error = `A sign-in request needs a Content-Length of at most ${LIMITS.signInBytes} bytes.`;
    return inErrorShape(Response.json({ error }, { status: 413 }));
  }
  let leaving: Proof | undefined;
  const options: NextAuthOptions = {
    ...authOptions(),
    events: { signOut: ({ token }) => void (leaving = token?.proof) },
  };
  const response: Response = await NextAuth(request, context, options).catch((error: unknown) => {
    // next-auth lets a body that it cannot parse throw.
    throw error instanceof SyntaxError ? new Refusal('invalid', 'The body is not JSON.') : error;
  });
  // next-auth swallows what an event throws, and would report a sign-out while copies of the cookie still work.
  if (leaving) await endSession(leaving);
  if (
    action === 'callback' &&
    provider === SIGN_ON_PROVIDER &&
    /\/error\?/.test(response.headers.get('location') ?? '')
  ) {
    const detail = "The provider refused, or its answer failed a check. The server's log says which.";
    await getStore().securityLog.record({ kind: 'SIGN_IN_FAILED', detail });
  }
  return inErrorShape(response);
}
