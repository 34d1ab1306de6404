import { parseAsBoolean, parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import type { Sorting } from '@/components/ui/table';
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

interface UrlSorting<Key> extends Sorting {
  /** For the view. */
  readonly params: { readonly sort: Key; readonly desc: boolean };
}

/** The order of a screen's main list, kept in its URL. The first key is the usual one. A new order starts at page 1. */
export function useUrlSorting<const Key extends string>(keys: readonly [Key, ...Key[]]): UrlSorting<Key> {
  const [asked, set] = useQueryStates({
    sort: parseAsString.withDefault(keys[0]),
    desc: parseAsBoolean.withDefault(false),
    page: parseAsString,
  });
  const sort = keys.find((key) => key === asked.sort) ?? keys[0];
  return {
    params: { sort, desc: asked.desc },
    by: { id: sort, desc: asked.desc },
    change: ({ id, desc }) => void set({ sort: id, desc, page: null }),
  };
}
