import { Ban, Check, Clock, Undo2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { moment } from '@/components/ui/format';
import type { ProposalRow, ProposalStatus } from '@/lib/services/proposals/views';

const STATUSES: Readonly<Record<ProposalStatus, BadgeLook & { word: string }>> = {
  waiting: { word: 'Waiting', tone: 'accent', icon: Clock },
  lapsed: { word: 'No longer applies', tone: 'warn', icon: Ban },
  approved: { word: 'Approved', tone: 'good', icon: Check },
  rejected: { word: 'Rejected', tone: 'bad', icon: X },
  withdrawn: { word: 'Withdrawn', tone: 'neutral', icon: Undo2 },
};

export function StatusBadge({ status }: { status: ProposalStatus }): ReactNode {
  const { word, ...look } = STATUSES[status];
  return <Badge {...look}>{word}</Badge>;
}

export const titleOf = ({ message, proposer, request }: ProposalRow): string =>
  request ? `${proposer} asks to read ${request.object} until ${moment(request.until)}` : message;
