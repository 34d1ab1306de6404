import { z } from 'zod';
import { isSelf } from '../../changes/visibility';
import {
  actionOn,
  type ColumnOutcome,
  engineOf,
  explain,
  type Explanation,
  type NearMiss,
  requireObject,
  type WhoQuery,
} from '../../engine';
import type { TestDef } from '../../model/definitions';
import { describeTest } from '../../model/describe';
import { verbOf } from '../../model/labels';
import { freeName } from '../../model/names';
import type { State } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import { type FilterWords, filterWords } from '../filter-words';
import { listParams, mapPage, type Page, pageNumber, paged, pageSize, type Search, searched } from '../paging';
import { type Ref, refByName } from '../refs';
import { type Brief, briefOf, briefOfColumn, circumstances, perStatus, type Status, STATUSES } from './status';
import { type Context, view } from '../view';
import { type AccessAnswer, askWhatCan, askWhoCan, requireWhoCan } from './queries';

const listed = {
  ...circumstances,
  ...listParams,
  size: pageSize(25),
  /** By default all. */
  statuses: z.array(z.enum(STATUSES)).optional(),
};

export interface AccessRow extends Brief {
  readonly ref: Ref;
  readonly summary: string;
}

export interface AccessList {
  readonly counts: Record<Status, number>;
  readonly rows: Page<AccessRow>;
  /** The question is who can read one column. */
  readonly readsColumn?: boolean;
}

async function accessList(
  answer: AccessAnswer,
  asked: Search & { size: number; statuses?: readonly Status[] },
  rowOf: (name: string) => AccessRow,
): Promise<AccessList> {
  let chosen: string[] = [];
  for (const status of STATUSES.filter((each) => asked.statuses?.includes(each) ?? true)) {
    // What comes after the page is only counted, so it need not be in order.
    const isShown = asked.q !== '' || chosen.length < asked.page * asked.size;
    chosen = chosen.concat(isShown ? await answer.sorted(status) : answer.names[status]);
  }
  return {
    counts: perStatus((status) => answer.names[status].length),
    rows: mapPage(searched(chosen, String, asked, asked.size), rowOf),
  };
}

function accessRow(state: State, ref: Ref, query: WhoQuery & { user: string }): AccessRow {
  const located = requireObject(engineOf(state), query.object);
  const decision = explain(state, { ...query, action: actionOn(located, query.action) });
  return { ref, ...(located.column ? briefOfColumn : briefOf)(decision), summary: decision.explanation.summary };
}

/** Everyone's decision on one object or column. */
export const objectAccess = view(
  'managers',
  z.object({ object: z.string(), ...listed }),
  async ({ rights, state, now }, { object, action, at = now, activeRoles, ...asked }): Promise<AccessList> => {
    const query = { object, action, at, activeRoles };
    // Any member may browse the tree, so a wrong name is told as one wherever it points.
    const located = requireObject(engineOf(state), object);
    const answer = askWhoCan(rights, state, query);
    const rowOf = (user: string): AccessRow => accessRow(state, { kind: 'user', name: user }, { ...query, user });
    const readsColumn = !!located.column && actionOn(located, action) === readActionOf(located.object.type);
    return { ...(await accessList(answer, asked, rowOf)), readsColumn };
  },
);

/** One person's decision on every object that the action fits. For someone else, only on the objects that the caller oversees. */
export const personAccess = view(
  'members',
  z.object({ user: z.string(), under: z.string().optional(), ...listed }),
  async ({ rights, state, now }, { user, under, action, at = now, activeRoles, ...asked }) => {
    const query = { user, action, at, activeRoles };
    const { answer } = await askWhatCan(rights, state, { ...query, under });
    return accessList(answer, asked, (object) => accessRow(state, refByName(object, state), { ...query, object }));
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
  readonly filterWords: FilterWords;
  /** For each of `steps`, the words for its own filter. */
  readonly stepWords: readonly FilterWords[];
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
  const decision = explain(state, { user, object, action, at: at ?? now, activeRoles });
  const { explanation, allowed, reason, filter, masks, hidden } = decision;
  const name = freeName(`${user} ${allowed ? 'may' : 'may not'} ${verbOf(action)} ${object}`, (taken) =>
    state.tests.some((test) => test.name === taken),
  );
  return {
    ...explanation,
    ...(located.column ? briefOfColumn : briefOf)(decision),
    leaf: located.object.fullName,
    filter,
    filterWords: filterWords(filter),
    stepWords: explanation.steps.map((step) => filterWords(step.filter ?? null)),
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
      expect: allowed ? { reason, filter, masks, hidden } : reason === 'UNKNOWN_USER' ? { reason } : { allowed },
    }),
  };
}

export function requireExplainable({ rights, state }: Context, user: string, object: string): void {
  if (!isSelf(rights, user, state)) requireWhoCan(rights, object, state);
}

export const explanation = view('members', explained, (context, asked) => {
  requireExplainable(context, asked.user, asked.object);
  return explanationOf(context.state, context.now, asked);
});
