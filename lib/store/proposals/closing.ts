import type { Participant, ProposalOutcome } from '../../changes/proposals';
import type { Proposal as Row } from '../generated/client';

export const OPEN = 'open';

type Closing = Pick<Row, 'status' | 'closedBy' | 'closedById' | 'closedAt' | 'comment'>;

/** The fields that close a proposal. */
export const closing = (status: ProposalOutcome['status'], by: Participant, comment = ''): Closing => ({
  status,
  closedBy: by.name,
  closedById: by.id,
  closedAt: new Date(),
  comment: comment || null,
});
