/** The caller's own access. */
import { z } from 'zod';
import { runInSlices } from '../../changes/slices';
import {
  actionOn,
  check,
  engineOf,
  epochOf,
  explain,
  requireObject,
  type ResourceContext,
  sortInSteps,
  type Task,
} from '../../engine';
import { disabledFrom } from '../../model/enabled';
import { Refusal } from '../../model/faults';
import { remember } from '../../model/maps';
import { fitsMask } from '../../model/masks';
import { byText } from '../../model/names';
import type { State, User } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import { filterWords } from '../filter-words';
import { listParams, mapPage, pageSize, searched } from '../paging';
import { objectRef } from '../refs';
import { ownQueryPlaces } from '../rollout/query-places';
import { type AccessAnswer, accessOf } from './queries';
import { briefOf, type Status } from './status';
import { type Context, view } from '../view';

/** The caller in the state that is looked at, by identity. */
export function selfIn({ rights, state }: Context): User {
  const user = rights.user && state.users.byId.get(rights.user.id);
  if (!user) throw new Refusal('missing', 'You are not a user of this metalake, so nothing in it is yours.');
  return user;
}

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

const STATUSES_IN: Record<Exclude<MyList, 'ending'>, Status[]> = {
  readable: ['allowed', 'limited'],
  limited: ['limited'],
  closed: ['conflict', 'denied', 'none'],
};

/** For each of these leaves, the first coming moment at which a policy's dates take the read away. The soonest first. */
function* endsOf(state: State, user: string, leaves: readonly string[], now: number): Task<Map<string, number>> {
  if (epochOf(state, Infinity) === epochOf(state, now)) return new Map();
  const ends: [string, number][] = [];
  const readable = new Set(leaves);
  const ownEnd = disabledFrom(state.users.byName.get(user));
  for (const { context, objects } of engineOf(state).classes()) {
    const action = readActionOf(context.type);
    if (!action) continue;
    const dates = comingDates(context, now).filter((at) => at < ownEnd);
    for (const { fullName: object } of objects) {
      const until = readable.has(object) && dates.find((at) => !check(state, { user, object, action, at }).allowed);
      if (until) ends.push([object, until]);
    }
    yield;
  }
  return new Map(yield* sortInSteps(ends, (a, b) => a[1] - b[1] || byText(a[0], b[0])));
}

const knownEnds = new WeakMap<AccessAnswer, Promise<Map<string, number>>>();

const NAMED_COLUMNS = 4;

/** Every leaf: how it is read and until when, or why it is not. `limited` and `ending` are parts of `readable`. */
export const myAccess = view(
  'members',
  z.object({ list: z.enum(LISTS), size: pageSize(20), ...listParams }),
  async (context, { list, size, ...asked }) => {
    const { state, now } = context;
    const { name: user, validUntil } = selfIn(context);
    const answer = await accessOf(state, { user, at: now });
    const { allowed, limited, conflict, denied, none } = answer.names;
    const ends = await remember(knownEnds, answer, () =>
      runInSlices(endsOf(state, user, allowed.concat(limited), now)),
    );
    const names = list === 'ending' ? [...ends.keys()] : await answer.sorted(...STATUSES_IN[list]);
    // An engine follows the live state, so a draft or a past revision has no place to query.
    const placesOf = state === context.live && limited.length > 0 ? await ownQueryPlaces(context.requester) : undefined;
    const rows = mapPage(searched(names, String, asked, size), (object) => {
      const leaf = requireObject(engineOf(state), object);
      const { explanation, ...decision } = explain(state, { user, object, action: actionOn(leaf), at: now });
      const isTable = leaf.object.type === 'TABLE' || leaf.object.type === 'VIEW';
      const altered = explanation.columns.filter(({ outcome }) => outcome !== 'CLEAR');
      return {
        ref: objectRef(leaf.object),
        ...briefOf({ ...decision, explanation }),
        summary: explanation.summary,
        filter: decision.filter,
        filterWords: filterWords(decision.filter),
        /** The first few of the `masked` and `hidden` ones. One without a mask is hidden. A mask that does not fit gives NULL. */
        columns: altered.slice(0, NAMED_COLUMNS).map(({ name, mask, dataType }) => ({
          name,
          mask: typeof mask === 'string' && !fitsMask(mask, dataType) ? ('NULLIFY' as const) : mask,
        })),
        until: ends.get(object),
        places: isTable && briefOf(decision).status === 'limited' ? (placesOf?.(object) ?? []) : [],
      };
    });
    const readable = allowed.length + limited.length;
    const closed = conflict.length + denied.length + none.length;
    return { user, validUntil, counts: { readable, limited: limited.length, ending: ends.size, closed }, rows };
  },
);
