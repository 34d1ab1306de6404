import { z } from 'zod';
import { knows, requireKnowing } from '../../changes/visible-definitions';
import {
  both,
  countsOf,
  type Covered,
  coveredBy,
  engineOf,
  minus,
  namesCovered,
  NO_SUBJECTS,
  reachOfPart,
  reachOver,
  sizeOf,
  type UserSet,
  type Task,
  either,
  NOBODY,
} from '../../engine';
import { registryFor } from '../../changes/edits';
import { runInSlices } from '../../changes/slices';
import type { MatchingDef } from '../../model/definitions';
import { describeSubjects } from '../../model/describe';
import { Refusal } from '../../model/faults';
import { OWNED_WORDS } from '../../model/labels';
import { groupBy, IdentityCache } from '../../model/maps';
import { byText, lineageOf } from '../../model/names';
import { nameOf, type State, type SystemPolicy } from '../../model/state';
import { distinct, quote } from '../../model/values';
import type { ObjectType } from '../../model/vocabulary';
import { statusOf } from '../catalog/policies';
import { listParams, mapPage, searched } from '../paging';
import { changes, sidesOf } from '../plans/preview';
import { columnRef, named, objectRef, type Ref, refByName } from '../refs';
import { view } from '../view';

const coverages = new IdentityCache<Promise<Covered[]>>();

/** What a policy matches, worked out once for all the parts of its page. */
export const coveredIn = (state: State, policy: SystemPolicy): Promise<Covered[]> =>
  coverages.get([policy, state.catalogs], () => runInSlices(coveredBy(state, policy)));

function systemPolicy(state: State, name: string): SystemPolicy {
  const policy = named(state.policies, 'policy', name);
  if (policy.type !== 'custom') return policy;
  throw new Refusal('invalid', `${quote(name)} is a custom policy, which applies to nothing.`);
}

/** The objects and columns that a policy matches, enabled or not, now or after some changes. */
export const coverage = view(
  'members',
  z.object({ policy: z.string(), changes: changes.default([]), ...listParams }),
  async (context, asked) => {
    const state = asked.changes.length > 0 ? (await sidesOf(context, asked.changes)).after.state : context.state;
    const covered = await coveredIn(state, systemPolicy(state, asked.policy));
    const names = covered.flatMap(namesCovered).sort(byText);
    const page = mapPage(searched(names, String, asked, 6), (name) => refByName(name, state));
    return { ...page, ...countsOf(covered) };
  },
);

/** How many there are of each type, the most first. */
export type TypeCounts = readonly { readonly type: ObjectType; readonly count: number }[];

function typeCounts(covered: readonly Covered[]): TypeCounts {
  const counts = new Map<ObjectType, number>();
  for (const { object, columns } of covered) {
    const type = columns?.length ? 'COLUMN' : object.type;
    counts.set(type, (counts.get(type) ?? 0) + (columns?.length || 1));
  }
  return Array.from(counts, ([type, count]) => ({ type, count })).sort((a, b) => b.count - a.count);
}

/** One matched object or column, or else a place with what is matched in it. */
export interface ObjectsBox {
  readonly ref: Ref;
  readonly within?: TypeCounts;
}

/** The boxes in one column of the picture. */
const BOXES = 3;

const sizeOfAll = (covered: readonly Covered[]): number =>
  typeCounts(covered).reduce((sum, { count }) => sum + count, 0);

/** The finest of table, schema and catalog that fits the boxes. Failing that, the fullest schemas or catalogs. */
function rolledUp(state: State, covered: readonly Covered[]): { boxes: ObjectsBox[]; rest: TypeCounts } {
  if (sizeOfAll(covered) <= BOXES) {
    const refs = covered.flatMap(({ object, columns }) =>
      columns?.length ? columns.map((column) => columnRef(object, column)) : objectRef(object),
    );
    return { boxes: refs.map((ref) => ({ ref })), rest: [] };
  }
  const schemaOf = ({ object, parent }: Covered): string =>
    (object.type === 'SCHEMA' ? object : (parent ?? object)).fullName;
  let places = groupBy(covered, covered.length <= BOXES ? ({ object }) => object.fullName : schemaOf);
  if (places.size > BOXES) {
    const catalogs = groupBy(places, ([name]) => lineageOf(name)[0] ?? name);
    if (catalogs.size > 1)
      places = new Map(Array.from(catalogs, ([name, schemas]) => [name, schemas.flatMap(([, inside]) => inside)]));
  }
  const fullest = Array.from(places, ([name, inside]) => ({ name, inside, size: sizeOfAll(inside) })).sort(
    (a, b) => b.size - a.size || byText(a.name, b.name),
  );
  return {
    boxes: fullest
      .slice(0, BOXES)
      .map(({ name, inside }) => ({ ref: refByName(name, state), within: typeCounts(inside) })),
    rest: typeCounts(fullest.slice(BOXES).flatMap(({ inside }) => inside)),
  };
}

