import { respond } from '@/lib/server/failure';
import { inErrorShape, unsupported } from '@/lib/server/rest/own-routes';
import { handleSignIn } from '@/lib/auth/handler';
import { Refusal } from '@/lib/model/faults';

export const dynamic = 'force-dynamic';

const handle = (...call: Parameters<typeof handleSignIn>): Promise<Response> =>
  respond(call[0], async () => {
    const response = await handleSignIn(...call).catch((error: unknown) => {
      // next-auth lets a body that it cannot parse throw.
      throw error instanceof SyntaxError ? new Refusal('invalid', 'The body is not JSON.') : error;
    });
    return inErrorShape(response, 'The sign-in request was refused.');
  });

export { handle as GET, handle as POST };
export { unsupported as DELETE, unsupported as PATCH, unsupported as PUT };
