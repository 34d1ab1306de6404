import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import { disabledFrom, isEnabledAt } from '../../model/enabled';
import { isRefusal, type Missing, Refusal } from '../../model/faults';
import { privilegeLabel } from '../../model/labels';
import type { State, User } from '../../model/state';
import { spokenTime } from '../../model/time';
import { quote } from '../../model/values';
import { apply } from '../apply';
import { assess, requireOwners } from '../authority';
import { changesNothing } from '../edits';
import { type Participants, type ApprovalStep, stepOf } from './approvers';
import type { Proposal } from './proposal';
import { changesGranting, entryFor, readsUntil } from './request';

/** An open proposal, rebased on a state. */
export interface PendingProposal extends ApprovalStep {
  readonly proposer: User;
  readonly changes: readonly Change[];
  readonly after: State;
  /** The privileges that the proposal's approver must have. */
  readonly needs: readonly Missing[];
  /** The user whose write it is. Absent for a request, which is written as its first approver. */
  readonly writer?: User;
  /** For a request whose changes also let its sender enter the catalog and the schema: the role that gives that. */
  readonly entryRole?: string;
  /** The same request with those grants, while its sender lacks them and no approver has decided on them. */
  readonly withEntry?: PendingProposal;
  readonly lapsed?: undefined;
}

/** `lapsed` says why it no longer applies. */
export type ProposalEvaluation = PendingProposal | { readonly lapsed: string };

/** A request has no changes of its own: its policy is made anew each time. */
export type ProposalInput = Pick<Proposal, 'id' | 'proposer'> & Participants & { readonly changes: readonly Change[] };

const lapse = (why: string): Refusal => new Refusal('invalid', why);

/** The status of a proposal on this state, by the rights that people have in it. Needs `loadSqlParser()`. */
export function* evaluateProposal(state: State, proposal: ProposalInput, at: number): Task<ProposalEvaluation> {
  try {
    return yield* withVariant(state, proposal, at);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { lapsed: error.kind === 'stale' ? 'What it edits has been changed since it was sent.' : error.message };
  }
}

/** A first approver's choice holds for as long as their approval counts, so that the second approves the same write. */
function* withVariant(state: State, proposal: ProposalInput, at: number): Task<PendingProposal> {
  const { request, firstApprovals } = proposal;
  const plain = yield* pendingOf(state, proposal, at);
  const choseEntry = firstApprovals?.at(-1)?.grantsEntry === true;
  if (!request || (plain.first && !choseEntry)) return plain;
  const entry = yield* entryFor(state, plain.proposer, request.object);
  if (entry.changes.length === 0) return plain;

  const withEntry = { ...(yield* pendingOf(state, proposal, at, entry.changes)), entryRole: entry.entryRoles[0]?.name };
  if (withEntry.first) return withEntry;
  const undecided = plain.first ? yield* pendingOf(state, { ...proposal, firstApprovals: [] }, at) : plain;
  return { ...undecided, withEntry };
}

function* pendingOf(
  state: State,
  proposal: ProposalInput,
  at: number,
  more: readonly Change[] = [],
): Task<PendingProposal> {
  const { request } = proposal;
  const proposer = state.users.byId.get(proposal.proposer.id);
  if (!proposer?.enabled)
    throw lapse(`${quote(proposal.proposer.name)}, who sent it, has been ${proposer ? 'disabled' : 'deleted'}.`);
  if (!isEnabledAt(proposer, at))
    throw lapse(`The access of ${quote(proposer.name)}, who sent it, ended on ${spokenTime(disabledFrom(proposer))}.`);
  if (request && request.until <= at) throw lapse(`The time that was asked for ended at ${spokenTime(request.until)}.`);

  const changes = request ? [...changesGranting(state, proposer, request, proposal.id), ...more] : proposal.changes;
  if (request && readsUntil(state, proposer, request, at))
    throw lapse(`${quote(proposer.name)} can read it already, until then.`);
  const after = apply(state, changes);
  if (changesNothing(state, after)) throw lapse('It changes nothing any more: things are already as it proposes.');
  requireOwners(after);
  const assessment = yield* assess({ before: state, after, changes, at });
  const made = { proposer, changes, after, needs: assessment.missingFor({ userId: undefined }).widening };
  const overseers = assessment.approvers();
  const step = stepOf(state, proposer, proposal, { overseers, authors: request ? assessment.authors() : overseers });
  if (request) return { ...made, ...step, writer: step.first };

  const [, inviterId] = proposal.inviters?.find(([userId]) => userId === proposer.id) ?? [];
  const [lacking] = assessment.missingFor({ userId: proposer.id, inviterId }).privileges;
  if (lacking)
    throw lapse(
      `${quote(proposer.name)} no longer has permission to ${privilegeLabel(lacking.privilege)} (${lacking.privilege}) on ${quote(lacking.on.name)}, which it takes.`,
    );
  // Otherwise everyone would pass the second check, and so be shown it.
  if (made.needs.length === 0) throw lapse('It no longer widens access, so it can be made without approval.');
  return { ...made, ...step, writer: proposer };
}
