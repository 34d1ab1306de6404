import { type QueryClient, type QueryFilters, type QueryKey, useQuery } from '@tanstack/react-query';
import { use, useState } from 'react';
import { useAwaited } from '@/components/ui/together';
import { useDebounced } from '@/components/ui/use-debounced';
import { isEqual } from '@/lib/model/values';
import type { AnswerOf, ParamsOf, ViewName } from '@/lib/services/console';
import { useConsole } from './context';
import { LensContext, LIVE } from './lens';
import { usePrefetch } from './prefetch';
import { read, type ReadError } from './read';
import { isSameSubject } from './subject';

const AGEING_MS = 10_000;
const POLL_MS = 100;

/** The reads that a screen waits for. */
export const FOREGROUND: QueryFilters = { queryKey: ['view'], predicate: ({ meta }) => !meta?.background };

/** A read can be shared with a part of the screen that does wait for it. Then it waits no longer, least of all for itself. */
async function afterForeground(client: QueryClient, queryKey: QueryKey, signal: AbortSignal): Promise<void> {
  const isBackground = (): unknown => client.getQueryCache().find({ queryKey })?.meta?.background;
  do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  while (isBackground() && client.isFetching(FOREGROUND) > 0 && !signal.aborted);
}

export interface ViewQuery<T> {
  readonly data: T | undefined;
  readonly error: ReadError | null;
  /** `data` answers earlier parameters about the same subject, such as another search or page. */
  readonly isPlaceholderData: boolean;
  /** No newer answer is on its way. */
  readonly isCurrent: boolean;
}

export interface ViewOptions<Answer = unknown> {
  /** For what a form starts from: never an answer kept from an earlier visit. */
  readonly fresh?: boolean;
  /** The answer changes with no write. */
  readonly ages?: boolean;
  /** False where the server cannot know the parameters. */
  readonly prefetch?: boolean;
  /** It starts only once the screen's other reads are answered, and shows no progress. Nothing waits for it. */
  readonly background?: boolean;
  /** The server gives a long answer in parts. The view is read again for as long as this holds. */
  readonly isUnfinished?: (answer: Answer) => boolean;
}

/**
 * Reads a view, live. While new parameters are answered the last answer stays, if it is about the same subject. No
 * parameters: nothing is read.
 */
export function useView<Name extends ViewName>(
  view: Name,
  params: ParamsOf<Name> | undefined,
  {
    fresh = false,
    ages = false,
    prefetch = !fresh,
    background = false,
    isUnfinished,
  }: ViewOptions<AnswerOf<Name>> = {},
): ViewQuery<AnswerOf<Name>> {
  const { metalake } = useConsole();
  const lens = use(LensContext);
  const queryKey = ['view', metalake, lens, view, params];
  // The server reads only the live state for a page.
  usePrefetch(queryKey, view, prefetch && isEqual(lens, LIVE) ? params : undefined);
  const { data, error, isPlaceholderData, isFetching, isLoading } = useQuery<AnswerOf<Name>, ReadError>({
    queryKey,
    meta: { background },
    queryFn: async ({ client, signal }): Promise<AnswerOf<Name>> => {
      if (background) await afterForeground(client, queryKey, signal);
      return read(metalake, lens, view, params as ParamsOf<Name>, signal);
    },
    enabled: params !== undefined,
    placeholderData: (last, query) => (query && isSameSubject(query.queryKey, queryKey) ? last : undefined),
    ...(fresh && { gcTime: 0 }),
    ...(ages && { refetchInterval: AGEING_MS }),
    ...(isUnfinished && {
      refetchInterval: ({ state }) => !state.error && state.data !== undefined && isUnfinished(state.data) && POLL_MS,
    }),
  });
  useAwaited(isLoading && !background);
  return { data, error, isPlaceholderData, isCurrent: !isFetching };
}

export interface Listing {
  /** As typed. */
  readonly text: string;
  /** For the view. */
  readonly params: { readonly q: string; readonly page: number };
  search(text: string): void;
  turn(page: number): void;
}

/** The search and page of a list inside a screen. */
export function useListing(): Listing {
  const [{ text, page }, set] = useState({ text: '', page: 1 });
  return {
    text,
    params: { q: useDebounced(text), page },
    search: (typed) => set({ text: typed, page: 1 }),
    turn: (wanted) => set({ text, page: wanted }),
  };
}
