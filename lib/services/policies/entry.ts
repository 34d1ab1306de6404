/** The permission to enter that a write's allows would lack, offered for the same write. */
import { z } from 'zod';
import { apply } from '../../changes';
import { type Entrants, entrantsOf, givesDataOn, type Leaf, traversalGrants } from '../../changes/traversal';
import { overseesAll, overseesIn, visiblePlan } from '../../changes/visibility';
import {
  bySubjects,
  either,
  engineOf,
  impliedBy,
  lists,
  minus,
  NOBODY,
  type PlanEntry,
  type ResourceContext,
  type Task,
  type UserSet,
  sidesEverywhere,
  varyByObject,
} from '../../engine';
import type { Change } from '../../model/change';
import { isRefusal, type Need } from '../../model/faults';
import { append, remember } from '../../model/maps';
import { normalize } from '../../model/names';
import type { AccessPolicy, Id, Policy, State } from '../../model/state';
import { distinct } from '../../model/values';
import { type Action, isDataAction, isOneOf, type NodeType, TRAVERSAL_PRIVILEGES } from '../../model/vocabulary';
import { changes as changeList, sidesOf } from '../plans/preview';
import { type Context, view } from '../view';
import { coveredIn } from './reach';

/** Why an offer is not taken unless its user says so. */
export type Caution =
  /** Entering also wakes other rules, which open this many objects. */
  | { readonly kind: 'opensMore'; readonly objects: number }
  /** The policy lacked it before this write, which may be on purpose. */
  | { readonly kind: 'lackedBefore' }
  /** It is for the whole metalake, where people are otherwise let in place by place. */
  | { readonly kind: 'everywhere' }
  /** In one of the schemas nobody would gain anything now, as when a deny refuses them anyway. */
  | { readonly kind: 'noGain'; readonly place: string }
  | { readonly kind: 'needsApproval' }
  /** The write only brings objects under an allow, so its writer has not said that these people should get in. */
  | { readonly kind: 'notWritten' };

export interface EntryOffer {
  /** Empty if only a denying grant is in the way. */
  readonly changes: Change[];
  /** The schemas or catalogs that they open, or a phrase for all of them. */
  readonly places: string[];
  /** How many people they let in. */
  readonly people: number;
  /** How many people a denying grant keeps out all the same. */
  readonly denied: number;
  /** The policy matches nothing yet, so the offer is for wherever it could. */
  readonly isAhead: boolean;
  /** More people can come under the policy without an edit of it. */
  readonly isOpenEnded: boolean;
  /** The policy ends, and the permission to enter does not. */
  readonly outlasts: boolean;
  readonly caution?: Caution;
  /** What the writer lacks to make the changes. With any, they cannot be part of the write. */
  readonly lacks: readonly Need[];
}

const NAMED_NEEDS = 3;

const givesData = (policy: Policy | undefined, now: number): policy is AccessPolicy =>
  policy?.type === 'system_access_control' &&
  policy.enabled &&
  policy.effect === 'ALLOW' &&
  now < (policy.validUntil ?? Infinity) &&
  policy.actions.some(isDataAction);

function policyNamedBy(change: Change): string[] {
  if (change.op === 'policy.create') return [change.value.name];
  return change.op === 'policy.update' ? [change.value.name ?? change.name] : [];
}

function objectNamedBy(change: Change): string[] {
  if (change.op === 'tag.assign' || change.op === 'tag.unassign') return [change.object];
  if (change.op === 'object.create') return [change.value.fullName];
  return change.op === 'object.update' ? [change.name] : [];
}

type Matched = Map<AccessPolicy, Leaf[]>;

/** The allows that start to match leaves at or below these objects. */
function* newlyMatched(before: State, after: State, objects: readonly string[], now: number): Task<Matched> {
  const [old, engine] = [engineOf(before), engineOf(after)];
  const matched: Matched = new Map();
  const earlier = new Map<ResourceContext, Set<Id>>();
  const idsOn = (context: ResourceContext): Set<Id> =>
    remember(earlier, context, () => new Set(context.matches.access.map(({ policy }) => policy.id)));
  for (const top of distinct(objects).flatMap((name) => engine.locate(name) ?? [])) {
    for (const resourceClass of top.column ? [] : engine.classes(top)) {
      const allows = resourceClass.context.matches.access.filter(({ policy }) => givesData(policy, now));
      for (const object of allows.length > 0 ? resourceClass.objects : []) {
        const was = old.locate(object.fullName)?.context;
        const leaf = { object, parent: engine.locate(object.fullName)?.path.at(-2) };
        for (const { policy } of allows)
          if (givesDataOn(policy, object) && !(was && idsOn(was).has(policy.id))) append(matched, policy, leaf);
      }
      yield;
    }
  }
  return matched;
}

const leavesOf = async (state: State, policy: AccessPolicy): Promise<Leaf[]> =>
  (await coveredIn(state, policy)).filter(({ object }) => givesDataOn(policy, object));

/** Who should get in where, as far as the caller oversees it. A policy that matches nothing yet stands for its scope. */
function* entrantsFor({ rights }: Context, state: State, matched: Matched): Task<Entrants[]> {
  const oversees = overseesIn(rights, state);
  const entrants: Entrants[][] = [];
  for (const [policy, leaves] of matched) {
    const { scope, name } = policy;
    const overseen = leaves.filter(({ object }) => oversees(object.fullName));
    if (leaves.length > 0) entrants.push(yield* entrantsOf(state, policy, overseen));
    else if (policy.bindings.length > 0 && !varyByObject(policy.except) && overseesAll(rights, scope))
      entrants.push([{ ...sidesEverywhere(policy), places: [scope], purpose: name }]);
  }
  return entrants.flat();
}

