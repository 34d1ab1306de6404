/** The restrictions that are effective on a view and on its sources, now and at every later date. */
import {
  both,
  datesAfter,
  dimensionOf,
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
  const policies = [{ context, columns: object.columns }, ...sourcesOf(engine, object)]
    .flatMap(({ context, columns }) =>
      distinct([context.policyGroups, ...columns.map(({ tags }) => context.columnClass(tags).policyGroups)]),
    )
    .flatMap(({ all }) => all);
  return [at, ...datesAfter(policies, at)];
}

export interface EffectiveRestrictions {
  /** The restrictions on the view's own sources. */
  readonly under: readonly SourceRestriction[];
  /** The restrictions on the view itself and on its columns. */
  readonly on: readonly SourceRestriction[];
}

export function restrictionsAt(state: State, view: string, at: number): EffectiveRestrictions {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const { context, object } = requireObject(engine, view);
  // The restrictions on a view are those that another view would find if it read all of this one.
  const on = evaluator.restrictionsUnder({ context, object: { ...object, reads: [{ object: view }] } });
  const named = on.filter(({ column, isOnColumn }) => column !== undefined || !isOnColumn);
  return { under: evaluator.restrictionsUnder({ context, object }), on: named };
}

/** The users for whom a policy is effective on the view, or on this column of it. */
export const restrictedUsers = ({ on }: EffectiveRestrictions, policy: SystemPolicy, column?: string): UserSet =>
  on.reduce(
    (users, each) => (each.policy === policy && each.column === column ? either(users, each.users) : users),
    NOBODY,
  );

/** Whether a restriction is effective on the view or its column for all the users whom it restricts elsewhere. */
export const restrictsAsWidely = (
  restrictions: EffectiveRestrictions,
  { policy, users }: SourceRestriction,
  column?: string,
): boolean => minus(users, restrictedUsers(restrictions, policy, column)) === NOBODY;

/** Whether no filter adds rows on the view, in the dimension of a filter that stands there, that it does not on the source. */
export function addsUpAlike(state: State, { policy, view, source, users }: SourceRestriction, at: number): boolean {
  const dimension = dimensionOf(policy);
  if (dimension === undefined) return true;
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const [onView = [], onSource = []] = [view, source].map(({ fullName }) =>
    evaluator.filtersOn(requireObject(engine, fullName).context).filter((one) => one.policy.dimension === dimension),
  );
  const filtered = both(users, onView.find((one) => one.policy === policy)?.effectiveUsers ?? NOBODY);
  const adding = (results: typeof onView, filter: SystemPolicy): UserSet => {
    const result = results.find((one) => one.policy === filter);
    return result ? both(filtered, both(result.effectiveUsers, result.asAllow)) : NOBODY;
  };
  // A lone filter gives the same rows whether it adds them or must hold.
  const isNew = (one: (typeof onView)[number]): boolean =>
    (onSource.length > 1 || one.policy !== policy) &&
    minus(adding(onView, one.policy), adding(onSource, one.policy)) !== NOBODY;
  return !onView.some(isNew);
}
