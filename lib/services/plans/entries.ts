import { z } from 'zod';
import { registryFor } from '../../changes/edits';
import { isSelf, requireOversight } from '../../changes/visibility';
import {
  CHANGE_KINDS,
  differencesOf,
  engineOf,
  minus,
  NOBODY,
  type PlanEntry,
  requestBefore,
  UserList,
  type UserSet,
} from '../../engine';
import { isRefusal } from '../../model/faults';
import { append } from '../../model/maps';
import { byText, formatName, isWithin, parseName } from '../../model/names';
import { distinct } from '../../model/values';
import { isDataAction } from '../../model/vocabulary';
import { rightOf, totalsOf, usersOf } from './effects';
import { listParams, mapPage, pageNumber, searched } from '../paging';
import { type Ref, refByName } from '../refs';
import { type Explained, explained, explanationOf } from '../access/simulator';
import { view } from '../view';
import { pagedPairs } from './pairs';
import { PlanSource, type ReviewedChange, reviewFor, sidesFor } from './source';

const WHO = ['group', 'role', 'user'] as const;
type Who = (typeof WHO)[number];

/** Stands for the people who are in no group, or hold no role. No name is empty. */
const NONE = '';

const narrowed = z.object({
  source: PlanSource,
  stewardship: z.boolean().default(false),
  kind: z.enum(CHANGE_KINDS).optional(),
  who: z.object({ kind: z.enum(WHO), name: z.string() }).optional(),
  /** A schema, or any object with what is below it. */
  where: z.string().optional(),
});

/** Someone counts as in a group or role if they are on either side. */
function membersOf(reviewed: ReviewedChange, kind: Who, name: string): UserSet {
  const { plan, before, after } = reviewed;
  const userIndex = plan.changes[0]?.users.userIndex;
  if (!userIndex) return NOBODY;
  if (kind === 'user') return userIndex.setOf([name]);
  if (name === NONE)
    return namesOf(reviewed, kind).reduce(
      (left, other) => minus(left, membersOf(reviewed, kind, other)),
      usersOf(plan.changes),
    );
  return [before, after].reduce((set, { state }) => {
    const { people } = engineOf(state);
    const id = registryFor(state, kind).byName.get(name)?.id;
    const own = id === undefined ? NOBODY : kind === 'group' ? people.inGroup(id) : people.holding(id);
    return set | (people.userIndex === userIndex ? own : userIndex.setOf(people.userIndex.namesIn(own)));
  }, NOBODY);
}

const namesOf = ({ before, after }: ReviewedChange, kind: Who): string[] =>
  distinct([before, after].flatMap(({ state }) => [...registryFor(state, kind).byName.keys()])).sort(byText);

const among = (entries: readonly PlanEntry[], users: UserSet): PlanEntry[] =>
  entries
    .filter((entry) => (entry.users.set & users) !== NOBODY)
    .map((entry) => ({ ...entry, users: new UserList(entry.users.set & users, entry.users.userIndex) }));

function entriesOf(
  reviewed: ReviewedChange,
  { stewardship, kind, who, where }: z.output<typeof narrowed>,
): PlanEntry[] {
  const entries = reviewed.plan.changes
    .filter((entry) => isDataAction(entry.action) !== stewardship && entry.kind === (kind ?? entry.kind))
    .map((entry) =>
      where === undefined ? entry : { ...entry, objects: entry.objects.filter((name) => isWithin(name, where)) },
    )
    .filter(({ objects }) => objects.length > 0);
  return who ? among(entries, membersOf(reviewed, who.kind, who.name)) : entries;
}

/** A leaf's schema. A schema or a catalog stands for itself. */
function containerOf(fullName: string): string {
  const parts = parseName(fullName);
  return typeof parts === 'string' ? fullName : formatName({ ...parts, leaf: undefined });
}

function byContainer(entries: readonly PlanEntry[]): Map<string, PlanEntry[]> {
  const found = new Map<string, PlanEntry[]>();
  for (const entry of entries) {
    const objectsIn = new Map<string, string[]>();
    for (const object of entry.objects) append(objectsIn, containerOf(object), object);
    for (const [container, objects] of objectsIn) append(found, container, { ...entry, objects });
  }
  return found;
}

/** A plan summed up by group, role, person or schema, under the choice made in the other list. */
export const planFacet = view(
  'members',
  narrowed.extend({ by: z.enum([...WHO, 'schema']), ...listParams }),
  async (context, { by, ...asked }) => {
    const reviewed = await reviewFor(context, asked.source);
    if (by === 'schema') {
      const containers = byContainer(entriesOf(reviewed, { ...asked, where: undefined }));
      return mapPage(searched([...containers.keys()].sort(byText), String, asked, 6), (name) => ({
        ref: refByName(name, reviewed.after.state, reviewed.before.state),
        totals: totalsOf(containers.get(name) ?? []),
      }));
    }
    const entries = entriesOf(reviewed, { ...asked, who: undefined });
    const touched = usersOf(entries);
    const names =
      by === 'user'
        ? (entries[0]?.users.userIndex.namesIn(touched) ?? [])
        : [...namesOf(reviewed, by), NONE].filter((name) => (membersOf(reviewed, by, name) & touched) !== NOBODY);
    return mapPage(searched(names, String, asked, 6), (name) => ({
      ref: { kind: by, name } as Ref,
      totals: totalsOf(among(entries, membersOf(reviewed, by, name))),
    }));
  },
);

/** One row for each person, object and action. */
export const planPairs = view('members', narrowed.extend({ page: pageNumber }), async (context, asked) => {
  const reviewed = await reviewFor(context, asked.source);
  const { before, after } = reviewed;
  return mapPage(
    pagedPairs(entriesOf(reviewed, asked), asked.page, 10),
    ({ entry: { kind, action }, user, object }) => ({
      kind,
      action,
      right: rightOf(action),
      user,
      object: refByName(object, after.state, before.state),
      differences: kind === 'CHANGED' ? differencesOf(before, after, { user, action, object }) : [],
    }),
  );
});

/** One decision before and after. A side on which the object does not exist, or is of another type, says so. */
export const planExplanations = view('members', explained.extend({ source: PlanSource }), async (context, asked) => {
  const { before, after } = await sidesFor(context, asked.source);
  const former = requestBefore(before.state, after.state, asked);
  if (!isSelf(context.rights, asked.user, before.state, after.state) || former.user !== asked.user)
    for (const { object } of [asked, former]) requireOversight(context.rights, object);
  return [before, after].map(({ state, at }, side): Explained | string => {
    try {
      return explanationOf(state, at, side === 0 ? former : asked);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return error.kind === 'missing' ? 'The object does not exist.' : error.message;
    }
  });
});
