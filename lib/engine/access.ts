import { NONE } from '../model/maps';
import type { DataObject, State } from '../model/state';
import { fullNameOf } from '../model/tree';
import { type Action, readActionOf } from '../model/vocabulary';
import { columnClassesIn, columnClassesOf } from './resource-class';
import { engineOf, type Located, type Resource } from './engine';
import { readsRows } from './evaluator';
import { ObjectEvaluator } from './object-evaluator';
import type { Principals } from './principals';
import { actionOn, fits, type Moment, requireObject, requirePerson } from './request';
import type { ColumnClass, ResourceContext } from './resource-context';
import type { Task } from './task';
import { both, either, NOBODY, type UserList, type UserSet } from './user-set';
import { DecisionBuilder, type Rejection, type Verdict } from './verdict';
import { effectiveUsersOf } from './policy-result';

/** The decisions of some principals on one object or column. */
export interface Outcome {
  readonly allowed: UserSet;
  /** The allowed users who get a row filter, a mask or a hidden column. On one column, only its mask counts. */
  readonly limited: UserSet;
  /** The allowed users who get a mask. */
  readonly masked: UserSet;
  readonly rejection: Rejection | undefined;
}

/** Pass `columnClasses` if the object's are known already. */
export function outcomeOf(
  evaluator: ObjectEvaluator,
  { context, object, column }: Resource,
  action: Action,
  access?: Verdict,
  columnClasses?: readonly ColumnClass[],
): Outcome {
  const verdict = evaluator.verdictOn(context, object, action, access);
  const builder = new DecisionBuilder(verdict.allowed, verdict.rejection);
  let [limited, masked] = [NOBODY, NOBODY];
  if (verdict.allowed && readsRows(object.type, action)) {
    if (!column) limited = effectiveUsersOf(verdict.filters);
    for (const each of columnClasses ?? columnClassesIn(context, [column ? { columns: [column] } : object])) {
      const onColumn = evaluator.column(each, verdict);
      limited = either(limited, onColumn.obscured);
      masked = either(masked, onColumn.masked);
      if (!column) continue;
      builder.refuse('DENIED', onColumn.denied);
      builder.refuse('AMBIGUOUS_MASK', onColumn.ambiguous);
    }
  }
  const { allowed, rejection } = builder;
  return { allowed, rejection, limited: both(limited, allowed), masked: both(masked, allowed) };
}

/** Throws a `Refusal` if the action does not fit the object. */
export const outcomeOn = (principals: Principals, at: number, located: Located, action?: Action): Outcome =>
  outcomeOf(new ObjectEvaluator(located.engine, principals, at), located, actionOn(located, action));

/** The verdict that a context's objects share on an action, by default a leaf's read. Absent if it does not fit. */
function accessOn(
  evaluator: ObjectEvaluator,
  context: ResourceContext,
  action: Action | undefined = readActionOf(context.type),
): Verdict | undefined {
  return action && fits(action, context) ? evaluator.access(context, action) : undefined;
}

/** Visits every object under `top` that the action fits, with the principals' outcome on it. */
export function* survey(
  evaluator: ObjectEvaluator,
  { action, top }: { action?: Action; top?: Located },
  visit: (object: DataObject, outcome: Outcome, context: ResourceContext) => void,
): Task<void> {
  for (const resourceClass of evaluator.engine.classes(top)) {
    const { context, objects } = resourceClass;
    const access = accessOn(evaluator, context, action);
    if (!access) continue;
    const ofAll = access.allowed ? columnClassesOf(resourceClass) : NONE;
    const ofEach = objects.length === 1 || ofAll.length <= 1 ? ofAll : undefined;
    for (const object of objects)
      visit(object, outcomeOf(evaluator, { context, object }, access.action, access, ofEach), context);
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
  for (const { context, objects } of engine.classes(top)) {
    const access = accessOn(evaluator, context, action);
    if (!access?.allowed) continue;
    for (const object of objects) {
      if (evaluator.verdictOn(context, object, access.action, access).allowed) names.push(object.fullName);
    }
  }
  return names.sort();
}
