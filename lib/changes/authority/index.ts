/** Who may make a write. Every check uses the rights that people had before the write. */
import type { Task, UserList } from '../../engine';
import type { Change } from '../../model/change';
import { isEnabledAt } from '../../model/enabled';
import { type Missing, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import { counted, quote } from '../../model/values';
import { minimumFor, toCompare } from './minimum';
import { type Demand, demandSentence, outermost } from './demand';
import { isMetalakeOwner, lastingOwners, requireOwners } from './owners';
import { privilegesFor } from './privileges';
import { type Caller, holdersOf, type Rights, rightsOf } from './rights';
import { wideningOf } from './widening';

export { isMetalakeOwner, requireOwners } from './owners';
export { holdersOf, rightsOf, type Caller, type Rights } from './rights';

export interface Write {
  readonly before: State;
  readonly after: State;
  /** The server's clock. */
  readonly at: number;
  /** What was asked for, if it is known: a step that changes nothing takes its privilege all the same. */
  readonly changes?: readonly Change[];
}

const unmet = (rights: Rights, demands: readonly Demand[]): Demand[] =>
  outermost(demands.filter((demand) => !rights.meets(demand)));

function unprivileged(rights: Rights, privileges: readonly Demand[], { before, changes = [] }: Write): Demand[] {
  const missing = unmet(rights, privileges);
  return missing.length > 0 ? missing : unmet(rights, minimumFor(before, changes, privileges.length === 0));
}

/** The privileges that the author of a write must have. */
export class Assessment {
  constructor(
    private readonly write: Write,
    /** The first check: the privilege for each part. */
    readonly privileges: readonly Demand[],
    /** The second check: authority over all that it widens. A demand with an `or` only passes on that `EDIT_*` action. */
    readonly widening: readonly Demand[],
  ) {}

  missingFor(caller: Caller): { privileges: Missing[]; widening: Missing[] } {
    const rights = rightsOf(this.write.before, caller, this.write.at);
    return { privileges: unprivileged(rights, this.privileges, this.write), widening: unmet(rights, this.widening) };
  }

  /** Having an `EDIT_*` action lets someone pass it on, but not read the plan of that, so it makes no approver. */
  approvers(): UserList {
    const needs = this.widening.map(({ privilege, on }) => ({ privilege, on }));
    return holdersOf(this.write.before, this.write.at, needs);
  }

  /** The users who pass both checks. */
  authors(): UserList {
    return holdersOf(this.write.before, this.write.at, [...this.privileges, ...this.widening]);
  }
}

/** The demands that `authorize` had worked out when it stopped, from which `assess` can go on. */
export type KnownDemands = Partial<Record<'privileges' | 'widening', readonly Demand[]>>;

export function* assess(write: Write, known: KnownDemands = {}): Task<Assessment> {
  const { before, after, at } = write;
  const privileges = known.privileges ?? (yield* privilegesFor(before, after));
  return new Assessment(write, privileges, known.widening ?? (yield* wideningOf(before, after, at)));
}

function refusal(lead: string, missing: readonly Demand[], proposable: boolean): Refusal {
  const more = missing.length - LIMITS.missingSentences;
  const messages = [
    lead,
    ...missing.slice(0, LIMITS.missingSentences).map(demandSentence),
    ...(more > 0 ? [`The same goes for ${counted(more, 'more place')}.`] : []),
  ];
  return new Refusal(
    'forbidden',
    messages.map((message) => ({ message, path: [] })),
    { missing: missing.map(({ privilege, on }) => ({ privilege, on })), proposable },
  );
}

export interface Attempt extends Write {
  readonly actor: Caller;
  /** The second check uses the approver's rights in place of the actor's. */
  readonly approver?: Caller;
}

const actsAsOwner = (state: State, { userId, inviterId }: Caller, at: number): boolean =>
  isMetalakeOwner(state, userId, at) && (inviterId === undefined || isMetalakeOwner(state, inviterId, at));

const UNCONFIRMED =
  " Until the server's administrator confirms your account, you have only the privileges that whoever invited you has too.";

/** The first check alone: what a draft's step and a proposal must pass. */
export function* requirePrivileges(attempt: Attempt, known: KnownDemands = {}): Task<void> {
  const { before, after, at, actor } = attempt;
  if (!actsAsOwner(before, actor, at)) {
    const rights = rightsOf(before, actor, at);
    const user = actor.userId === undefined ? undefined : before.users.byId.get(actor.userId);
    if (!user || !isEnabledAt(user, at)) {
      throw new Refusal('forbidden', `Only an enabled user of the metalake ${quote(before.name)} can change it.`);
    }
    known.privileges = yield* privilegesFor(before, after);
    const missing = unprivileged(rights, known.privileges, attempt);
    if (missing.length > 0) {
      const unseen = unmet(rights, toCompare(before, attempt.changes ?? []));
      const lead = `${quote(user.name)} lacks a privilege for this.${rights.inviter ? UNCONFIRMED : ''}`;
      throw refusal(lead, unseen.length > 0 ? unseen : missing, false);
    }
  }
  // A bundle on file may name no owner at all. A server's metalake always has one.
  if (lastingOwners(before).length > 0) requireOwners(after);
}

/** Throws unless the write may be made. The Refusal is `proposable` if an approver could let it through. */
export function* authorize(attempt: Attempt, known: KnownDemands = {}): Task<void> {
  const { before, after, at, actor, approver } = attempt;
  yield* requirePrivileges(attempt, known);
  if (approver) {
    if (approver.userId === actor.userId) throw new Refusal('forbidden', 'Nobody can approve their own proposal.');
    if (approver.userId === undefined || !isEnabledAt(before.users.byId.get(approver.userId), at))
      throw new Refusal('forbidden', `Only an enabled user of the metalake ${quote(before.name)} can approve.`);
  }
  if (actsAsOwner(before, approver ?? actor, at) && (approver || !before.fourEyes)) return;

  const widening = (known.widening = yield* wideningOf(before, after, at));
  const rights = rightsOf(before, approver ?? actor, at);
  const missing = unmet(rights, widening);
  if (missing.length > 0) {
    throw approver
      ? refusal("This widens access beyond the approver's authority.", missing, false)
      : refusal('This widens access beyond your own authority, so someone who has it must approve.', missing, true);
  }
  // Passing on what the actor has takes no second person.
  if (!approver && before.fourEyes && widening.some(({ or }) => !or?.some((need) => rights.has(need)))) {
    const why = widening.find(({ or }) => !or)?.toDo ?? 'widen access';
    throw refusal(`The metalake is set to four eyes: to ${why}, a second person must approve.`, [], true);
  }
}
