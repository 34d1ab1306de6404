import { respond } from '@/lib/api/failure';
import { describeUpload } from '@/lib/api/imports/console';
import { requireCaller } from '@/lib/api/rest/caller';
import { unsupported } from '@/lib/api/rest/own-routes';

export function POST(request: Request): Promise<Response> {
  return respond(request, async () => ({ value: await describeUpload(await requireCaller(request), request) }));
}

export { unsupported as DELETE, unsupported as GET, unsupported as PATCH, unsupported as PUT };
