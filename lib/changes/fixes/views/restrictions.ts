/** What stands on a view and on its sources, now and at every later date, as the engine decides it. */
import {
  either,
  engineOf,
  minus,
  NOBODY,
  ObjectEvaluator,
  requireObject,
  type SourceRestriction,
  sourcesOf,
  type UserSet,
} from '../../../engine';
import type { State, SystemPolicy } from '../../../model/state';
import { distinct } from '../../../model/values';

/** Now, and each later moment at which a policy on the view, on its sources or on their columns starts or ends. */
export function momentsFor(state: State, view: string, at: number): number[] {
  const engine = engineOf(state);
  const { context, object } = requireObject(engine, view);
  const dates = [{ context, columns: object.columns }, ...sourcesOf(engine, object)]
    .flatMap(({ context, columns }) =>
      distinct([context.policyGroups, ...columns.map(({ tags }) => context.columnClass(tags).policyGroups)]),
    )
    .flatMap(({ all }) => all.flatMap(({ validFrom = at, validUntil = at }) => [validFrom, validUntil]));
  return distinct([at, ...dates.filter((date) => date > at)]);
}

export interface EffectiveRestrictions {
  /** On the view's own sources. */
  readonly under: readonly SourceRestriction[];
  /** On the view itself, and on its columns. */
  readonly on: readonly SourceRestriction[];
}

export function restrictionsAt(state: State, view: string, at: number): EffectiveRestrictions {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const { context, object } = requireObject(engine, view);
  // What stands on a view is what another view that read all of it would have under it.
  const on = evaluator.restrictionsUnder({ context, object: { ...object, reads: [{ object: view }] } });
  const named = on.filter(({ column, isOnColumn }) => column !== undefined || !isOnColumn);
  return { under: evaluator.restrictionsUnder({ context, object }), on: named };
}

/** Those for whom a policy stands on the view, or on this column of it. */
export const restrictedUsers = ({ on }: EffectiveRestrictions, policy: SystemPolicy, column?: string): UserSet =>
  on.reduce(
    (users, each) => (each.policy === policy && each.column === column ? either(users, each.users) : users),
    NOBODY,
  );

/** Whether it stands there for all the people for whom it stands elsewhere. */
export const restrictsAsWidely = (
  restrictions: EffectiveRestrictions,
  { policy, users }: SourceRestriction,
  column?: string,
): boolean => minus(users, restrictedUsers(restrictions, policy, column)) === NOBODY;
