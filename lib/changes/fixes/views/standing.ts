/** What stands on a view and on its sources, now and at every later date, as the engine decides it. */
import {
  either,
  engineOf,
  minus,
  NOBODY,
  ObjectJudge,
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
  const { site, object } = requireObject(engine, view);
  const dates = [{ site, columns: object.columns }, ...sourcesOf(engine, object)]
    .flatMap(({ site, columns }) => distinct([site.blocs, ...columns.map(({ tags }) => site.kindOf(tags).blocs)]))
    .flatMap(({ all }) => all.flatMap(({ validFrom = at, validUntil = at }) => [validFrom, validUntil]));
  return distinct([at, ...dates.filter((date) => date > at)]);
}

export interface Standing {
  /** On the view's own sources. */
  readonly under: readonly SourceRestriction[];
  /** On the view itself, and on its columns. */
  readonly on: readonly SourceRestriction[];
}

export function standingAt(state: State, view: string, at: number): Standing {
  const engine = engineOf(state);
  const judge = new ObjectJudge(engine, engine.people, at);
  const { site, object } = requireObject(engine, view);
  // What stands on a view is what another view that read all of it would have under it.
  const on = judge.restrictionsUnder({ site, object: { ...object, reads: [{ object: view }] } });
  const named = on.filter(({ column, isOnColumn }) => column !== undefined || !isOnColumn);
  return { under: judge.restrictionsUnder({ site, object }), on: named };
}

/** Those for whom a policy stands on the view, or on this column of it. */
export const heldBy = ({ on }: Standing, policy: SystemPolicy, column?: string): UserSet =>
  on.reduce(
    (users, each) => (each.policy === policy && each.column === column ? either(users, each.users) : users),
    NOBODY,
  );

/** Whether it stands there for all the people for whom it stands elsewhere. */
export const standsAsWidely = (standing: Standing, { policy, users }: SourceRestriction, column?: string): boolean =>
  minus(users, heldBy(standing, policy, column)) === NOBODY;
