import type { AccessRequest, Column, Decision, State } from '../model/state';
import type { Action, Mask, Reason } from '../model/vocabulary';
import { engineOf, type Located } from './engine';
import { readsRows } from './evaluator';
import { filterOf, inSpellingOrder, maskOf } from './filling';
import { ObjectEvaluator } from './object-evaluator';
import type { Person } from './person';
import { actionOn } from './request';
import { ruledColumns } from './resource-class';
import { clausesOf, termsOf } from './row-filters';
import type { ColumnVerdict } from './verdict';

/** The engine has no clock, so a request must say when it is made. */
export type TimedRequest = AccessRequest & { readonly at: number };

const denial = (reason: Reason): Decision => ({ allowed: false, reason, filter: null, masks: {}, hidden: [] });

/** Decides one request. Throws a `Refusal` if the action does not fit the object. */
export function check(state: State, request: TimedRequest): Decision {
  const engine = engineOf(state);
  const located = engine.locate(request.object);
  const action = located && actionOn(located, request.action);
  const person = engine.person(request.user, request.activeRoles);
  if (!person) return denial('UNKNOWN_USER');
  if (!located || !action) return denial('UNKNOWN_OBJECT');
  return decide(new ObjectEvaluator(engine, person, request.at), person, located, action);
}

/** Why a column is hidden, given a verdict for one person. */
export const hiddenBecause = ({ denied, ambiguous }: ColumnVerdict): Reason | undefined =>
  denied ? 'DENIED' : ambiguous ? 'AMBIGUOUS_MASK' : undefined;

/** The mask on a column of a leaf that has these columns, given the verdict for this person. */
export function maskOn({ masked, masks }: ColumnVerdict, columns: readonly Column[], person: Person): Mask | undefined {
  const standing = masked ? inSpellingOrder(masks).find(({ effectiveUsers }) => effectiveUsers) : undefined;
  return standing && maskOf(standing.policy, columns, person);
}

function decide(evaluator: ObjectEvaluator, person: Person, located: Located, action: Action): Decision {
  const { context, object, column } = located;
  const verdict = evaluator.verdictOn(context, object, action);
  if (verdict.rejection && !verdict.allowed) return denial(verdict.rejection.reason);

  let masks: [string, Mask][] | undefined;
  const hidden: string[] = [];
  if (readsRows(context.type, action)) {
    for (const { name, columnClass } of (located.ruled ??= ruledColumns(context, column ? [column] : object.columns))) {
      const onColumn = evaluator.column(columnClass, verdict);
      const reason = hiddenBecause(onColumn);
      if (reason && column) return denial(reason);
      if (reason) hidden.push(name);
      const mask = maskOn(onColumn, object.columns, person);
      if (mask) (masks ??= []).push([name, mask]);
    }
  }
  const filter =
    verdict.filters.length === 0 ? null : filterOf(clausesOf(termsOf(verdict.filters)), object.columns, person);
  return { allowed: true, reason: 'ALLOWED', filter, masks: masks ? Object.fromEntries(masks) : {}, hidden };
}
