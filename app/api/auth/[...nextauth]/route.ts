import { respond } from '@/lib/server/failure';
import { refuseUnrouted } from '@/lib/server/router';
import { handleSignIn } from '@/lib/server/sign-in/handler';

export const dynamic = 'force-dynamic';

const handle = (...call: Parameters<typeof handleSignIn>): Promise<Response> =>
  respond(call[0], () => handleSignIn(...call));

/** Next's own 405 has no body. */
const unsupported = (request: Request): Promise<Response> =>
  respond(request, () => refuseUnrouted(request, '/api/auth', ['GET', 'POST']));

export { handle as GET, handle as POST };
export { unsupported as DELETE, unsupported as PATCH, unsupported as PUT };
