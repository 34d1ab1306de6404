/** Who can take the next step with a proposal. Four eyes takes two people, whatever users one person can act as. */
import { minus, NOBODY, UserList } from '../../engine';
import { LIMITS } from '../../model/limits';
import type { Id, State, User } from '../../model/state';
import { quote } from '../../model/values';
import { ADMINISTRATOR } from '../administrator';
import type { Proposal } from './proposal';

export interface ApprovalStep {
  readonly approvers: UserList;
  /** The first of two approvers, while their approval counts. */
  readonly first?: User;
  /** Approving does not make the write yet: four eyes takes another approver after this one. */
  readonly takesSecond: boolean;
  /** Why people who have the authority cannot approve, in a sentence for each. */
  readonly barred: readonly string[];
}

/** What decides, besides authority, who may approve. */
export interface Participants extends Partial<Pick<Proposal, 'request' | 'firstApprovals' | 'viaAdministrator'>> {
  /** The users whose password or identity the administrator has recently replaced. */
  readonly reset?: readonly Id[];
  /** Each user whom the administrator has not confirmed, with whoever invited them and so may hold their credentials. */
  readonly inviters?: readonly (readonly [user: Id, inviter: Id])[];
}

/** The users who have the authority: `overseers` to approve last, and `authors` to approve first or to grant a request. */
interface Authorities {
  readonly overseers: UserList;
  readonly authors: UserList;
}

export const includes = ({ set, userIndex }: UserList, { name }: User): boolean =>
  (set & userIndex.setOf([name])) !== NOBODY;

const without = ({ set, userIndex }: UserList, users: readonly User[]): UserList =>
  new UserList(minus(set, userIndex.setOf(users.map(({ name }) => name))), userIndex);

function excludedUsers(
  state: State,
  proposer: User,
  { reset = [], inviters = [] }: Participants,
  isSentByAdministrator: boolean,
): Map<User, string> {
  const barred = new Map<User, string>();
  for (const [userId, inviterId] of inviters) {
    const [user, inviter] = [state.users.byId.get(userId), state.users.byId.get(inviterId)];
    if (user) barred.set(user, "until the server's administrator has confirmed their account");
    if (inviter && userId === proposer.id)
      barred.set(inviter, 'what was sent by an unconfirmed account that they invited');
  }
  const since = `for ${LIMITS.resetHours} hours after the administrator replaced their password or identity`;
  for (const user of reset.flatMap((id) => state.users.byId.get(id) ?? [])) barred.set(user, since);
  const administrator = state.users.byName.get(ADMINISTRATOR);
  if (administrator && isSentByAdministrator)
    barred.set(administrator, 'what was sent with a credential that they issued');
  return barred;
}

/** The unconfirmed users whose inviter lacks the authority. */
const beyondInviter = ({ users }: State, { inviters = [] }: Participants, authors: UserList): User[] =>
  inviters.flatMap(([userId, inviterId]) => {
    const inviter = users.byId.get(inviterId);
    return inviter && includes(authors, inviter) ? [] : (users.byId.get(userId) ?? []);
  });

export function stepOf(
  state: State,
  proposer: User,
  participants: Participants,
  { overseers, authors }: Authorities,
): ApprovalStep {
  // A service user has no session to approve with.
  const never = [proposer, ...[...state.users.byId.values()].filter(({ service }) => service)];
  if (!state.fourEyes) {
    const approvers = without(authors, [...never, ...beyondInviter(state, participants, authors)]);
    return { approvers, takesSecond: false, barred: [] };
  }

  // Whoever asks to read does not write the policy, and any owner can act as a service user. Neither is one of the two.
  const takesTwo = participants.request !== undefined || proposer.service === true;
  const reasons = excludedUsers(state, proposer, participants, !takesTwo && participants.viaAdministrator === true);
  const barred = [...reasons]
    .filter(([user]) => user !== proposer && includes(overseers, user))
    .map(([{ name }, why]) => `${quote(name)} cannot approve ${why}.`);
  const out = [...never, ...reasons.keys()];
  const last = without(overseers, out);
  if (!takesTwo) return { approvers: last, takesSecond: false, barred };

  const latest = participants.firstApprovals?.at(-1);
  const first = latest && state.users.byId.get(latest.by.id);
  if (first && includes(authors, first))
    return { first, approvers: without(last, [first]), takesSecond: false, barred };
  return {
    approvers: last.size > 1 ? without(authors, out) : new UserList(NOBODY, last.userIndex),
    takesSecond: true,
    barred,
  };
}
