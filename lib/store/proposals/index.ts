import { z } from 'zod';
import { loadSqlParser } from '../../changes';
import type { DraftHead } from '../../changes/draft';
import { planToken } from '../../changes/plan-token';
import {
  alreadyClosed,
  type ProposalInput,
  type VisibleProposal,
  type PendingProposal,
  pendingIn,
  type Proposal,
  readRequest,
  statusOf,
} from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { restore } from '../../changes/undo';
import { visibleReview } from '../../changes/visibility';
import type { Change } from '../../model/change';
import { parseOrRefuse } from '../../model/definitions';
import { text } from '../../model/definitions/fields';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { User } from '../../model/state';
import { formatTime } from '../../model/time';
import { type Actor, ADMINISTRATOR_NAME, notAMember, rightsIn } from '../actor';
import type { Database, Snapshot, Transaction } from '../database';
import type { Prisma } from '../generated/client';
import { LOG_FORMAT, requireRevision } from '../log';
import type { Rehearsal, Store } from '../store';
import { ProposalReader } from './reader';
import { closing, OPEN, updateOpen } from './rows';

export interface NewProposal {
  readonly changes: readonly Change[];
  /** What it does, for the history. */
  readonly message: string;
  readonly reason: string;
  /** The `fingerprint` in the file that it comes from. */
  readonly basis?: string;
  /** The revision that the sender planned on. */
  readonly atRevision?: number;
  /** The draft that it comes from, which approving closes unless it has been edited since. */
  readonly draft?: DraftHead;
}

export interface NewRequest {
  readonly object: string;
  readonly until: string;
  readonly reason: string;
}

export interface Approval {
  readonly id: number;
  /** That of the plan on screen. */
  readonly token: string;
  readonly comment: string;
}

const BREAKS = {
  message: 'This breaks a test or a guardrail. To approve it all the same, say why in the comment.',
  path: ['comment'],
};

type Member = Snapshot & { readonly user: User };

/** Text from a form's field, trimmed. `ifEmpty` makes it required. */
function field(name: string, value: string, ifEmpty?: string): string {
  const schema = text.trim();
  const shape = z.object({ [name]: ifEmpty === undefined ? schema : schema.min(1, ifEmpty) });
  return parseOrRefuse(shape, { [name]: value })[name] ?? '';
}

/** Someone who is not calling, as the actor of the write that they asked for. */
const actorFor = ({ metalakeId }: Snapshot, { id, name }: User): Actor => ({
  name,
  isAdministrator: false,
  accounts: [{ metalakeId, userId: id, asAdministrator: name === ADMINISTRATOR_NAME }],
  viaToken: false,
});

/** Proposals are no part of a state. Only approving one makes a revision, through the one write path. */
export class Proposals {
  constructor(
    private readonly database: Database,
    private readonly store: Store,
  ) {}

  seenBy(actor: Actor, live: Snapshot, now = Date.now()): ProposalReader {
    return new ProposalReader(this.database, live, rightsIn(actor, live), now);
  }

  /** Sends a write that the actor lacks only the authority for. Answers with its id. */
  async send(actor: Actor, metalake: string, { changes, ...proposal }: NewProposal): Promise<number> {
    return this.sendRehearsed(actor, metalake, await this.store.preview(actor, metalake, changes), proposal);
  }

  /** For a caller who has the actor's `Store.preview` of the write already. */
  async sendRehearsed(
    actor: Actor,
    metalake: string,
    { changes: asked, before, after, revision, refusal }: Rehearsal,
    { basis, draft, atRevision, ...words }: Omit<NewProposal, 'changes'>,
  ): Promise<number> {
    const live = await this.member(actor, metalake);
    requireRevision(atRevision, revision);
    if (!refusal) throw new Refusal('invalid', 'This needs no approval. Make the write yourself.');
    const message = field('message', words.message, 'Say what this does.');
    const reason = field('reason', words.reason, 'Say why, for whoever approves it.');
    // The file's differences, not the file, so that approving it undoes nothing that is done meanwhile.
    const changes = asked.some(({ op }) => op === 'bundle.load') ? restore(before, after) : asked;
    const origin = { basis, draftId: draft?.id, draftVersion: draft?.version };
    const viaAdministrator = await this.isViaAdministrator(actor, live);
    return this.create(live, { changes }, { message, reason, viaAdministrator, ...origin });
  }