/** The objects on which a plan gives someone an action that none of the matched allows gives them there. */
function* openedBeyond(state: State, matched: Matched, plan: readonly PlanEntry[]): Task<number> {
  const { people } = engineOf(state);
  const meantOn = new Map<string, { policy: AccessPolicy; type: NodeType; users: UserSet }[]>();
  for (const [policy, leaves] of matched) {
    for (const [{ subjects, except }, theirs] of yield* bySubjects(state, policy, leaves)) {
      const users = minus(people.members(subjects), people.members(except));
      for (const { object } of theirs) append(meantOn, object.fullName, { policy, type: object.type, users });
    }
  }
  const gives = (policy: AccessPolicy, type: NodeType, action: Action): boolean =>
    lists(policy, action) || lists(policy, impliedBy(type, action) ?? action);
  const opened = new Set<string>();
  for (const { action, users, objects } of plan.filter(({ kind }) => kind === 'GAINED')) {
    for (const name of objects) {
      const meant = (meantOn.get(name) ?? []).filter(({ policy, type }) => gives(policy, type, action));
      if (minus(users.set, meant.map(({ users }) => users).reduce(either, NOBODY))) opened.add(name);
    }
    yield;
  }
  return opened.size;
}

/** The first of the places in which a plan opens none of the matched leaves. */
function withoutGain(
  matched: Matched,
  places: readonly (string | undefined)[],
  plan: readonly PlanEntry[],
): string | undefined {
  const gained = new Set(plan.flatMap(({ kind, objects }) => (kind === 'GAINED' ? objects : [])));
  const leaves = [...matched.values()].flat().filter(({ object }) => gained.has(object.fullName));
  const schemas = new Set(leaves.map(({ parent }) => parent?.fullName));
  return places.find((place) => !schemas.has(place));
}

async function lackedBefore(context: Context, before: State, policies: readonly AccessPolicy[]): Promise<boolean> {
  const matched: Matched = new Map();
  for (const { id } of policies) {
    const old = before.policies.byId.get(id);
    if (givesData(old, context.now)) matched.set(old, await leavesOf(before, old));
  }
  const entrants = await context.run(entrantsFor(context, before, matched));
  return (await context.run(traversalGrants(before, entrants, context.now))).changes.length > 0;
}

const entersByPlace = ({ roles }: State): boolean =>
  [...roles.byId.values()].some(({ grants }) =>
    grants.some(({ on, allow }) => on.type !== 'METALAKE' && allow.some((each) => isOneOf(TRAVERSAL_PRIVILEGES, each))),
  );

/** Whether the write with the grants would need approval, or else the privileges without which it is refused. */
async function authorityFor(context: Context, changes: Change[]): Promise<{ needsApproval: boolean; lacks: Need[] }> {
  try {
    return { needsApproval: (await context.preview(changes)).refusal !== undefined, lacks: [] };
  } catch (error) {
    if (!isRefusal(error) || !error.missing?.length) throw error;
    return { needsApproval: false, lacks: error.missing.slice(0, NAMED_NEEDS) };
  }
}

/** For the policies that a write names, and for the allows that start to match what it tags. Null if nothing lacks. */
export const entryOffer = view(
  'members',
  z.object({ changes: changeList }),
  async (context, asked): Promise<EntryOffer | null> => {
    const { now, rights } = context;
    const sides = await sidesOf(context, asked.changes);
    const [before, after] = [sides.before.state, sides.after.state];
    const written = asked.changes
      .flatMap(policyNamedBy)
      .map((name) => after.policies.byName.get(normalize(name)))
      .filter((policy) => givesData(policy, now));
    const matched = await context.run(newlyMatched(before, after, asked.changes.flatMap(objectNamedBy), now));
    for (const policy of written) matched.set(policy, await leavesOf(after, policy));
    const entrants = await context.run(entrantsFor(context, after, matched));
    const { changes, places, admitted, denied } = await context.run(traversalGrants(after, entrants, context.now));
    if (changes.length + denied.size === 0) return null;

    const offer = {
      changes,
      places: places.map((place) => place ?? 'all catalogs and schemas'),
      people: admitted.size,
      denied: denied.size,
      isAhead: [...matched.values()].every(({ length }) => length === 0),
      isOpenEnded: [...matched.keys()].some(
        ({ subjects: { everyone, roles, groups, owners, matching = [] } }) =>
          everyone || [roles, groups, owners, matching].some(({ length }) => length > 0),
      ),
      outlasts: [...matched.keys()].every(({ validUntil }) => validUntil !== undefined),
    };
    if (changes.length === 0) return { ...offer, lacks: [] };
    const { needsApproval, lacks } = await authorityFor(context, [...asked.changes, ...changes]);
    if (lacks.length > 0) return { ...offer, lacks };

    const cautionOf = async (): Promise<Caution | undefined> => {
      if (await lackedBefore(context, before, written)) return { kind: 'lackedBefore' };
      if (places.includes(undefined) && entersByPlace(before)) return { kind: 'everywhere' };
      // The plan costs the most, so it comes after the other reasons.
      const plan = await context.run(visiblePlan(rights, sides.after, { state: apply(after, changes), at: now }));
      const objects = await context.run(openedBeyond(after, matched, plan.changes));
      if (objects > 0) return { kind: 'opensMore', objects };
      const place = offer.isAhead || admitted.size === 0 ? undefined : withoutGain(matched, places, plan.changes);
      if (place !== undefined) return { kind: 'noGain', place };
      if (needsApproval && !sides.needsApproval) return { kind: 'needsApproval' };
      return [...matched.keys()].every((policy) => written.includes(policy)) ? undefined : { kind: 'notWritten' };
    };
    return { ...offer, lacks, caution: await cautionOf() };
  },
);
