import { listMetalakes } from '@/lib/api/metalakes';
import { route, unsupported } from '@/lib/api/rest';

export const GET = route(listMetalakes);
export { unsupported as DELETE, unsupported as PATCH, unsupported as POST, unsupported as PUT };
