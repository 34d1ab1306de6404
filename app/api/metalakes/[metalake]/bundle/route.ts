import { getBundle, putBundle } from '@/lib/api/bundle';
import { route, unsupported } from '@/lib/api/rest';

export const GET = route(getBundle);
export const PUT = route(putBundle);
export { unsupported as DELETE, unsupported as PATCH, unsupported as POST };
