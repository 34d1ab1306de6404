import type { DraftHead } from '../../changes/draft';
import type { ProposalOutcome, Proposal } from '../../changes/proposals';
import type { Change } from '../../model/change';
import { type Need, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { Id, User } from '../../model/state';
import { Records, type Transaction } from '../database';
import type { Proposal as Row } from '../generated/client';
import { LOG_FORMAT } from '../log';

export const OPEN = 'open';

/** A row without its changes, which can be megabytes. */
type HeadRow = Omit<Row, 'changes'>;

/** Where a proposal came from: the `fingerprint` in a file, or a draft. */
export interface ProposalOrigin {
  readonly basis?: string;
  readonly draft?: Pick<DraftHead, 'id' | 'version'>;
}

export interface ProposalRecord extends ProposalOrigin, Omit<Proposal, 'id' | 'sentAt' | 'author' | 'outcome'> {
  /** The list of changes, as JSON. */
  readonly changes: string;
}

/** What can change about an open proposal, and so tells whether a remembered evaluation of it still holds. */
export interface ProposalVersion {
  readonly id: number;
  readonly authorId?: Id;
  readonly until?: number;
}

function headOf(row: HeadRow): Proposal {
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

/** Of two people who decide a proposal at once, the later is refused. */
async function updateOpen(tx: Transaction, { id, author }: Proposal, data: Partial<HeadRow>): Promise<void> {
  const { count } = await tx.proposal.updateMany({ where: { id, status: OPEN, authorId: author?.id ?? null }, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just decided or withdrawn this. Look at it again.');
}

const closing = (status: ProposalOutcome['status'], by: User, comment = ''): Partial<HeadRow> => ({
  status,
  closedBy: by.name,
  closedById: by.id,
  closedAt: new Date(),
  comment: comment || null,
});

/** Proposals are no part of a state, so storing one makes no revision. */
export class Proposals extends Records {
  /** The open proposals, the oldest first. With `userId`, only those that this user sent or gave a first approval. */
  async open(metalakeId: number, userId?: Id): Promise<ProposalVersion[]> {
    const own = userId !== undefined && { OR: [{ proposerId: userId }, { authorId: userId }] };
    const rows = await this.prisma.proposal.findMany({
      where: { metalakeId, status: OPEN, ...own },
      select: { id: true, authorId: true, until: true },
      orderBy: { id: 'asc' },
    });
    return rows.map(({ id, authorId, until }) => ({ id, authorId: authorId ?? undefined, until: until?.getTime() }));
  }

  /** The closed proposals that a user sent or decided, the latest first. */
  async closed(
    metalakeId: number,
    userId: Id,
    range: { skip?: number; take: number },
  ): Promise<{ heads: Proposal[]; total: number }> {
    const own = [{ proposerId: userId }, { closedById: userId }, { authorId: userId }];
    const where = { metalakeId, status: { not: OPEN }, OR: own };
    const orderBy = [{ closedAt: 'desc' as const }, { id: 'desc' as const }];
    const rows = await this.prisma.proposal.findMany({ where, omit: { changes: true }, orderBy, ...range });
    return { heads: rows.map(headOf), total: await this.prisma.proposal.count({ where }) };
  }

  async head(metalakeId: number, id: number): Promise<Proposal | null> {
    const query = { where: { metalakeId, id }, omit: { changes: true } } as const;
    const row = await this.prisma.proposal.findFirst(query);
    return row && headOf(row);
  }

  async withChanges(id: number): Promise<{ proposal: Proposal; changes: Change[] } | null> {
    const row = await this.prisma.proposal.findUnique({ where: { id } });
    return row && { proposal: headOf(row), changes: JSON.parse(row.changes) };
  }

  async origin(id: number): Promise<ProposalOrigin> {
    const { basis, draftId, draftVersion } = await this.prisma.proposal.findUniqueOrThrow({
      where: { id },
      select: { basis: true, draftId: true, draftVersion: true },
    });
    const draft = draftId === null || draftVersion === null ? undefined : { id: draftId, version: draftVersion };
    return { basis: basis ?? undefined, draft };
  }

  /** The users whose password or identity the administrator has lately replaced. See `noteReset`. */
  async resetUsers(metalakeId: number, now: number): Promise<Id[]> {
    const at = { gt: new Date(now - LIMITS.resetHours * 60 * 60 * 1000) };
    const rows = await this.prisma.reset.findMany({ where: { metalakeId, at }, orderBy: { userId: 'asc' } });
    return rows.map(({ userId }) => userId);
  }

  /**
   * Stores a proposal and answers with its id, or with 0 if `shouldStore` says no. That is told how many open proposals
   * the proposer has, and the id of one that asks the same. Each proposer's calls take turns, so both stay true.
   */
  add(
    metalakeId: number,
    { proposer, request, draft, needed, ...fields }: ProposalRecord,
    shouldStore: (open: number, duplicate?: number) => boolean,
  ): Promise<number> {
    const own = { metalakeId, proposerId: proposer.id, status: OPEN };
    const data = {
      ...fields,
      ...own,
      ...(request && { ...request, until: new Date(request.until) }),
      proposer: proposer.name,
      sentAt: new Date(),
      format: LOG_FORMAT,
      needed: JSON.stringify(needed),
      draftId: draft?.id,
      draftVersion: draft?.version,
    };
    const same = request ? { objectId: request.objectId, until: { gt: data.sentAt } } : { changes: fields.changes };
    return this.database.transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(${metalakeId}::int, ${proposer.id}::int)`;
      const duplicate = await tx.proposal.findFirst({ where: { ...own, ...same }, select: { id: true } });
      if (!shouldStore(await tx.proposal.count({ where: own }), duplicate?.id)) return 0;
      return (await tx.proposal.create({ data, select: { id: true } })).id;
    });
  }

  noteFirstApproval(proposal: Proposal, by: User, comment: string): Promise<void> {
    const data = { author: by.name, authorId: by.id, comment: comment || null };
    return updateOpen(this.prisma, proposal, data);
  }

  close(proposal: Proposal, status: 'rejected' | 'withdrawn', by: User, comment?: string): Promise<void> {
    return updateOpen(this.prisma, proposal, closing(status, by, comment));
  }

  /** For the transaction of the approved write. It closes the draft too, unless that has been edited since. */
  async closeApproved(
    tx: Transaction,
    proposal: Proposal,
    { by, comment, draft, appliedAs }: ProposalOrigin & { by: User; comment: string; appliedAs: number },
  ): Promise<void> {
    await updateOpen(tx, proposal, { ...closing('approved', by, comment), appliedAs });
    if (draft)
      await tx.draft.updateMany({
        where: { ...draft, appliedAs: null },
        data: { version: draft.version + 1, appliedAs },
      });
  }
}
