import { respond } from '@/lib/server/failure';
import { downloadNotes, startImport } from '@/lib/server/imports/console';
import { requireCaller } from '@/lib/server/rest/caller';
import { unsupported } from '@/lib/server/rest/own-routes';

export function POST(request: Request): Promise<Response> {
  return respond(request, async () => startImport(await requireCaller(request), request));
}

export function GET(request: Request): Promise<Response> {
  return respond(request, async () => downloadNotes(await requireCaller(request), request));
}

export { unsupported as DELETE, unsupported as PATCH, unsupported as PUT };
