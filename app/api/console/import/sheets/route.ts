import { respond } from '@/lib/server/failure';
import { describeUpload } from '@/lib/server/imports/console';
import { requireCaller } from '@/lib/server/rest/caller';
import { unsupported } from '@/lib/server/rest/own-routes';

export function POST(request: Request): Promise<Response> {
  return respond(request, async () => ({ value: await describeUpload(await requireCaller(request), request) }));
}

export { unsupported as DELETE, unsupported as GET, unsupported as PATCH, unsupported as PUT };
