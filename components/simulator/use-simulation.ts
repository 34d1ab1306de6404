import {
  parseAsInteger,
  parseAsJson,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
  type UseQueryStatesReturn,
} from 'nuqs';
import { parseTime } from '@/lib/model/time';
import { type Action, ACTIONS } from '@/lib/model/vocabulary';
import type { Status } from '@/lib/services/access/status';

const names = (value: unknown): string[] | null => (Array.isArray(value) ? value.map(String) : null);

const PARSERS = {
  view: parseAsStringLiteral(['grid', 'object', 'person']),
  action: parseAsStringLiteral(ACTIONS),
  at: parseAsString.withDefault(''),
  revision: parseAsInteger,
  /** Absent: every held role is active. */
  roles: parseAsJson(names),
  object: parseAsString,
  user: parseAsString,
  under: parseAsString,
  status: parseAsStringLiteral(['allowed', 'limited', 'conflict', 'denied', 'none']),
  by: parseAsStringLiteral(['user', 'group', 'role', 'attribute']),
  group: parseAsString,
  role: parseAsString,
  attribute: parseAsString,
  /** Of `attribute`, whose people are shown. Empty: those who have none. */
  value: parseAsString,
  /** The decision whose explanation is open. */
  who: parseAsString,
  what: parseAsString,
  /** Those of the lists, so that a move can clear them. */
  q: parseAsString,
  page: parseAsString,
  objectQ: parseAsString,
  objectPage: parseAsString,
};

type States = UseQueryStatesReturn<typeof PARSERS>;

export interface Simulation {
  readonly url: States[0];
  readonly set: (values: Parameters<States[1]>[0], options?: Parameters<States[1]>[1]) => void;
  /** Why the date cannot be read, if it cannot. */
  readonly badDate: string | undefined;
  readonly circumstances: { action?: Action; at?: number; activeRoles?: string[] };
  /** The outcomes that a list is cut down to. */
  readonly statuses: Status[] | undefined;
  explain(who: string, what: string): void;
}

/** Everything that the simulator shows follows from its URL. */
export function useSimulation(): Simulation {
  const [url, set] = useQueryStates(PARSERS);
  const at = url.at ? parseTime(url.at) : undefined;
  return {
    url,
    set: (values, options) => void set(values, options),
    badDate: typeof at === 'string' ? at : undefined,
    circumstances: {
      action: url.action ?? undefined,
      at: typeof at === 'number' ? at : undefined,
      activeRoles: url.roles ?? undefined,
    },
    statuses: url.status ? [url.status] : undefined,
    explain: (who, what) => void set({ who, what }, { history: 'push' }),
  };
}
