import { Ban, Check, Clock, TimerOff, TriangleAlert, Undo2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { moment } from '@/components/ui/format';
import type { WordedRow } from '@/lib/services/proposals/wording';

export const STAGE_LOOKS = {
  waiting: { tone: 'accent', icon: Clock },
  lapsed: { tone: 'warn', icon: Ban },
  approved: { tone: 'good', icon: Check },
  rejected: { tone: 'bad', icon: X },
  withdrawn: { tone: 'neutral', icon: Undo2 },
  readable: { tone: 'good', icon: Check },
  refused: { tone: 'warn', icon: TriangleAlert },
  ended: { tone: 'neutral', icon: TimerOff },
  gone: { tone: 'neutral', icon: Ban },
} as const satisfies Record<WordedRow['stage'], BadgeLook>;

export function StatusBadge({ of: { stage, label } }: { of: WordedRow }): ReactNode {
  return <Badge {...STAGE_LOOKS[stage]}>{label}</Badge>;
}

/** What an approved request gives today. */
export function accessSentence({ access, request, proposer }: WordedRow, viewer: string): string | undefined {
  if (!access || !request) return undefined;
  const who = proposer === viewer ? 'You' : proposer;
  return {
    readable: `${who} can read it now.`,
    refused:
      access.reason === 'NO_TRAVERSAL'
        ? `${who} cannot read it without permission to enter its catalog and schema.`
        : `${who} cannot read it now. ${access.summary}`,
    ended: `The time that was asked for ended on ${moment(request.until)}.`,
    gone: 'What was asked for, or the user who asked, has been deleted since.',
  }[access.status];
}
