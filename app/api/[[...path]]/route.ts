import { api } from '@/lib/server/api';

export const dynamic = 'force-dynamic';

/** For `next dev`. Under `serve`, the router answers before Next sees the request. */
const handle = async (request: Request): Promise<Response> => api.fetch(request);

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
