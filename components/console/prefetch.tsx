'use client';

import { dehydrate, hydrate, QueryClient, type QueryKey, useQueryClient } from '@tanstack/react-query';
import { useServerInsertedHTML } from 'next/navigation';
import { createContext, type ReactNode, use, useLayoutEffect, useState } from 'react';
import type { ViewName } from '@/lib/services/console';
import { readers } from './readers';

/** A view that takes longer is left for the browser to read. */
const PATIENCE_MS = 50;
const SCRIPT_ID = 'prefetched';

const Context = createContext<{ readonly reader: string; readonly answers: QueryClient } | undefined>(undefined);

/**
 * Sends with a page the answers of the views that its first render asks for. They enter the cache just after hydration,
 * so the server and the browser draw the same placeholders, and no control is shown before it works.
 */
export function Prefetch({ reader, children }: { reader: string; children: ReactNode }): ReactNode {
  const client = useQueryClient();
  const [page] = useState(() => ({
    reader,
    answers: new QueryClient({ defaultOptions: { queries: { staleTime: Infinity } } }),
  }));
  // Next calls this before each part of the page that it sends.
  useServerInsertedHTML(() => {
    if (!readers.delete(reader)) return null;
    return (
      <script id={SCRIPT_ID} type="application/json">
        {JSON.stringify(dehydrate(page.answers))}
      </script>
    );
  });
  useLayoutEffect(() => {
    const script = document.getElementById(SCRIPT_ID);
    if (script) hydrate(client, JSON.parse(script.textContent));
    script?.remove();
  }, [client]);
  return <Context value={page}>{children}</Context>;
}

/** On the server, reads a view for the page to carry. In the browser, or without parameters, it does nothing. */
export function usePrefetch(queryKey: QueryKey, view: ViewName, params: unknown): void {
  const page = use(Context);
  const read = page && readers.get(page.reader);
  if (!read || params === undefined) return;
  const answered = page.answers.prefetchQuery({ queryKey, queryFn: () => read(view, params) });
  use(Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]));
}
