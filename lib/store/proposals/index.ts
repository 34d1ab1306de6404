import type { Proposal, ProposalOutcome } from '../../changes/proposals';
import { lacksWords, withWords } from '../../changes/phrases';
import type { Change } from '../../model/change';
import { type Need, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { Id, User } from '../../model/state';
import { Records, type Transaction } from '../database';
import { claim, type DraftVersion, lockDraft } from '../drafts';
import type { FirstApproval, Prisma, Proposal as Row } from '../generated/client';
import { LOG_FORMAT } from '../log';
import { closing, OPEN } from './closing';

/** A row without its changes, which can be megabytes. */
type HeadRow = Omit<Row, 'changes'> & { firstApprovals: FirstApproval[] };

const WHOLE = { include: { firstApprovals: { orderBy: { id: 'asc' } } } } as const;
const HEAD = { ...WHOLE, omit: { changes: true } } as const;

/** Where a proposal came from: the `fingerprint` in a file, or a draft. */
export interface ProposalOrigin {
  readonly basis?: string;
  readonly draft?: DraftVersion;
}

export interface ProposalRecord extends ProposalOrigin, Omit<Proposal, 'id' | 'sentAt' | 'firstApprovals' | 'outcome'> {
  /** The list of changes, as JSON. */
  readonly changes: string;
}

/** What can change about an open proposal, and so tells whether a remembered evaluation of it still holds. */
export interface ProposalVersion {
  readonly id: number;
  /** How many first approvals it has had. */
  readonly approvals: number;
  readonly until?: number;
}

function headOf(row: HeadRow): Proposal {
  const { id, message, reason, object, objectId, until, breakReason, closedBy, closedById, closedAt } = row;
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
    breaks: breakReason === null ? undefined : { checks: row.broken, reason: breakReason },
    firstApprovals: row.firstApprovals.map(({ approver, approverId, at, comment, grantsEntry }) => ({
      grantsEntry,
      by: { id: approverId, name: approver },
      at: at?.getTime(),
      comment: comment ?? undefined,
    })),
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
async function updateOpen(tx: Transaction, { id, firstApprovals }: Proposal, data: Partial<Row>): Promise<void> {
  const where = { id, status: OPEN, authorId: firstApprovals.at(-1)?.by.id ?? null };
  const { count } = await tx.proposal.updateMany({ where, data });
  if (count === 0) throw new Refusal('stale', 'Someone else has just decided or withdrawn this. Look at it again.');
}

const decidedOrSentBy = (userId: Id): Prisma.ProposalWhereInput => ({
  OR: [{ proposerId: userId }, { closedById: userId }, { firstApprovals: { some: { approverId: userId } } }],
});

/** Proposals are no part of a state, so storing one makes no revision. */
export class Proposals extends Records {
  /** The open proposals, the oldest first. With `userId`, only those that this user sent or gave a first approval. */
  async open(metalakeId: number, userId?: Id): Promise<ProposalVersion[]> {
    const own = userId !== undefined && decidedOrSentBy(userId);
    const rows = await this.prisma.proposal.findMany({
      where: { metalakeId, status: OPEN, ...own },
      select: { id: true, until: true, _count: { select: { firstApprovals: true } } },
      orderBy: { id: 'asc' },
    });
    return rows.map(({ id, until, _count }) => ({ id, approvals: _count.firstApprovals, until: until?.getTime() }));
  }

  /** The closed proposals that a user sent or decided, the latest first. */
  async closed(
    metalakeId: number,
    userId: Id,
    range: { skip?: number; take?: number },
  ): Promise<{ heads: Proposal[]; total: number }> {
    const where = { metalakeId, status: { not: OPEN }, ...decidedOrSentBy(userId) };
    const orderBy = [{ closedAt: 'desc' as const }, { id: 'desc' as const }];
    const rows = await this.prisma.proposal.findMany({ where, ...HEAD, orderBy, ...range });
    return { heads: await this.headsOf(rows), total: await this.prisma.proposal.count({ where }) };
  }

  /** The requests that a user sent, the latest first. */
  async requestsOf(metalakeId: number, proposerId: Id): Promise<Proposal[]> {
    const where = { metalakeId, proposerId, object: { not: null } };
    return (await this.prisma.proposal.findMany({ where, ...HEAD, orderBy: { id: 'desc' } })).map(headOf);
  }

  async head(metalakeId: number, id: number): Promise<Proposal | null> {
    const row = await this.prisma.proposal.findFirst({ where: { metalakeId, id }, ...HEAD });
    return row && ((await this.headsOf([row]))[0] ?? null);
  }

  /** Reads the changes only of the proposals whose message does not say what they do. */
  private async headsOf(rows: readonly HeadRow[]): Promise<Proposal[]> {
    const heads = [];
    for (const row of rows) {
      const whole = lacksWords(row.message) ? await this.withChanges(row.id) : undefined;
      heads.push(whole?.proposal ?? headOf(row));
    }
    return heads;
  }

  async withChanges(id: number): Promise<{ proposal: Proposal; changes: Change[] } | null> {
    const row = await this.prisma.proposal.findUnique({ where: { id }, ...WHOLE });
    if (!row) return null;
    const message = lacksWords(row.message) ? withWords(row.message, row.changes) : row.message;
    return { proposal: headOf({ ...row, message }), changes: JSON.parse(row.changes) };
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
    { proposer, request, draft, needed, breaks, ...fields }: ProposalRecord,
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
      breakReason: breaks?.reason,
      broken: breaks && [...breaks.checks],
      draftId: draft?.id,
      draftVersion: draft?.version,
    };
    const same = request ? { objectId: request.objectId, until: { gt: data.sentAt } } : { changes: fields.changes };
    return this.database.transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(${metalakeId}::int, ${proposer.id}::int)`;
      if (draft) await lockDraft(tx, draft);
      const duplicate = await tx.proposal.findFirst({ where: { ...own, ...same }, select: { id: true } });
      if (!shouldStore(await tx.proposal.count({ where: own }), duplicate?.id)) return 0;
      return (await tx.proposal.create({ data, select: { id: true } })).id;
    });
  }

  noteFirstApproval(proposal: Proposal, by: User, comment: string, grantsEntry: boolean): Promise<void> {
    const data = { proposalId: proposal.id, approver: by.name, approverId: by.id, comment: comment || null };
    return this.database.transaction(async (tx) => {
      await updateOpen(tx, proposal, { authorId: by.id });
      await tx.firstApproval.create({ data: { ...data, grantsEntry, at: new Date() } });
    });
  }

  close(proposal: Proposal, status: 'rejected' | 'withdrawn', by: User, comment?: string): Promise<void> {
    return updateOpen(this.prisma, proposal, closing(status, by, comment));
  }

  /** For the transaction of the approved write. It closes the draft first, as every edit of a draft locks in that order. */
  async closeApproved(
    tx: Transaction,
    proposal: Proposal,
    { by, comment, draft, appliedAs }: ProposalOrigin & { by: User; comment: string; appliedAs: number },
  ): Promise<void> {
    if (draft) await claim(tx, draft, { by, as: appliedAs, approved: proposal.id });
    await updateOpen(tx, proposal, { ...closing('approved', by, comment), appliedAs });
  }
}
