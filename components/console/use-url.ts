import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';

import { useDebounced } from '@/components/ui/use-debounced';
import type { Listing } from './use-view';

const PARSERS = { q: parseAsString.withDefault(''), page: parseAsInteger.withDefault(1) };

/** The search and page of a screen's main list, kept in its URL. */
export function useUrlListing(urlKeys?: { q: string; page: string }): Listing {
  const [{ q, page }, set] = useQueryStates(PARSERS, { urlKeys });
  return {
    text: q,
    params: { q: useDebounced(q), page: Math.max(1, page) },
    search: (text) => void set({ q: text, page: 1 }),
    turn: (wanted) => void set({ page: wanted }),
  };
}
