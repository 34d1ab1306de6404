import { Ban, Check, EyeOff, Filter, Minus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import type { Reason } from '@/lib/model/vocabulary';
import type { Brief, Status } from '@/lib/services/access/status';

export const STATUS_LOOKS = {
  allowed: { tone: 'good', icon: Check, word: 'Allowed' },
  limited: { tone: 'warn', icon: EyeOff, word: 'Masked or filtered' },
  conflict: { tone: 'bad', icon: TriangleAlert, word: 'Conflict' },
  denied: { tone: 'bad', icon: Ban, word: 'Denied' },
  none: { tone: 'neutral', icon: Minus, word: 'No access' },
} as const satisfies Record<Status, BadgeLook & { word: string }>;

const REASON_WORDS: Partial<Record<Reason, string>> = {
  NO_TRAVERSAL: 'No way in',
  USER_DISABLED: 'Disabled',
  RESTRICTED_SOURCE: 'Restricted source',
  BROKEN_FILTER: 'Bad filter',
  UNKNOWN_COLUMNS: 'No columns',
};

/** The colour, icon and word of a decision. */
export function lookOf({ status, reason, masked, hidden }: Brief): Required<BadgeLook> & { word: string } {
  if (status !== 'limited') return { ...STATUS_LOOKS[status], word: REASON_WORDS[reason] ?? STATUS_LOOKS[status].word };
  return masked + hidden > 0
    ? { ...STATUS_LOOKS.limited, word: 'Masked' }
    : { tone: 'warn', icon: Filter, word: 'Filtered' };
}

export function StatusBadge({ of }: { of: Brief }): ReactNode {
  const { word, ...look } = lookOf(of);
  return <Badge {...look}>{word}</Badge>;
}
