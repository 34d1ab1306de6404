import type { NextRequest } from 'next/server';
import { contextFor, jsonBody } from '@/lib/api/console';
import { respond } from '@/lib/api/failure';
import { requireActor } from '@/lib/auth';
import { answer } from '@/lib/views';

/** The console's reads. They are POSTs because a preview carries changes; none of them writes. */
export function POST(request: NextRequest, route: { params: Promise<{ view: string }> }): Promise<Response> {
  return respond(request, async () => {
    const actor = await requireActor();
    const context = await contextFor(actor, request.nextUrl.searchParams.get('metalake') ?? '', request.signal);
    return answer(context, (await route.params).view, await jsonBody(request));
  });
}
