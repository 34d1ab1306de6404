import { byText } from '../model/names';
import type { DataObject, State } from '../model/state';
import { fullNameOf } from '../model/tree';
import { type Action, readActionOf, type Reason } from '../model/vocabulary';
import { columnClassesIn } from './resource-class';
import { engineOf, type Located, type Resource } from './engine';
import { readsRows } from './evaluator';
import { ObjectEvaluator } from './object-evaluator';
import type { Principals } from './principals';
import { actionOn, fits, type Moment, requireObject, requirePerson } from './request';
import type { ResourceClass, ResourceContext } from './resource-context';
import type { Task } from './task';
import { both, either, minus, NOBODY, type UserList, type UserSet } from './user-set';
import { refusedBy, type Verdict } from './verdict';
import { effectiveUsersOf } from './policy-result';

/** The decisions of some principals on one object or column. */
export interface Outcome {
  readonly allowed: UserSet;
  /** The allowed users who get a row filter, a mask or a hidden column. */
  readonly limited: UserSet;
  /** The allowed users who get a mask. */
  readonly masked: UserSet;
  readonly refused: ReadonlyMap<Reason, UserSet>;
}

export function outcomeOf(
  evaluator: ObjectEvaluator,
  { context, object, column }: Resource,
  action: Action,
  access?: Verdict,
): Outcome {
  const verdict = evaluator.verdictOn(context, object, action, access);
  const refused = refusedBy(verdict);
  let { allowed } = verdict;
  if (!allowed || !readsRows(object.type, action)) return { allowed, refused, limited: NOBODY, masked: NOBODY };

  let limited = effectiveUsersOf(verdict.filters);
  let masked = NOBODY;
  for (const columnClass of column ? [context.columnClass(column.tags)] : columnClassesIn(context, [object])) {
    const onColumn = evaluator.column(columnClass, verdict);
    limited = either(limited, onColumn.obscured);
    masked = either(masked, onColumn.masked);
    if (!column) continue;
    refused.set('DENIED', either(refused.get('DENIED') ?? NOBODY, both(allowed, onColumn.denied)));
    refused.set('AMBIGUOUS_MASK', both(allowed, onColumn.ambiguous));
    allowed = minus(allowed, onColumn.hidden);
  }
  return { allowed, refused, limited: both(limited, allowed), masked: both(masked, allowed) };
}

/** Throws a `Refusal` if the action does not fit the object. */
export const outcomeOn = (principals: Principals, at: number, located: Located, action?: Action): Outcome =>
  outcomeOf(new ObjectEvaluator(located.engine, principals, at), located, actionOn(located, action));

/** The objects under `top` that an action fits, by default each leaf's read, with the verdict that they share. */
function* fitting(
  evaluator: ObjectEvaluator,
  action: Action | undefined,
  top: Located | undefined,
): Generator<ResourceClass & { access: Verdict }> {
  for (const { context, objects } of evaluator.engine.classes(top)) {
    const asked = action ?? readActionOf(context.type);
    if (asked && fits(asked, context)) yield { context, objects, access: evaluator.access(context, asked) };
  }
}

/** Visits every object under `top` that the action fits, with the principals' outcome on it. */
export function* survey(
  state: State,
  { principals, at, action, top }: { principals: Principals; at: number; action?: Action; top?: Located },
  visit: (object: DataObject, outcome: Outcome, context: ResourceContext) => void,
): Task<void> {
  const evaluator = new ObjectEvaluator(engineOf(state), principals, at);
  for (const { context, objects, access } of fitting(evaluator, action, top)) {
    // If everyone is refused before the columns count, the whole resource class shares one outcome.
    let refusal: Outcome | undefined;
    for (const object of objects) {
      const outcome = refusal ?? outcomeOf(evaluator, { context, object }, access.action, access);
      if (!access.allowed) refusal = outcome;
      visit(object, outcome, context);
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
  const evaluator = new ObjectEvaluator(engine, requirePerson(engine, user, activeRoles), at);
  const top = under === undefined ? undefined : requireObject(engine, under);
  if (top?.column) return outcomeOf(evaluator, top, actionOn(top, action)).allowed === NOBODY ? [] : [fullNameOf(top)];

  const names: string[] = [];
  for (const { context, objects, access } of fitting(evaluator, action, top)) {
    if (!access.allowed) continue;
    for (const object of objects) {
      if (evaluator.verdictOn(context, object, access.action, access).allowed) names.push(object.fullName);
    }
  }
  return names.sort(byText);
}
