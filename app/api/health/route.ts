import { inErrorShape, unsupported } from '@/lib/server/rest/own-routes';
import { getStore } from '@/lib/store';

export const dynamic = 'force-dynamic';

/** Open to anyone, so it tells nothing but whether the database answers. */
export async function GET(): Promise<Response> {
  const isUp = await (await getStore()).isUp();
  const response = Response.json(
    { status: isUp ? 'ok' : 'unavailable' },
    { status: isUp ? 200 : 503, headers: { 'Cache-Control': 'no-store' } },
  );
  return inErrorShape(response, 'The database cannot be reached.');
}

export { unsupported as DELETE, unsupported as PATCH, unsupported as POST, unsupported as PUT };
