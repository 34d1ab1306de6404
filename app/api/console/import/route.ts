import { respond } from '@/lib/api/failure';
import { downloadNotes, startImport } from '@/lib/api/imports/console';
import { requireCaller } from '@/lib/api/rest/caller';
import { unsupported } from '@/lib/api/rest/own-routes';

export function POST(request: Request): Promise<Response> {
  return respond(request, async () => startImport(await requireCaller(request), request));
}

export function GET(request: Request): Promise<Response> {
  return respond(request, async () => downloadNotes(await requireCaller(request), request));
}

export { unsupported as DELETE, unsupported as PATCH, unsupported as PUT };
