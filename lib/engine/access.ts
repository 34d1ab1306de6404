import { byText } from '../model/names';
import type { DataObject, State } from '../model/state';
import { fullNameOf } from '../model/tree';
import { type Action, readActionOf, type Reason } from '../model/vocabulary';
import { kindsIn } from './cohort';
import { type Cohort, engineOf, type Located, type Target } from './engine';
import { readsRows } from './judge';
import { ObjectJudge } from './object-judge';
import type { Crowd } from './party';
import { actionOn, fits, type Moment, requireObject, requirePerson } from './request';
import type { Site } from './site';
import type { Task } from './task';
import { both, either, minus, NOBODY, type UserList, type UserSet } from './user-set';
import { refusedBy, type Verdict } from './verdict';
import { standing } from './votes';

/** How a crowd fares on one object or column. */
export interface Outcome {
  readonly allowed: UserSet;
  /** Those of `allowed` who get a row filter, a mask or a hidden column. */
  readonly limited: UserSet;
  /** Those of `allowed` who get a mask. */
  readonly masked: UserSet;
  readonly refused: ReadonlyMap<Reason, UserSet>;
}

export function outcomeOf(
  judge: ObjectJudge,
  { site, object, column }: Target,
  action: Action,
  access?: Verdict,
): Outcome {
  const verdict = judge.verdictOn(site, object, action, access);
  const refused = refusedBy(verdict);
  let { allowed } = verdict;
  if (!allowed || !readsRows(object.type, action)) return { allowed, refused, limited: NOBODY, masked: NOBODY };

  let limited = standing(verdict.filters);
  let masked = NOBODY;
  for (const kind of column ? [site.kindOf(column.tags)] : kindsIn(site, [object])) {
    const settled = judge.column(kind, verdict);
    limited = either(limited, settled.obscured);
    masked = either(masked, settled.masked);
    if (!column) continue;
    refused.set('DENIED', either(refused.get('DENIED') ?? NOBODY, both(allowed, settled.denied)));
    refused.set('AMBIGUOUS_MASK', both(allowed, settled.ambiguous));
    allowed = minus(allowed, settled.hidden);
  }
  return { allowed, refused, limited: both(limited, allowed), masked: both(masked, allowed) };
}

/** How a crowd fares on an object or column. Throws a `Refusal` if the action does not fit. */
export const outcomeOn = (crowd: Crowd, at: number, located: Located, action?: Action): Outcome =>
  outcomeOf(new ObjectJudge(located.engine, crowd, at), located, actionOn(located, action));

/** The objects under `top` that an action fits, by default each leaf's read, with the verdict that they share. */
function* fitting(
  judge: ObjectJudge,
  action: Action | undefined,
  top: Located | undefined,
): Generator<Cohort & { access: Verdict }> {
  for (const { site, objects } of judge.engine.cohorts(top)) {
    const asked = action ?? readActionOf(site.type);
    if (asked && fits(asked, site)) yield { site, objects, access: judge.access(site, asked) };
  }
}

/** Visits every object under `top` that the action fits, with how the crowd fares on it. */
export function* survey(
  state: State,
  { crowd, at, action, top }: { crowd: Crowd; at: number; action?: Action; top?: Located },
  visit: (object: DataObject, outcome: Outcome, site: Site) => void,
): Task<void> {
  const judge = new ObjectJudge(engineOf(state), crowd, at);
  for (const { site, objects, access } of fitting(judge, action, top)) {
    // Those who are refused before the columns are looked at fare alike on all of a cohort.
    let refusal: Outcome | undefined;
    for (const object of objects) {
      const outcome = refusal ?? outcomeOf(judge, { site, object }, access.action, access);
      if (!access.allowed) refusal = outcome;
      visit(object, outcome, site);
    }
    yield;
  }
}

export interface WhoQuery extends Moment {
  readonly object: string;
  /** By default the leaf's read. */
  readonly action?: Action;
}

/** The users who are allowed an action on an object or column. Throws a `Refusal` if there is no such object. */
export function whoCan(state: State, { object, action, at, activeRoles }: WhoQuery): UserList {
  const engine = engineOf(state);
  const located = requireObject(engine, object);
  return engine.people.list(outcomeOn(engine.everyone(activeRoles), at, located, action).allowed);
}

export interface WhatQuery extends Moment {
  readonly user: string;
  /** By default each leaf's read. */
  readonly action?: Action;
  /** Only this object and those below it. */
  readonly under?: string;
}

/** The full names, in order, of what a user is allowed an action on. Throws a `Refusal` for an unknown name. */
export function whatCan(state: State, { user, action, under, at, activeRoles }: WhatQuery): string[] {
  const engine = engineOf(state);
  const judge = new ObjectJudge(engine, requirePerson(engine, user, activeRoles), at);
  const top = under === undefined ? undefined : requireObject(engine, under);
  if (top?.column) return outcomeOf(judge, top, actionOn(top, action)).allowed === NOBODY ? [] : [fullNameOf(top)];

  const names: string[] = [];
  for (const { site, objects, access } of fitting(judge, action, top)) {
    if (!access.allowed) continue;
    for (const object of objects) {
      if (judge.verdictOn(site, object, access.action, access).allowed) names.push(object.fullName);
    }
  }
  return names.sort(byText);
}
