import type { NextRequest } from 'next/server';
import { contextFor, Lens } from '@/lib/services/console/context';
import { jsonBody } from '@/lib/server/request';
import { respond } from '@/lib/server/failure';
import { unsupported } from '@/lib/server/rest/own-routes';
import { requireActor } from '@/lib/auth';
import { parseOrRefuse } from '@/lib/model/definitions';
import { answer } from '@/lib/services/console';

/** The console's reads. They are POSTs because a preview carries changes; none of them writes. */
export function POST(request: NextRequest, route: { params: Promise<{ view: string }> }): Promise<Response> {
  return respond(request, async () => {
    const actor = await requireActor();
    const { metalake = '', ...lens } = Object.fromEntries(request.nextUrl.searchParams);
    const context = await contextFor(actor, metalake, request.signal, parseOrRefuse(Lens, lens));
    return answer(context, (await route.params).view, await jsonBody(request));
  });
}

export { unsupported as DELETE, unsupported as GET, unsupported as PATCH, unsupported as PUT };
