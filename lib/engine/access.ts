import { byText } from '../model/names';
import type { State } from '../model/state';
import { fullNameOf } from '../model/tree';
import { type Action, readActionOf, type Reason } from '../model/vocabulary';
import { settleColumns } from './check';
import { engineOf, type Located } from './engine';
import { Judge, readsRows, type Verdict } from './judge';
import { actionOn, fits, type Moment, requireObject, requirePerson } from './request';
import { minus, NOBODY, type UserList, type UserSet } from './user-set';
import { standing } from './votes';

/** How a crowd fares on one object or column. */
export interface Outcome {
  readonly allowed: UserSet;
  /** Those of `allowed` who get a row filter, a mask or a hidden column. */
  readonly limited: UserSet;
  readonly refused: ReadonlyMap<Reason, UserSet>;
}

export function outcomeOf(
  judge: Judge,
  { site, object, column }: Omit<Located, 'path'>,
  action: Action,
  access?: Verdict,
): Outcome {
  const verdict = judge.verdict(site, object.columns, action, access);
  let { allowed, refused } = verdict;
  if (allowed === NOBODY || !readsRows(object.type, action)) return { allowed, refused, limited: NOBODY };

  let limited = standing(verdict.filters);
  const settled = new Set(settleColumns(judge, site, column ? [column] : object.columns, verdict));
  for (const { denied, ambiguous, masked } of settled) {
    limited |= denied | ambiguous | masked;
    if (!column) continue;
    refused = new Map(refused)
      .set('DENIED', (refused.get('DENIED') ?? NOBODY) | (allowed & denied))
      .set('AMBIGUOUS_MASK', allowed & ambiguous);
    allowed = minus(allowed, denied | ambiguous);
  }
  return { allowed, refused, limited: limited & allowed };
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
  const judge = new Judge(engine.everyone(activeRoles), at);
  return engine.people.list(outcomeOf(judge, located, actionOn(located, action)).allowed);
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
  const judge = new Judge(requirePerson(engine, user, activeRoles), at);
  const top = under === undefined ? undefined : requireObject(engine, under);
  if (top?.column) return outcomeOf(judge, top, actionOn(top, action)).allowed === NOBODY ? [] : [fullNameOf(top)];

  const names: string[] = [];
  for (const { site, objects } of engine.cohorts(top)) {
    const asked = action ?? readActionOf(site.type);
    if (!asked || !fits(asked, site)) continue;
    const access = judge.access(site, asked);
    if (access.allowed === NOBODY) continue;
    for (const { fullName, columns } of objects) {
      if (judge.verdict(site, columns, asked, access).allowed !== NOBODY) names.push(fullName);
    }
  }
  return names.sort(byText);
}
