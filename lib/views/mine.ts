/** What the caller has themselves. */
import { z } from 'zod';
import { check, engineOf, explain, survey, type Task } from '../engine';
import { requireObject } from '../engine/request';
import { NOBODY } from '../engine/user-set';
import { Refusal } from '../model/faults';
import type { DataObject, State, User } from '../model/state';
import { distinct } from '../model/values';
import { type Action, readActionOf } from '../model/vocabulary';
import { byName, itsName, listParams, mapPage, pageSize, searched } from './paging';
import { objectRef, type Ref } from './refs';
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

/** The first coming moment at which a policy's dates take a read away. */
function endOf(state: State, user: User, leaf: DataObject, now: number): number | undefined {
  const { site } = requireObject(engineOf(state), leaf.fullName);
  const dates = [...site.matches.all, ...site.column().matches.all]
    .flatMap(({ policy }) => [policy.validFrom ?? now, policy.validUntil ?? now])
    .filter((date) => date > now);
  return distinct(dates)
    .sort((a, b) => a - b)
    .find((at) => !check(state, { ...readOf(user, leaf), at }).allowed);
}

const LISTS = ['readable', 'limited', 'ending', 'closed'] as const;
export type MyList = (typeof LISTS)[number];

interface Item extends Ref {
  readonly leaf: DataObject;
  readonly until?: number;
}

function* listsOf(state: State, user: User, now: number): Task<Record<MyList, Item[]>> {
  const lists: Record<MyList, Item[]> = { readable: [], limited: [], ending: [], closed: [] };
  yield* survey(state, { crowd: engineOf(state).people.person(user), at: now }, (leaf, { allowed, limited }) => {
    const item = { ...objectRef(leaf), leaf, until: allowed === NOBODY ? undefined : endOf(state, user, leaf, now) };
    lists[allowed === NOBODY ? 'closed' : 'readable'].push(item);
    if (limited !== NOBODY) lists.limited.push(item);
    if (item.until !== undefined) lists.ending.push(item);
  });
  return lists;
}

const NAMED_COLUMNS = 4;

/** Every leaf: how it is read and until when, or why it is not. `limited` and `ending` are parts of `readable`. */
export const myAccess = view(
  'members',
  z.object({ list: z.enum(LISTS), size: pageSize(20), ...listParams }),
  async (context, { list, size, ...asked }) => {
    const { state, now, run } = context;
    const user = selfIn(context);
    const lists = await run(listsOf(state, user, now));
    const chosen = lists[list].sort((a, b) => (list === 'ending' && Number(a.until) - Number(b.until)) || byName(a, b));
    const rows = mapPage(searched(chosen, itsName, asked, size), ({ leaf, until, ...ref }) => {
      const { explanation, ...decision } = explain(state, { ...readOf(user, leaf), at: now });
      const altered = explanation.columns.filter(({ outcome }) => outcome !== 'CLEAR');
      return {
        ref,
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
