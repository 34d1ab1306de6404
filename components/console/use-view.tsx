'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Lock, SearchX, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty, Skeleton } from '@/components/ui/notice';
import { useDebounced } from '@/components/ui/use-debounced';
import type { AnswerOf, ParamsOf, ViewName } from '@/lib/views';
import { useConsole } from './context';
import { read, type ReadError } from './read';

export interface ViewQuery<T> {
  readonly data: T | undefined;
  readonly error: ReadError | null;
  /** `data` answers earlier parameters. */
  readonly isPlaceholderData: boolean;
}

/** Reads a view, live. While new parameters are answered the last answer stays. No parameters: nothing is read. */
export function useView<Name extends ViewName>(
  view: Name,
  params: ParamsOf<Name> | undefined,
  /** For what a form starts from: never an answer kept from an earlier visit. */
  { fresh = false } = {},
): ViewQuery<AnswerOf<Name>> {
  const { metalake } = useConsole();
  const { data, error, isPlaceholderData } = useQuery<AnswerOf<Name>, ReadError>({
    queryKey: ['view', metalake, view, params],
    queryFn: ({ signal }) => read(metalake, view, params as ParamsOf<Name>, signal),
    enabled: params !== undefined,
    placeholderData: keepPreviousData,
    ...(fresh && { gcTime: 0 }),
  });
  return { data, error, isPlaceholderData };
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

interface LoadedProps<T> {
  readonly query: ViewQuery<T>;
  /** Wraps an error or the placeholder, where the content brings its own frame. */
  readonly framed?: boolean;
  readonly children: (answer: T) => ReactNode;
}

/** The answer; until then a placeholder; or the refusal. An outage keeps the last answer, under the shell's banner. */
export function Loaded<T>({ query: { data, error }, framed, children }: LoadedProps<T>): ReactNode {
  const kind = error?.failure.kind;
  if (data !== undefined && (!kind || kind === 'unavailable' || kind === 'unauthenticated')) return children(data);
  if (!error) return <Skeleton />;
  const icon = kind === 'forbidden' ? Lock : kind === 'missing' || kind === 'invalid' ? SearchX : Unplug;
  const refusal = <Empty icon={icon} title={error.message} />;
  return framed ? <div className="rounded-lg border bg-surface">{refusal}</div> : refusal;
}
