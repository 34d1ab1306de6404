import type { NextRequest } from 'next/server';
import { download } from '@/lib/server/download';
import { respond } from '@/lib/server/failure';
import { unsupported } from '@/lib/server/rest/own-routes';
import { requireActor } from '@/lib/auth';

/** The bundle, or a plan, as a file. */
export function GET(request: NextRequest): Promise<Response> {
  return respond(request, async () => download(await requireActor(), Object.fromEntries(request.nextUrl.searchParams)));
}

export { unsupported as DELETE, unsupported as PATCH, unsupported as POST, unsupported as PUT };
