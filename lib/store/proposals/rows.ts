import type { ProposalOutcome, Proposal } from '../../changes/proposals';
import { Refusal, type Need } from '../../model/faults';
import type { User } from '../../model/state';
import type { Transaction } from '../database';
import type { Proposal as Row } from '../generated/client';

export const OPEN = 'open';

/** A row without its changes, which can be megabytes. */
export type HeadRow = Omit<Row, 'changes'>;

export function headOf(row: HeadRow): Proposal {
  const { id, message, reason, object, objectId, until, author, authorId, closedBy, closedById, closedAt } = row;
  const isRequest = object !== null && objectId !== null && until !== null;
  const isClosed = closedBy !== null && closedById !== null && closedAt !== null;
  return {
    id,
    message,
    reason,
    proposer: { id: row.proposerId, name: row.proposer },
    sentAt: row.sentAt.getTime(),
    viaAdministrator: row.viaAdministrator,
    needed: JSON.parse(row.needed) as Need[],
    request: isRequest ? { object, objectId, until: until.getTime() } : undefined,
    author:
      author !== null && authorId !== null
        ? { id: authorId, name: author, comment: isClosed ? undefined : (row.comment ?? undefined) }
        : undefined,
    outcome: isClosed
      ? {
          status: row.status as ProposalOutcome['status'],
          by: { id: closedById, name: closedBy },
          at: closedAt.getTime(),
          comment: row.comment ?? undefined,
          revision: row.appliedAs ?? undefined,
        }
      : undefined,
  };
}

/** Changes an open proposal, so that of two who decide it at once, one is told. */
export async function updateOpen(
  tx: Transaction,
  { id, author }: Pick<Proposal, 'id' | 'author'>,
  data: Partial<HeadRow>,
): Promise<void> {
  const { count } = await tx.proposal.updateMany({ where: { id, status: OPEN, authorId: author?.id ?? null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just decided or withdrawn this. Look at it again.');
}

export const closing = (status: ProposalOutcome['status'], by: User, comment = ''): Partial<HeadRow> => ({
  status,
  closedBy: by.name,
  closedById: by.id,
  closedAt: new Date(),
  comment: comment || null,
});