  /** Asks to read a leaf until a time. Answers with the request's id. */
  async request(actor: Actor, metalake: string, asked: NewRequest, { dryRun = false } = {}): Promise<number> {
    const live = await this.member(actor, metalake);
    const request = readRequest(live.state, live.user, asked, Date.now());
    const reason = field('reason', asked.reason, 'Say why, for whoever approves it.');
    const message = `Let ${live.user.name} read ${request.object} until ${formatTime(request.until)}`;
    return this.create(
      live,
      { changes: [], request },
      { message, reason, ...request, until: new Date(request.until) },
      dryRun,
    );
  }

  /**
   * Makes the write anew, and closes the proposal in the same transaction. Where four eyes takes two approvals the
   * first is only noted, and the answer is nothing.
   */
  async approve(actor: Actor, metalake: string, approval: Approval): Promise<Snapshot | undefined> {
    if (actor.viaToken) throw new Refusal('forbidden', "Approving takes a person's session, not a token.");
    const comment = field('comment', approval.comment);
    const live = await this.member(actor, metalake);
    const at = Date.now();
    const { proposal, standing } = await this.toDecide(actor, live, approval.id, 'approve');
    const pending = pendingIn({ proposal, standing });

    const reviewed = await runInSlices(
      visibleReview(rightsIn(actor, live), { state: live.state, at }, { state: pending.after, at }),
    );
    if ((await planToken(reviewed, pending.needs)) !== approval.token)
      throw new Refusal('stale', 'The plan is no longer the one that you saw. Read the new one first.');
    if (pending.takesSecond) {
      const first = { author: live.user.name, authorId: live.user.id, comment: comment || null };
      await this.database.use((prisma) => updateOpen(prisma, proposal, first));
      return undefined;
    }
    return this.write(actor, live, proposal, pending, comment).catch(async (error: unknown) => {
      // Of two who approve at once, the later is told who was first, not only that the revision has moved.
      if (isRefusal(error) && error.kind === 'stale') await this.stillOpen(actor, live, proposal.id);
      // The write's own words on what it breaks are for its author, who may see other things.
      throw isRefusal(error) && error.faults.some(({ path }) => path[0] === 'reason')
        ? new Refusal('invalid', [BREAKS])
        : error;
    });
  }

  async reject(actor: Actor, metalake: string, id: number, comment: string): Promise<void> {
    const live = await this.member(actor, metalake);
    const { proposal } = await this.toDecide(actor, live, id, 'reject');
    const closed = closing('rejected', live.user, field('comment', comment, 'Say why, for whoever sent it.'));
    await this.database.use((prisma) => updateOpen(prisma, proposal, closed));
  }

  async withdraw(actor: Actor, metalake: string, id: number, { dryRun = false } = {}): Promise<void> {
    const live = await this.member(actor, metalake);
    const { proposal, part } = await this.stillOpen(actor, live, id);
    if (part !== 'proposer') throw new Refusal('forbidden', 'Only whoever sent this can withdraw it.');
    if (!dryRun) await this.database.use((prisma) => updateOpen(prisma, proposal, closing('withdrawn', live.user)));
  }

  private async write(
    actor: Actor,
    live: Member,
    proposal: Proposal,
    { writer, first, changes }: PendingProposal,
    comment: string,
  ): Promise<Snapshot> {
    const { id, message, request } = proposal;
    const { basis, draftId, draftVersion } = await this.database.use((prisma) =>
      prisma.proposal.findUniqueOrThrow({ where: { id }, select: { basis: true, draftId: true, draftVersion: true } }),
    );
    const provenance = {
      route: request ? 'access request' : 'proposal',
      // The history has a place for one approver. The first of a request is its author there.
      message: first && !request ? `${message} (first approved by ${first.name})` : message,
      reason: comment,
      basis: basis ?? undefined,
      atRevision: live.revision,
      approver: writer && actor,
    };
    const close = async (tx: Transaction, appliedAs: number): Promise<void> => {
      await updateOpen(tx, proposal, { ...closing('approved', live.user, comment), appliedAs });
      if (draftId === null || draftVersion === null) return;
      await tx.draft.updateMany({
        where: { id: draftId, version: draftVersion, appliedAs: null },
        data: { version: draftVersion + 1, appliedAs },
      });
    };
    return this.store.write(writer ? actorFor(live, writer) : actor, live.state.name, changes, provenance, close);
  }

