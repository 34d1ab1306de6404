/** Sending and deciding proposals. Only approving one makes a revision, through the one write path. */
import { z } from 'zod';
import { loadSqlParser } from '../../changes';
import { planToken } from '../../changes/plan-token';
import {
  alreadyClosed,
  type Proposal,
  type VisibleProposal,
  variantFor,
  readRequest,
  evaluateProposal,
} from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { restore } from '../../changes/undo';
import { visibleReview } from '../../changes/visibility';
import { summaryOf } from '../../changes/summary';
import { brokenChecks } from '../../engine';
import type { Change } from '../../model/change';
import { parseOrRefuse } from '../../model/definitions';
import { text } from '../../model/definitions/fields';
import { isRefusal, Refusal, refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { State, User } from '../../model/state';
import { spokenTime } from '../../model/time';
import { type Actor, ADMINISTRATOR_NAME, type Rehearsal, type Snapshot } from '../../store';
import { checkLabels } from '../../store/commit';
import type { ProposalOrigin, ProposalRecord } from '../../store/proposals';
import type { Requester } from '../requester';
import { ProposalReader } from './reader';

/**
 * `message` says what a proposal does, for the history. Without one, the difference that it would make is put in words.
 * `reason` says why, for the approver. `breakReason` says why it may break tests or guardrails, for both.
 */
type Words = ProposalOrigin &
  Pick<ProposalRecord, 'reason'> & { readonly message?: string; readonly breakReason?: string };

const SAY_WHY = 'Say why, for whoever approves it.';

/** Text from a form's field, trimmed. `ifEmpty` makes it required. */
function field(name: string, value: string, ifEmpty?: string): string {
  const schema = text.trim();
  const shape = z.object({ [name]: ifEmpty === undefined ? schema : schema.min(1, ifEmpty) });
  return parseOrRefuse(shape, { [name]: value })[name] ?? '';
}

/** Answers with the proposal's id. A dry run makes every check, stores nothing and answers with 0. */
async function create(
  requester: Requester,
  { changes, ...fields }: Omit<ProposalRecord, 'proposer' | 'needed' | 'changes'> & { changes: readonly Change[] },
  dryRun = false,
): Promise<number> {
  const [{ store, live }, proposer] = [requester, requester.requireUser()];
  await loadSqlParser();
  const asked = { id: 0, proposer, changes, request: fields.request };
  const evaluation = await runInSlices(evaluateProposal(live.state, asked, Date.now()));
  if (evaluation.lapsed !== undefined) throw new Refusal('invalid', evaluation.lapsed);
  const json = JSON.stringify(changes);
  if (Buffer.byteLength(json) > LIMITS.proposalBytes)
    throw new Refusal('invalid', `A proposal can hold ${LIMITS.proposalBytes} bytes of changes. Send it in parts.`);
  const needed = evaluation.needs.map(({ privilege, on }) => ({ privilege, on }));
  return store.proposals.add(live.metalakeId, { ...fields, proposer, needed, changes: json }, (open, duplicate) => {
    const most = `You can have ${LIMITS.openProposals} proposals and requests waiting. Withdraw one first.`;
    if (open >= LIMITS.openProposals) throw new Refusal('invalid', most);
    if (duplicate) throw new Refusal('invalid', `You have sent this already: it is waiting as proposal ${duplicate}.`);
    return !dryRun;
  });
}

async function checksBroken(before: State, after: State): Promise<string[]> {
  const at = Date.now();
  return checkLabels(await runInSlices(brokenChecks({ state: before, at }, { state: after, at })));
}

/** Sends a write that lacks nothing but approval. Answers with the proposal's id. */
export async function sendProposal(
  requester: Requester,
  { changes, atRevision, ...words }: Words & { changes: readonly Change[]; atRevision?: number },
): Promise<number> {
  const { store, actor, metalake } = requester;
  return sendRehearsed(requester, await store.preview(actor, metalake, changes, atRevision), words);
}

/** As `sendProposal`, for a caller who has the store's preview of the write already. */
export async function sendRehearsed(
  sender: Requester,
  preview: Rehearsal,
  { breakReason = '', ...words }: Words,
): Promise<number> {
  const requester = await sender.reopen();
  const [{ store, actor }, user] = [requester, requester.requireUser()];
  const { before, after, changes, refusal } = preview;
  if (!refusal) throw new Refusal('invalid', 'This needs no approval. Make the write yourself.');
  const excuse = field('breakReason', breakReason);
  const checks = excuse ? await checksBroken(before, after) : [];
  return create(requester, {
    ...words,
    breaks: checks.length > 0 ? { checks, reason: excuse } : undefined,
    message: field('message', words.message ?? summaryOf(before, after, changes), 'Say what this does.'),
    reason: field('reason', words.reason, SAY_WHY),
    // A bundle is stored as its differences, so that approving it undoes nothing that is done meanwhile.
    changes: changes.some(({ op }) => op === 'bundle.load') ? restore(before, after) : changes,
    // The administrator could be the one who acts as this user.
    viaAdministrator:
      (actor.token !== undefined && (await store.tokens.isFromAdministrator(actor.token.id))) ||
      (await new ProposalReader(requester).reset()).includes(user.id),
  });
}

export const NewRequest = z.strictObject({ object: z.string(), until: z.string(), reason: z.string() });
export type NewRequest = z.output<typeof NewRequest>;

/** Asks to read a leaf until a time. Answers with the request's id. */
export async function requestAccess(requester: Requester, asked: NewRequest, dryRun?: boolean): Promise<number> {
  const user = requester.requireUser();
  const request = readRequest(requester.state, user, asked, Date.now());
  const message = `Let ${user.name} read ${request.object} until ${spokenTime(request.until)}`;
  return create(requester, { changes: [], request, message, reason: field('reason', asked.reason, SAY_WHY) }, dryRun);
}

async function stillOpen(requester: Requester, id: number): Promise<VisibleProposal> {
  const opened = await new ProposalReader(requester).one(id);
  if (opened.proposal.outcome) throw alreadyClosed(opened.proposal.outcome);
  return opened;
}

async function openToDecide(requester: Requester, id: number, verb: string): Promise<VisibleProposal> {
  const opened = await stillOpen(requester, id);
  if (opened.part === 'approver') return opened;
  const what = opened.part === 'proposer' ? 'what you sent yourself' : 'this';
  const barred = opened.evaluation?.lapsed === undefined ? (opened.evaluation?.barred ?? []) : [];
  throw new Refusal('forbidden', [`You cannot ${verb} ${what}: that takes someone else.`, ...barred].join(' '));
}

/** A user who is not calling, as the actor of the write that they asked for. */
const actorFor = ({ metalakeId }: Snapshot, { id, name }: User): Actor => ({
  name,
  isAdministrator: false,
  accounts: [{ metalakeId, userId: id, asAdministrator: name === ADMINISTRATOR_NAME }],
  viaToken: false,
});

/** `token` is that of the plan on screen. `entry`: also let a request's sender enter the catalog and the schema. */
export const Approval = z.object({
  id: z.int32(),
  token: z.string(),
  comment: z.string(),
  entry: z.boolean().optional(),
});
export type Approval = z.output<typeof Approval>;

const BREAKS = 'This breaks a test or a guardrail. To approve it all the same, say why in the comment.';

/** The history's reason for what a write breaks. The proposer's is enough only for the checks that it was given for. */
async function reasonForBreaking(
  { breaks }: Proposal,
  before: State,
  after: State,
  by: User,
  comment: string,
): Promise<string> {
  if (!breaks) return comment;
  if (comment) return field('comment', `${breaks.reason}\n${by.name}, who approved it: ${comment}`);
  const excused = new Set(breaks.checks);
  return (await checksBroken(before, after)).every((check) => excused.has(check)) ? breaks.reason : '';
}

/**
 * Makes the write, and closes the proposal in the same transaction. Where four eyes takes two approvals, the first is
 * only noted, and the answer is nothing.
 */
export async function approve(requester: Requester, asked: Approval): Promise<Snapshot | undefined> {
  const { store, actor, metalake, live, rights } = requester;
  if (actor.viaToken) throw new Refusal('forbidden', "Approving takes a person's session, not a token.");
  const [comment, by, at] = [field('comment', asked.comment), requester.requireUser(), Date.now()];
  const opened = await openToDecide(requester, asked.id, 'approve');
  const [{ proposal }, { after, needs, takesSecond, writer, first, changes, entryRole }] = [
    opened,
    variantFor(rights, opened, asked.entry),
  ];
  const reviewed = await runInSlices(visibleReview(rights, { state: live.state, at }, { state: after, at }));
  if ((await planToken(reviewed, needs)) !== asked.token)
    throw new Refusal('stale', 'The plan is no longer the one that you saw. Read the new one first.');
  if (takesSecond)
    return void (await store.proposals.noteFirstApproval(proposal, by, comment, entryRole !== undefined));

  const { id, message, request } = proposal;
  const { basis, draft } = await store.proposals.origin(id);
  const provenance = {
    route: request ? 'access request' : 'proposal',
    // The history has a place for one approver. A request's first approver is its author there.
    message:
      message + (first && !request ? ` (first approved by ${first.name})` : entryRole ? ', and enter its schema' : ''),
    reason: await reasonForBreaking(proposal, live.state, after, by, comment),
    basis,
    atRevision: live.revision,
    approver: writer && actor,
  };
  try {
    return await store.write(writer ? actorFor(live, writer) : actor, metalake, changes, provenance, (tx, appliedAs) =>
      store.proposals.closeApproved(tx, proposal, { by, comment, draft, appliedAs }),
    );
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // Of two people who approve at once, the later is told who was first, not only that the revision has moved.
    if (error.kind === 'stale') await stillOpen(requester, id);
    // The write's own refusal names what it breaks for its author, who may see other things than the approver.
    const breaks = error.faults.some(({ path }) => path[0] === 'reason');
    throw breaks ? refusalAt('comment', BREAKS) : error;
  }
}

export async function reject(requester: Requester, id: number, comment: string): Promise<void> {
  const by = requester.requireUser();
  const { proposal } = await openToDecide(requester, id, 'reject');
  const why = field('comment', comment, 'Say why, for whoever sent it.');
  await requester.store.proposals.close(proposal, 'rejected', by, why);
}

export async function withdraw(requester: Requester, id: number, dryRun?: boolean): Promise<void> {
  const by = requester.requireUser();
  const { proposal, part } = await stillOpen(requester, id);
  if (part !== 'proposer') throw new Refusal('forbidden', 'Only whoever sent this can withdraw it.');
  if (!dryRun) await requester.store.proposals.close(proposal, 'withdrawn', by);
}
