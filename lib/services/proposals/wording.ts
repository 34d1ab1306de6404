/** The words of a proposal's row. They are chosen here, so that a search finds just what the row shows. */
import { spokenTime } from '../../model/time';
import type { ProposalRow } from './row';

const LABELS = {
  waiting: 'Waiting',
  lapsed: 'No longer applies',
  approved: 'Approved',
  rejected: 'Rejected',
  withdrawn: 'Withdrawn',
  readable: 'Approved',
  refused: 'Approved, but cannot read',
  ended: 'Ended',
  gone: 'No longer applies',
} as const;

export interface WordedRow extends ProposalRow {
  readonly title: string;
  /** Its status or, once a request is approved, how its access stands. */
  readonly stage: keyof typeof LABELS;
  readonly label: string;
}

export function worded(row: ProposalRow): WordedRow {
  const { message, proposer, request, status, access } = row;
  const stage = access?.status ?? status;
  const title = request ? `${proposer} asks to read ${request.object} until ${spokenTime(request.until)}` : message;
  return { ...row, title, stage, label: LABELS[stage] };
}

export const textOf = ({ title, label, proposer, reason, sentAt, outcome }: WordedRow): string =>
  [title, label, proposer, reason, outcome?.by, outcome?.comment, spokenTime(outcome?.at ?? sentAt)].join(' ');
