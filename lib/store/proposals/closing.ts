import type { Participant, ProposalOutcome } from '../../changes/proposals';
import { type Account, ADMINISTRATOR_NAME as name } from '../actor';
import type { Transaction } from '../database';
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

/** Withdraws a user's open proposals and requests in the name of the administrator, who may have no user in the metalake. */
export async function withdrawAllOf(tx: Transaction, { metalakeId, userId }: Account, comment: string): Promise<void> {
  const administrator = await tx.user.findUnique({ where: { name_metalakeId: { name, metalakeId } } });
  await tx.proposal.updateMany({
    where: { metalakeId, proposerId: userId, status: OPEN },
    data: closing('withdrawn', { id: administrator?.id ?? -1, name }, comment),
  });
}
