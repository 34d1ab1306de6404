/**
 * Whose access a caller may read: their own, and anyone's on the objects that they oversee. `rights` are always those
 * in the live state, whatever state is looked at. Nothing here depends on what it hides, not even `partial`.
 */
import {
  type Broken,
  brokenChecks,
  type ResourceClass,
  engineOf,
  type Finding,
  type FindingsDiff,
  findingsDiff,
  headlineOf,
  inScope,
  type UserFilter,
  movesOf,
  narrowPlan,
  newColumnsOf,
  type Plan,
  planBetween,
  type ProblemFocus,
  problems,
  renamesBetween,
  type Review,
  review,
  risksOf,
  type StateAt,
  type Task,
  UserList,
} from '../engine';
import { type Need, Refusal } from '../model/faults';
import { normalize } from '../model/names';
import type { State } from '../model/state';
import { distinct } from '../model/values';
import type { Privilege } from '../model/vocabulary';
import type { Rights } from './authority';
import { demandSentence, nearestIn } from './authority/demand';

/** A privilege on an object, or on the nearest ancestor that exists. No name: on the metalake. */
export const needOn = (state: State, privilege: Need['privilege'], fullName?: string): Need => ({
  privilege,
  on: nearestIn(state, fullName),
});

export const hasOnMetalake = (rights: Rights, privilege: Privilege): boolean =>
  rights.has(needOn(rights.state, privilege));

/** Whether the caller oversees a scope and all below it. No scope means the metalake. */
export function overseesAll(rights: Rights, scope?: string): boolean {
  if (rights.seesEveryone) return true;
  if (!(scope === undefined ? hasOnMetalake(rights, 'MANAGE_GRANTS') : rights.oversees(scope))) return false;
  const { managingDenied } = engineOf(rights.state).root.policyIndex;
  return managingDenied.every((place) => !inScope(scope, place) || rights.oversees(place));
}

/**
 * Whether the caller oversees an object under its name in each of these states and in the live state. Otherwise a
 * preview of a move into their own schema would tell them who reads any table.
 */
export function overseesIn(rights: Rights, ...states: State[]): (fullName: string) => boolean {
  if (rights.seesEveryone) return () => true;
  const last = states.at(-1) ?? rights.state;
  const renames = distinct([rights.state, ...states]).map((state) => renamesBetween(last, state));
  return (fullName) => distinct(renames.map((back) => back.follow(fullName))).every((name) => rights.oversees(name));
}

/** Whether an answer about the whole metalake may lack something. */
export const isPartial = (rights: Rights): boolean => !overseesAll(rights);

/** Whether a name is the caller's, and nobody else's in any of these states: a rename must not borrow an identity. */
export function isSelf({ user }: Rights, name: string, ...states: State[]): boolean {
  if (user?.name !== normalize(name)) return false;
  return states.every(({ users }) => (users.byName.get(user.name) ?? user).id === user.id);
}

/** Whether the caller may see one person's decisions on one object, in these states. */
export const seesDecision = (rights: Rights, asked: { user: string; object: string }, ...states: State[]): boolean =>
  overseesIn(rights, ...states)(asked.object) || isSelf(rights, asked.user, ...states);

/** Cuts a who-can answer, or any users on an object in these states: all if the caller oversees it, else themselves. */
export function visibleUsers(rights: Rights, ...states: State[]): UserFilter {
  const own = rights.user && isSelf(rights, rights.user.name, ...states) ? [rights.user.name] : [];
  const oversees = overseesIn(rights, ...states);
  return (object, users) =>
    oversees(object) ? users : new UserList(users.set && users.set & users.userIndex.setOf(own), users.userIndex);
}

export function* visiblePlan(rights: Rights, before: StateAt, after: StateAt): Task<Plan> {
  const whole = yield* planBetween(before, after);
  return isPartial(rights) ? yield* narrowPlan(whole, visibleUsers(rights, before.state, after.state)) : whole;
}

