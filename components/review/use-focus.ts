import { parseAsInteger, parseAsString, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import type { Focus } from '@/lib/engine';

const PARSERS = {
  scope: parseAsString,
  tag: parseAsString,
  group: parseAsString,
  user: parseAsString,
  page: parseAsInteger.withDefault(1),
};

type States = UseQueryStatesReturn<typeof PARSERS>;

/** What the review is of, and its page, kept in the URL. The revision and the time are the simulator's parameters. */
export function useFocus(): { focus: Focus; page: number; set(values: Partial<States[0]>): void } {
  const [{ scope, tag, group, user, page }, set] = useQueryStates(PARSERS);
  return {
    focus: { scope: scope || undefined, tag: tag || undefined, group: group || undefined, user: user || undefined },
    page: Math.max(1, page),
    set: (values) => void set({ page: 1, ...values }),
  };
}
