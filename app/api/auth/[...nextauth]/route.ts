import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions } from '@/lib/auth/options';
import { LIMITS } from '@/lib/model/limits';

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

export const dynamic = 'force-dynamic';

export function GET(request: NextRequest, context: Context): Promise<Response> {
  return NextAuth(request, context, authOptions());
}

export async function POST(request: NextRequest, context: Context): Promise<Response> {
  // next-auth reads a body whole, and anyone may send one.
  if (Number(request.headers.get('content-length') ?? Infinity) > LIMITS.signInBytes) {
    const error = `A sign-in request needs a Content-Length of at most ${LIMITS.signInBytes} bytes.`;
    return Response.json({ error }, { status: 413 });
  }
  return GET(request, context);
}
