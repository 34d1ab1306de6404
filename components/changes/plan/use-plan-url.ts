import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import { type Action, ACTIONS } from '@/lib/model/vocabulary';

const PARSERS = {
  stewardship: parseAsBoolean,
  kind: parseAsStringLiteral(['GAINED', 'LOST', 'CHANGED']),
  by: parseAsStringLiteral(['group', 'role', 'user']).withDefault('group'),
  /** The group, role or person chosen. Empty: the people with no group, or no role. */
  among: parseAsString,
  where: parseAsString,
  /** That of the list of pairs, so that narrowing can clear it. */
  page: parseAsString,
  /** The decision that is open, before and after. */
  who: parseAsString,
  what: parseAsString,
  action: parseAsStringLiteral(ACTIONS),
};

type States = UseQueryStatesReturn<typeof PARSERS>;

export interface PlanUrl {
  readonly url: States[0];
  /** Changing what is listed starts the list again. */
  narrow(values: Partial<{ [Key in keyof States[0]]: States[0][Key] | null }>): void;
  compare(decision: { who: string; what: string; action: Action } | undefined): void;
}

export function usePlanUrl(): PlanUrl {
  const [url, set] = useQueryStates(PARSERS);
  return {
    url,
    narrow: (values) => void set({ page: null, ...values }),
    compare: (decision) => void set(decision ?? { who: null, what: null, action: null }),
  };
}
