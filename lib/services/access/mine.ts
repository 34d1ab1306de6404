/** The caller's own access. */
import { z } from 'zod';
import {
  check,
  engineOf,
  epochOf,
  explain,
  ObjectEvaluator,
  type ResourceContext,
  sortInSteps,
  survey,
  type Task,
} from '../../engine';
import { Refusal } from '../../model/faults';
import { byText } from '../../model/names';
import type { DataObject, Id, State, User } from '../../model/state';
import { type Action, readActionOf } from '../../model/vocabulary';
import { listParams, mapPage, pageSize, searched } from '../paging';
import { objectRef } from '../refs';
import { shared } from '../cache';
import { briefOf } from './status';
import { type Context, view } from '../view';

/** The caller in the state that is looked at, by identity. */
export function selfIn({ rights, state }: Context): User {
  const user = rights.user && state.users.byId.get(rights.user.id);
  if (!user) throw new Refusal('missing', 'You are not a user of this metalake, so nothing in it is yours.');
  return user;
}

const readOf = (user: User, { fullName, type }: DataObject): { user: string; object: string; action: Action } => ({
  user: user.name,
  object: fullName,
  action: readActionOf(type) as Action,
});

function comingDates(context: ResourceContext, now: number): number[] {
  const dates: number[] = [];
  for (const { policyGroups } of [context, context.columnClass()]) {
    for (const { validFrom = now, validUntil = now } of policyGroups.all) {
      if (validFrom > now) dates.push(validFrom);
      if (validUntil > now) dates.push(validUntil);
    }
  }
  return dates.sort((a, b) => a - b);
}

const LISTS = ['readable', 'limited', 'ending', 'closed'] as const;
export type MyList = (typeof LISTS)[number];

interface Lists extends Record<MyList, DataObject[]> {
  /** For each of `ending`: the first coming moment at which a policy's dates take the read away. */
  readonly ends: Map<DataObject, number>;
}

function* listsOf(state: State, user: User, now: number): Task<Lists> {
  const lists: Lists = { readable: [], limited: [], ending: [], closed: [], ends: new Map() };
  const engine = engineOf(state);
  const anyComing = epochOf(state, Infinity) > epochOf(state, now);
  yield* survey(
    new ObjectEvaluator(engine, engine.people.person(user), now),
    {},
    (leaf, { allowed, limited }, context) => {
      lists[allowed ? 'readable' : 'closed'].push(leaf);
      if (limited) lists.limited.push(leaf);
      const until =
        allowed &&
        anyComing &&
        comingDates(context, now).find((at) => !check(state, { ...readOf(user, leaf), at }).allowed);
      if (!until) return;
      lists.ending.push(leaf);
      lists.ends.set(leaf, until);
    },
  );
  return lists;
}

/** The lists name every leaf, so they are kept, for paging and searching, only for the few who asked last. */
const KEPT = 16;
const recent = new Map<Id, (state: State, now: number) => Promise<Lists>>();

function listsFor({ id }: User, state: State, now: number): Promise<Lists> {
  const lists = recent.get(id) ?? shared((seen, at) => listsOf(seen, seen.users.byId.get(id) as User, at));
  recent.delete(id);
  for (const oldest of [...recent.set(id, lists).keys()].slice(0, -KEPT)) recent.delete(oldest);
  return lists(state, now);
}

const NAMED_COLUMNS = 4;

/** Every leaf: how it is read and until when, or why it is not. `limited` and `ending` are parts of `readable`. */
export const myAccess = view(
  'members',
  z.object({ list: z.enum(LISTS), size: pageSize(20), ...listParams }),
  async (context, { list, size, ...asked }) => {
    const { state, now } = context;
    const user = selfIn(context);
    const lists = await listsFor(user, state, now);
    const endOf = (leaf: DataObject): number => (list === 'ending' && lists.ends.get(leaf)) || 0;
    // Only the list that is shown is sorted. It is kept so, which makes the next time quick.
    lists[list] = await context.run(
      sortInSteps(lists[list], (a, b) => endOf(a) - endOf(b) || byText(a.fullName, b.fullName)),
    );
    const rows = mapPage(
      searched(lists[list], ({ fullName }) => fullName, asked, size),
      (leaf) => {
        const { explanation, ...decision } = explain(state, { ...readOf(user, leaf), at: now });
        const altered = explanation.columns.filter(({ outcome }) => outcome !== 'CLEAR');
        return {
          ref: objectRef(leaf),
          ...briefOf(decision),
          summary: explanation.summary,
          filter: decision.filter,
          /** The first few of the `masked` and `hidden` ones. One without a mask is hidden. */
          columns: altered.slice(0, NAMED_COLUMNS).map(({ name, mask }) => ({ name, mask })),
          until: lists.ends.get(leaf),
        };
      },
    );
    const counts = Object.fromEntries(LISTS.map((each) => [each, lists[each].length])) as Record<MyList, number>;
    return { user: user.name, counts, rows };
  },
);