  /** Gives its id. A dry run makes every check, stores nothing and gives 0. */
  private async create(
    { metalakeId, state, user }: Member,
    asked: Pick<ProposalInput, 'changes' | 'request'>,
    fields: Pick<Prisma.ProposalCreateManyInput, 'message' | 'reason'> & Partial<Prisma.ProposalCreateManyInput>,
    dryRun = false,
  ): Promise<number> {
    await loadSqlParser();
    const standing = await runInSlices(statusOf(state, { id: 0, proposer: user, ...asked }, Date.now()));
    if (standing.lapsed !== undefined) throw new Refusal('invalid', standing.lapsed);
    const changes = JSON.stringify(asked.changes);
    if (Buffer.byteLength(changes) > LIMITS.proposalBytes)
      throw new Refusal('invalid', `A proposal can hold ${LIMITS.proposalBytes} bytes of changes. Send it in parts.`);
    const own = { metalakeId, proposerId: user.id, status: OPEN };
    const needed = JSON.stringify(standing.needs.map(({ privilege, on }) => ({ privilege, on })));
    const data = { ...fields, ...own, proposer: user.name, sentAt: new Date(), format: LOG_FORMAT, changes, needed };

    return this.database.use((prisma) =>
      prisma.$transaction(async (tx) => {
        // One at a time for each person, so that sending at once gets round neither check.
        await tx.$executeRaw`SELECT pg_advisory_xact_lock(${metalakeId}::int, ${user.id}::int)`;
        if ((await tx.proposal.count({ where: own })) >= LIMITS.openProposals) {
          const most = `You can have ${LIMITS.openProposals} proposals and requests waiting.`;
          throw new Refusal('invalid', `${most} Withdraw one first.`);
        }
        const same = asked.request ? { objectId: asked.request.objectId, until: { gt: data.sentAt } } : { changes };
        const twin = await tx.proposal.findFirst({ where: { ...own, ...same }, select: { id: true } });
        if (twin) throw new Refusal('invalid', `You have sent this already: it is waiting as proposal ${twin.id}.`);
        return dryRun ? 0 : (await tx.proposal.create({ data, select: { id: true } })).id;
      }),
    );
  }

  /** Whether the administrator could be the one who acts as this user. */
  private async isViaAdministrator(actor: Actor, live: Member): Promise<boolean> {
    if (actor.token && (await this.store.tokens.isFromAdministrator(actor.token.id))) return true;
    return (await this.seenBy(actor, live).reset()).includes(live.user.id);
  }

  private async member(actor: Actor, metalake: string): Promise<Member> {
    const { user, ...live } = await this.store.open(actor, metalake);
    if (!user?.enabled) throw notAMember(metalake);
    return { ...live, user };
  }

  private async stillOpen(actor: Actor, live: Snapshot, id: number): Promise<VisibleProposal> {
    const opened = await this.seenBy(actor, live).one(id);
    if (opened.proposal.outcome) throw alreadyClosed(opened.proposal.outcome);
    return opened;
  }

  private async toDecide(actor: Actor, live: Snapshot, id: number, verb: string): Promise<VisibleProposal> {
    const opened = await this.stillOpen(actor, live, id);
    if (opened.part === 'approver') return opened;
    const why = opened.part === 'proposer' ? 'what you sent yourself' : 'this';
    const barred = opened.standing?.lapsed === undefined ? (opened.standing?.barred ?? []) : [];
    throw new Refusal('forbidden', [`You cannot ${verb} ${why}: that takes someone else.`, ...barred].join(' '));
  }
}
