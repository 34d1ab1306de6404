/** How far policies reach: what they match and whom they apply to there, whatever their dates and the other rules. */
import { append, NONE, remember } from '../model/maps';
import type { Id, State, Subjects, SystemPolicy } from '../model/state';
import { comparedTags } from '../model/subjects';
import { hasColumns, type ObjectType } from '../model/vocabulary';
import { bearsOnColumn, type Covered } from './coverage';
import { engineOf } from './engine';
import { type Match, type Matches, NO_MATCHES, partsOf } from './match';
import { variesByObject } from './policy-index';
import { bearsOn, readingOf } from './policy-types';
import type { ResourceContext } from './resource-context';
import { type ResolvedSides, sidesEverywhere, subjectsEverywhere, varyByObject } from './subjects';
import type { Task } from './task';
import { both, either, minus, NOBODY, type UserSet } from './user-set';

export interface Reach {
  /** A leaf that lists no columns counts here, where an untagged column would match. */
  objects: number;
  /** The columns that match where their leaf does not. */
  columns: number;
  /** The enabled users that it names, and the owners that it takes in on anything that it matches. */
  users: UserSet;
}

/** The users that a policy names, as far as that does not depend on the object. */
function namedBy(state: State, policy: SystemPolicy, at: number): UserSet {
  const { people } = engineOf(state);
  if (varyByObject(policy.except)) return NOBODY;
  const { subjects, except } = sidesEverywhere(policy);
  return both(people.enabledAt(at), minus(people.members(subjects), people.members(except)));
}

/** A policy's distinct matches on an object or its covered columns, whose own tags a `matching` entry can compare. */
function matchesOn(
  state: State,
  policy: SystemPolicy,
  { object, columns = NONE }: Pick<Covered, 'object' | 'columns'>,
): Map<Match, ResourceContext> {
  const own = engineOf(state).locate(object.fullName)?.context;
  if (!own) return new Map();
  const readsColumns = columns.length > 0 && comparedTags(policy).length > 0;
  const contexts = readsColumns ? columns.map(({ tags }) => (tags.length > 0 ? own.column(tags) : own)) : [own];
  return new Map(contexts.map((context) => [context.resolve(policy), context]));
}

/**
 * What a policy covers, grouped by whom it names there. Only a policy that `variesByObject` has several groups.
 * A leaf is in the group of each of its covered columns.
 */
export function* bySubjects<T extends Pick<Covered, 'object' | 'columns'>>(
  state: State,
  policy: SystemPolicy,
  covered: readonly T[],
): Task<Map<ResolvedSides, T[]>> {
  if (!variesByObject(policy)) return new Map([[sidesEverywhere(policy), [...covered]]]);
  const groups = new Map<Match, T[]>();
  for (const each of covered) {
    for (const match of matchesOn(state, policy, each).keys()) append(groups, match, each);
    yield;
  }
  return groups;
}

export function countsOf(covered: readonly Covered[]): Omit<Reach, 'users'> {
  const counts = { objects: 0, columns: 0 };
  for (const { columns } of covered) {
    if (columns?.length) counts.columns += columns.length;
    else counts.objects++;
  }
  return counts;
}

/** The reach of one policy, enabled or not, given what it covers. */
export function* reachOver(state: State, policy: SystemPolicy, covered: readonly Covered[], at: number): Task<Reach> {
  const { people } = engineOf(state);
  let users = namedBy(state, policy, at);
  for (const { subjects, except } of (yield* bySubjects(state, policy, covered)).keys())
    users = either(users, minus(people.members(subjects), people.members(except)));
  return { ...countsOf(covered), users: both(users, people.enabledAt(at)) };
}

/** The users whom some of a policy's subjects take in. Where that varies by object, the excepted there are left out. */
export function* reachOfPart(
  state: State,
  policy: SystemPolicy,
  part: Subjects,
  covered: readonly Covered[],
): Task<UserSet> {
  const { people } = engineOf(state);
  if (!varyByObject(part)) return people.members(subjectsEverywhere(part));
  const seen = new Set<Match>();
  let users = NOBODY;
  for (const each of covered) {
    for (const [match, context] of matchesOn(state, policy, each)) {
      if (seen.has(match)) continue;
      seen.add(match);
      const taken = people.members(context.resolveSubjects(part, readingOf(policy), 'subjects'));
      users = either(users, minus(taken, people.members(match.except)));
    }
    yield;
  }
  return users;
}

type Tally = Map<Matches, { objects: number; columns: number }>;

/** The reach of every enabled policy, from one walk of the tree. Objects are counted by their lists of matches first. */
export function* reaches(state: State, at: number): Task<Map<Id, Reach>> {
  const engine = engineOf(state);
  const { people } = engine;
  const totals = new Map<Match, { objects: number; columns: number }>();
  const add = (match: Match, objects: number, columns: number): void => {
    const total = remember(totals, match, () => ({ objects: 0, columns: 0 }));
    total.objects += objects;
    total.columns += columns;
  };

  for (const { context, objects } of engine.classes()) {
    const { type, policyGroups } = context;
    const own = policyGroups.all.filter(({ policy }) => bearsOn(policy, type));
    for (const match of own) add(match, objects.length, 0);
    if (hasColumns(type)) {
      const tally: Tally = new Map();
      const untagged = context.columnClass().policyGroups;
      const tallyOf = (matches: Matches): { objects: number; columns: number } =>
        remember(tally, matches, () => ({ objects: 0, columns: 0 }));
      for (const { columns } of objects) {
        if (columns.length === 0) tallyOf(untagged).objects++;
        for (const { tags } of columns) {
          const matches = tags.length > 0 ? context.columnClass(tags).policyGroups : untagged;
          if (matches !== NO_MATCHES) tallyOf(matches).columns++;
        }
      }
      for (const [{ all }, counts] of tally)
        for (const match of all) if (isOnColumnAlone(match, own, type)) add(match, counts.objects, counts.columns);
    }
    yield;
  }

  const found = new Map<Id, Reach>();
  for (const policy of engine.root.policyIndex.policies)
    found.set(policy.id, { objects: 0, columns: 0, users: namedBy(state, policy, at) });
  for (const [policyGroup, { objects, columns }] of totals) {
    for (const match of partsOf(policyGroup)) {
      const reach = found.get(match.policy.id) as Reach;
      reach.objects += objects;
      reach.columns += columns;
      if (variesByObject(match.policy))
        reach.users = either(reach.users, both(people.reach(match), people.enabledAt(at)));
    }
    yield;
  }
  return found;
}

const isOnColumnAlone = ({ policy }: Match, onLeaf: readonly Match[], leaf: ObjectType): boolean =>
  bearsOnColumn(policy, leaf) && !onLeaf.some((match) => match.policy === policy);