function* overseen(rights: Rights, state: State, classes: Iterable<ResourceClass>): Generator<ResourceClass> {
  const oversees = overseesIn(rights, state);
  for (const { context, objects } of classes) {
    const kept = objects.filter(({ fullName }) => oversees(fullName));
    if (kept.length > 0) yield { context, objects: kept };
  }
}

/** For a finding about rules and no object, as a dead or redundant one: whether they oversee all that those reach. */
export function overseesRules(rights: Rights, state: State, { policies, grants }: Finding): boolean {
  const scopes = policies.map((name) => {
    const policy = state.policies.byName.get(name);
    return policy?.type === 'custom' ? undefined : policy?.scope;
  });
  const places = grants.map(({ fullName, onMetalake }) => (onMetalake ? undefined : fullName));
  return [...scopes, ...places].every((scope) => overseesAll(rights, scope));
}

/**
 * The problems are found on the overseen objects alone. Filtering the whole list would leave the users that other
 * objects brought in.
 */
export function* visibleProblems(rights: Rights, state: State, at: number, focus: ProblemFocus = {}): Task<Finding[]> {
  if (!isPartial(rights)) return yield* problems(state, at, focus);
  if (!rights.overseesAny) return [];
  const classes = overseen(rights, state, focus.classes ?? engineOf(state).classes());
  const found = yield* problems(state, at, { ...focus, classes });
  return found.filter((finding) => finding.objects.length > 0 || overseesRules(rights, state, finding));
}

export const visibleFindingsDiff = (rights: Rights, before: StateAt, after: StateAt): Task<FindingsDiff> =>
  findingsDiff(before, after, (state, at, focus) => visibleProblems(rights, state, at, focus));

/** Guardrails are for those who oversee something. Others are told only of the tests of their own access. */
export function* visibleBroken(rights: Rights, before: StateAt, after: StateAt): Task<Broken[]> {
  const broken = yield* brokenChecks(before, after, visibleUsers(rights, before.state, after.state));
  return broken.filter(({ kind }) => kind === 'test' || rights.overseesAny);
}

export interface VisibleReview extends Review {
  /** It holds only what the caller may see, and its totals count only that. The headline says so too. */
  readonly partial: boolean;
}

/** `review`, for one caller. */
export function* visibleReview(rights: Rights, before: StateAt, after: StateAt): Task<VisibleReview> {
  if (!isPartial(rights)) return { ...(yield* review(before, after)), partial: false };
  const plan = yield* visiblePlan(rights, before, after);
  const risks = yield* risksOf(before, after, plan);
  const newColumns = yield* newColumnsOf(before, after, visibleUsers(rights, before.state, after.state));
  return {
    plan,
    headline: `${headlineOf(plan, risks, newColumns)}, as far as you may see`,
    risks,
    moves: yield* movesOf(before, after, plan),
    newColumns,
    findings: yield* visibleFindingsDiff(rights, before, after),
    broken: yield* visibleBroken(rights, before, after),
    partial: true,
  };
}

/** A refusal that says that any one of these privileges would be enough. */
export function lacking(toDo: string, need: Need, ...or: Need[]): Refusal {
  const missing = [or.length > 0 ? { ...need, or } : need];
  return new Refusal('forbidden', demandSentence({ ...need, toDo, or }), { missing });
}

export function requireViewAccess(rights: Rights, toDo: string): void {
  if (!rights.seesEveryone) throw lacking(toDo, needOn(rights.state, 'VIEW_ACCESS'));
}

/** Refuses someone who does not oversee this object. With none: who oversees nothing at all. */
export function requireOversight(rights: Rights, object?: string): void {
  if (object === undefined ? rights.overseesAny : rights.oversees(object)) return;
  const { state } = rights;
  throw lacking("see other people's access", needOn(state, 'MANAGE_GRANTS', object), needOn(state, 'VIEW_ACCESS'));
}
