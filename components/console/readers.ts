import type { ViewName } from '@/lib/services/console';

type Reader = (view: ViewName, params: unknown) => Promise<unknown>;

const shared = globalThis as { tagwardenReaders?: Map<string, Reader> };

/**
 * For each page that the server is drawing, what reads views as its caller, under a random key. The layout can give a
 * client component that key but no function, and Next bundles the two apart.
 */
export const readers = (shared.tagwardenReaders ??= new Map<string, Reader>());
