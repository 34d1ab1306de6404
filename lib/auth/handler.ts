import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { SIGN_ON_PROVIDER } from '../model/accounts';
import { LIMITS } from '../model/limits';
import { getStore } from '../store';
import { authOptions } from './options';

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

/** next-auth's own routes, which anyone may call. */
export async function handleSignIn(request: NextRequest, context: Context): Promise<Response> {
  const [action, provider] = (await context.params).nextauth;
  // Through this one a stranger could write to the server's log.
  if (action === '_log') return new Response(null, { status: 204 });
  // next-auth reads a body whole.
  if (request.method === 'POST' && Number(request.headers.get('content-length') ?? Infinity) > LIMITS.signInBytes) {
    const error = `A sign-in request needs a Content-Length of at most ${LIMITS.signInBytes} bytes.`;
    return Response.json({ error }, { status: 413 });
  }
  const response: Response = await NextAuth(request, context, authOptions());
  if (
    action === 'callback' &&
    provider === SIGN_ON_PROVIDER &&
    /\/error\?/.test(response.headers.get('location') ?? '')
  ) {
    const detail = "The provider refused, or its answer failed a check. The server's log says which.";
    await (await getStore()).securityLog.record({ kind: 'SIGN_IN_FAILED', detail });
  }
  return response;
}
