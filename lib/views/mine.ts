/** What the caller has themselves. */
import { z } from 'zod';
import { check, engineOf, explain, survey, type Task } from '../engine';
import { requireObject } from '../engine/request';
import type { Site } from '../engine/site';
import { remember } from '../engine/support';
import { NOBODY } from '../engine/user-set';
import { Refusal } from '../model/faults';
import type { DataObject, Id, State, User } from '../model/state';
import { distinct } from '../model/values';
import { type Action, readActionOf } from '../model/vocabulary';
import { byName, itsName, listParams, mapPage, pageSize, searched } from './paging';
import { objectRef } from './refs';
import { shared } from './shared-work';
import { briefOf } from './status';
import { type Context, view } from './view';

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

const comingDates = (site: Site, now: number): number[] =>
  distinct(
    [...site.blocs.all, ...site.kindOf().blocs.all]
      .flatMap(({ policy }) => [policy.validFrom ?? now, policy.validUntil ?? now])
      .filter((date) => date > now),
  ).sort((a, b) => a - b);

const LISTS = ['readable', 'limited', 'ending', 'closed'] as const;
export type MyList = (typeof LISTS)[number];

interface Item {
  readonly name: string;
  readonly leaf: DataObject;
  readonly until?: number;
}

type Lists = Record<MyList, Item[]>;

function* listsOf(state: State, user: User, now: number): Task<Lists> {
  const engine = engineOf(state);
  const dates = new Map<Site, number[]>();
  /** The first coming moment at which a policy's dates take a read away. */
  const endOf = (leaf: DataObject): number | undefined => {
    const { site } = requireObject(engine, leaf.fullName);
    const isRefused = (at: number): boolean => !check(state, { ...readOf(user, leaf), at }).allowed;
    return remember(dates, site, () => comingDates(site, now)).find(isRefused);
  };
  const lists: Lists = { readable: [], limited: [], ending: [], closed: [] };
  yield* survey(state, { crowd: engine.people.person(user), at: now }, (leaf, { allowed, limited }) => {
    const item = { name: leaf.fullName, leaf, until: allowed === NOBODY ? undefined : endOf(leaf) };
    lists[allowed === NOBODY ? 'closed' : 'readable'].push(item);
    if (limited !== NOBODY) lists.limited.push(item);
    if (item.until !== undefined) lists.ending.push(item);
  });
  for (const list of Object.values(lists)) list.sort(byName);
  lists.ending.sort((a, b) => Number(a.until) - Number(b.until));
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
    const rows = mapPage(searched(lists[list], itsName, asked, size), ({ leaf, until }) => {
      const { explanation, ...decision } = explain(state, { ...readOf(user, leaf), at: now });
      const altered = explanation.columns.filter(({ outcome }) => outcome !== 'CLEAR');
      return {
        ref: objectRef(leaf),
        ...briefOf(decision),
        summary: explanation.summary,
        filter: decision.filter,
        /** The first few of the `masked` and `hidden` ones. One without a mask is hidden. */
        columns: altered.slice(0, NAMED_COLUMNS).map(({ name, mask }) => ({ name, mask })),
        until,
      };
    });
    const counts = Object.fromEntries(LISTS.map((each) => [each, lists[each].length])) as Record<MyList, number>;
    return { user: user.name, counts, rows };
  },
);
