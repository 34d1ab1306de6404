import { Ban, Check, EyeOff, Filter, FilterX, Minus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { count } from '@/components/ui/format';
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
  NO_TRAVERSAL: 'Cannot enter',
  USER_DISABLED: 'Disabled',
  RESTRICTED_SOURCE: 'Restricted data',
  BROKEN_FILTER: 'Broken filter',
  UNKNOWN_COLUMNS: 'No columns',
};

const COLUMN_WORDS = { CLEAR: 'In clear', MASKED: 'Masked', HIDDEN: 'Hidden' };

/** The colour, icon and word of a decision. */
export function lookOf({
  status,
  reason,
  noRows,
  masked,
  hidden,
  column,
}: Brief): Required<BadgeLook> & { word: string } {
  if (noRows) return { tone: 'warn', icon: FilterX, word: 'No rows' };
  if (column) return { ...STATUS_LOOKS[status], word: COLUMN_WORDS[column] };
  if (status !== 'limited') return { ...STATUS_LOOKS[status], word: REASON_WORDS[reason] ?? STATUS_LOOKS[status].word };
  if (masked + hidden === 0) return { tone: 'warn', icon: Filter, word: 'Filtered' };
  return { ...STATUS_LOOKS.limited, word: masked > 0 ? 'Masked' : 'Part hidden' };
}

/** What is kept back from someone who may read, in sentences. */
export const limitsOf = ({ filtered, noRows, masked, hidden, column }: Brief): string[] =>
  [
    filtered && !noRows && 'Rows are filtered.',
    !column && masked > 0 && `${count(masked, 'column is', 'columns are')} masked.`,
    !column && hidden > 0 && `${count(hidden, 'column is', 'columns are')} hidden.`,
  ].filter((text) => text !== false);

export function StatusBadge({ of }: { of: Brief }): ReactNode {
  const { word, ...look } = lookOf(of);
  return <Badge {...look}>{word}</Badge>;
}
