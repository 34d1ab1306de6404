import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import { isRefusal, type Missing, Refusal } from '../../model/faults';
import type { State, User } from '../../model/state';
import { spokenTime } from '../../model/time';
import { quote } from '../../model/values';
import { apply } from '../apply';
import { assess, requireOwners } from '../authority';
import { changesNothing } from '../edits';
import { type Participants, type ApprovalStep, stepOf } from './approvers';
import type { Proposal } from './proposal';
import { changesGranting, readsUntil } from './request';

/** An open proposal, rebased on a state. */
export interface PendingProposal extends ApprovalStep {
  readonly proposer: User;
  readonly changes: readonly Change[];
  readonly after: State;
  /** The privileges that the proposal's approver must have. */
  readonly needs: readonly Missing[];
  /** The user whose write it is. Absent for a request, which is written as its first approver. */
  readonly writer?: User;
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
    return yield* pendingOf(state, proposal, at);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { lapsed: error.kind === 'stale' ? 'What it edits has been changed since it was sent.' : error.message };
  }
}

function* pendingOf(state: State, proposal: ProposalInput, at: number): Task<PendingProposal> {
  const { request } = proposal;
  const proposer = state.users.byId.get(proposal.proposer.id);
  if (!proposer?.enabled)
    throw lapse(`${quote(proposal.proposer.name)}, who sent it, has been ${proposer ? 'disabled' : 'deleted'}.`);
  if (request && request.until <= at) throw lapse(`The time that was asked for ended at ${spokenTime(request.until)}.`);

  const changes = request ? changesGranting(state, proposer, request, proposal.id) : proposal.changes;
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

  const [lacking] = assessment.missingFor({ userId: proposer.id }).privileges;
  if (lacking)
    throw lapse(
      `${quote(proposer.name)} no longer has ${lacking.privilege} on ${quote(lacking.on.name)}, which it takes.`,
    );
  // Otherwise everyone would pass the second check, and so be shown it.
  if (made.needs.length === 0) throw lapse('It no longer widens access, so it can be made without approval.');
  return { ...made, ...step, writer: proposer };
}
