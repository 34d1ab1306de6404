import { z } from 'zod';
import { isSelf } from '../../changes/visibility';
import {
  actionOn,
  type ColumnOutcome,
  engineOf,
  explain,
  type Explanation,
  type NearMiss,
  ObjectEvaluator,
  outcomeOn,
  requireObject,
  requirePerson,
  sortInSteps,
  survey,
  type Task,
  type TimedRequest,
} from '../../engine';
import type { TestDef } from '../../model/definitions';
import { describeTest } from '../../model/describe';
import { byText, freeName } from '../../model/names';
import type { DataObject, State } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import { listParams, mapPage, type Page, pageNumber, paged, searched } from '../paging';
import { objectRef, type Ref } from '../refs';
import { type Brief, briefOf, circumstances, type Status, STATUSES, statusOfOne, withStatus } from './status';
import { view } from '../view';
import { requireWhatCan, requireWhoCan } from './visibility';

const ROWS = 25;
const listed = { ...circumstances, ...listParams, status: z.enum(STATUSES).optional() };

export interface AccessRow extends Brief {
  readonly ref: Ref;
  readonly summary: string;
}

export interface AccessList {
  readonly counts: Record<Status, number>;
  readonly rows: Page<AccessRow>;
}

interface Listed<T> {
  readonly byStatus: Record<Status, T[]>;
  nameOf(item: T): string;
  refOf(item: T): Ref;
  requestFor(item: T): TimedRequest;
}

function* accessList<T>(
  state: State,
  { byStatus: all, nameOf, refOf, requestFor }: Listed<T>,
  asked: { status?: Status; q: string; page: number },
): Task<AccessList> {
  let chosen: T[] = [];
  for (const status of asked.status ? [asked.status] : STATUSES) {
    // What comes after the page is only counted, so it need not be in order.
    const isShown = asked.q !== '' || chosen.length < asked.page * ROWS;
    chosen = chosen.concat(
      isShown ? yield* sortInSteps(all[status], (a, b) => byText(nameOf(a), nameOf(b))) : all[status],
    );
  }
  return {
    counts: perStatus((status) => all[status].length),
    rows: mapPage(searched(chosen, nameOf, asked, ROWS), (item) => {
      const decision = explain(state, requestFor(item));
      return { ref: refOf(item), ...briefOf(decision), summary: decision.explanation.summary };
    }),
  };
}

const perStatus = <T>(make: (status: Status) => T): Record<Status, T> =>
  Object.fromEntries(STATUSES.map((status) => [status, make(status)])) as Record<Status, T>;

/** Everyone's decision on one object or column. */
export const objectAccess = view(
  'managers',
  z.object({ object: z.string(), ...listed }),
  ({ rights, state, now, run }, asked) => {
    const engine = engineOf(state);
    const { at = now, activeRoles, object } = asked;
    const located = requireObject(engine, object);
    requireWhoCan(rights, object, state);
    const action = actionOn(located, asked.action);
    const outcome = outcomeOn(engine.everyone(activeRoles), at, located, action);
    const users: Listed<string> = {
      byStatus: perStatus((status) => engine.people.userIndex.namesIn(withStatus(outcome, status))),
      nameOf: String,
      refOf: (name) => ({ kind: 'user', name }),
      requestFor: (user) => ({ user, action, object, at, activeRoles }),
    };
    return run(accessList(state, users, asked));
  },
);

/** One person's decision on every object that the action fits. For someone else, only on the objects that the caller oversees. */
export const personAccess = view(
  'members',
  z.object({ user: z.string(), under: z.string().optional(), ...listed }),
  async ({ rights, state, now, run }, asked) => {
    const { at = now, activeRoles, user, action, under } = asked;
    const { shows } = requireWhatCan(rights, state, asked);
    const engine = engineOf(state);
    const principals = requirePerson(engine, user, activeRoles);
    const top = under === undefined ? undefined : requireObject(engine, under);
    const objects: Listed<DataObject> = {
      byStatus: perStatus(() => []),
      nameOf: ({ fullName }) => fullName,
      refOf: objectRef,
      requestFor: ({ fullName }) => ({
        user,
        action: actionOn(requireObject(engine, fullName), action),
        object: fullName,
        at,
        activeRoles,
      }),
    };
    await run(
      survey(new ObjectEvaluator(engine, principals, at), { action, top }, (object, outcome) => {
        if (shows(object.fullName)) objects.byStatus[statusOfOne(outcome)].push(object);
      }),
    );
    return run(accessList(state, objects, asked));
  },
);

export const explained = z.object({
  user: z.string(),
  object: z.string(),
  ...circumstances,
  page: pageNumber,
  missPage: pageNumber,
});

export interface Explained extends Omit<Explanation, 'columns' | 'nearMisses'>, Brief {
  /** The object, or a column's table. */
  readonly leaf: string;
  readonly filter: string | null;
  readonly columns: Page<ColumnOutcome>;
  readonly nearMisses: Page<NearMiss>;
  /** It is a refused read of a leaf, which its user can ask for. */
  readonly askable: boolean;
  /** A test that would hold this decision in place. */
  readonly pin: TestDef;
}

/** One decision with its reasons, and a page of the columns as that person gets them. */
export function explanationOf(state: State, now: number, asked: z.output<typeof explained>): Explained {
  const { user, object, at, activeRoles } = asked;
  const located = requireObject(engineOf(state), object);
  const action = actionOn(located, asked.action);
  const { explanation, ...decision } = explain(state, { user, object, action, at: at ?? now, activeRoles });
  const { allowed, reason, filter, masks, hidden } = decision;
  const name = freeName(`${user} ${allowed ? 'may' : 'may not'} ${action} ${object}`, (taken) =>
    state.tests.some((test) => test.name === taken),
  );
  return {
    ...explanation,
    ...briefOf(decision),
    leaf: located.object.fullName,
    filter,
    columns: paged(explanation.columns, asked.page, 50),
    nearMisses: paged(explanation.nearMisses, asked.missPage, 5),
    askable: !allowed && !located.column && action === readActionOf(located.object.type),
    pin: describeTest({
      name,
      user,
      action,
      object,
      at,
      activeRoles,
      expect: allowed ? { reason, filter, masks, hidden } : { allowed },
    }),
  };
}

export const explanation = view('members', explained, ({ rights, state, now }, asked) => {
  if (!isSelf(rights, asked.user, state)) requireWhoCan(rights, asked.object, state);
  return explanationOf(state, now, asked);
});