export interface PeopleBox {
  /** A role, group or user, a `matching` entry, or else words for everyone or for owners. */
  readonly who: Ref | { readonly matching: MatchingDef } | string;
  /** Absent where the viewer may not know it. */
  readonly people?: number;
  /** For owners beside other subjects: `people` counts only those whom no other box holds. */
  readonly isRemainder?: boolean;
}

/** `users`: those to whom the whole policy applies, if the viewer may know them. */
function* peopleBoxes(
  state: State,
  policy: SystemPolicy,
  covered: readonly Covered[],
  users: UserSet | undefined,
): Task<PeopleBox[]> {
  const { people } = engineOf(state);
  const { subjects } = policy;
  let boxed = NOBODY;
  const among = (some: UserSet): number | undefined => {
    boxed = either(boxed, some);
    return users === undefined ? undefined : sizeOf(both(some, users));
  };
  if (subjects.everyone) return [{ who: 'everyone', people: among(people.all) }];
  const boxes = (['role', 'group', 'user'] as const).flatMap((kind) =>
    subjects[`${kind}s`].map((id): PeopleBox => ({
      who: { kind, name: nameOf(registryFor(state, kind), id) },
      people: among(people.members({ ...NO_SUBJECTS, [`${kind}s`]: [id] })),
    })),
  );
  const { matching: described = [] } = describeSubjects(state, subjects);
  for (const [at, entry] of (subjects.matching ?? []).entries()) {
    const part = { ...NO_SUBJECTS, owners: [], matching: [entry] };
    const met = users ? yield* reachOfPart(state, policy, part, covered) : NOBODY;
    boxes.push({ who: { matching: described[at] ?? {} }, people: among(met) });
  }
  if (subjects.owners.length > 0) {
    const who = `owners of ${distinct(subjects.owners.map(({ of }) => OWNED_WORDS[of])).join(' or ')}`;
    boxes.push({ who, people: among(minus(people.all, boxed)), isRemainder: boxes.length > 0 });
  }
  return boxes.sort((a, b) => (b.people ?? 0) - (a.people ?? 0));
}

/** A stored policy from its objects to its people, rolled up to fit a picture. */
export const policyReach = view('members', z.object({ policy: z.string() }), async (context, asked) => {
  const { state, rights } = context;
  const policy = systemPolicy(state, asked.policy);
  const covered = await coveredIn(state, policy);
  const users = knows(rights, 'holders')
    ? (await context.run(reachOver(state, policy, covered, context.now))).users
    : undefined;
  const subjects = await context.run(peopleBoxes(state, policy, covered, users));
  return {
    status: statusOf(policy, context.now),
    objects: { total: typeCounts(covered), ...rolledUp(state, covered) },
    people: {
      total: users === undefined ? undefined : sizeOf(users),
      boxes: subjects.slice(0, BOXES),
      rest: Math.max(0, subjects.length - BOXES),
    },
  };
});

/** The enabled users to whom a policy applies. */
export const policyPeople = view('members', z.object({ policy: z.string(), ...listParams }), async (context, asked) => {
  const { state } = context;
  requireKnowing(context.rights, 'holders');
  const policy = systemPolicy(state, asked.policy);
  const { users } = await context.run(reachOver(state, policy, await coveredIn(state, policy), context.now));
  const names = engineOf(state).people.userIndex.namesIn(users);
  return mapPage(searched(names, String, asked, 10), (name): Ref => ({ kind: 'user', name }));
});
