import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { useConsole } from './context';
import type { ListQuery } from './lists';

/**
 * What is chosen in a list: the one in the URL, or else its first. That one is held until this person writes, searches,
 * turns the page or changes the `filters`, so that a change made elsewhere cannot put another thing under the cursor. It
 * is held here, not in the URL, as writing that would cancel a navigation that is under way.
 */
export function useChosen(
  param: string,
  { params, isCurrent, isPlaceholderData }: ListQuery<unknown>,
  first: string | undefined,
  filters: unknown,
): string | undefined {
  const { writes } = useConsole();
  const list = JSON.stringify([params, filters]);
  const [held, hold] = useState<{ name: string | undefined; writes: number; list: string }>();
  const isSpent = held?.writes !== writes || held.list !== list || (held.name === undefined && first !== undefined);
  if (isSpent && isCurrent && !isPlaceholderData) hold({ name: first, writes, list });
  return useSearchParams().get(param) ?? (held?.list === list ? held.name : undefined);
}
