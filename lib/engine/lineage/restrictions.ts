import type { DataObject, State, SystemPolicy } from '../../model/state';
import { engineOf, type Target } from '../engine';
import { ObjectJudge, type SourceRestriction } from '../object-judge';
import type { Crowd } from '../party';
import { either, NOBODY, type UserSet } from '../user-set';
import { Closure } from './closure';
import { viewsReadBy } from './sources';

/** Those to whom a view would show each restriction. */
export type ShownPolicies = ReadonlyMap<SystemPolicy, UserSet>;

/** Most views add nothing to what they read, and then share its map. */
function merged(one: ShownPolicies, other: ShownPolicies): ShownPolicies {
  if (one.size === 0) return other;
  let all: Map<SystemPolicy, UserSet> | undefined;
  for (const [policy, users] of other) {
    const known = one.get(policy) ?? NOBODY;
    const more = either(known, users);
    if (more !== known) (all ??= new Map(one)).set(policy, more);
  }
  return all ?? one;
}

export function shownPolicies(judge: ObjectJudge): Closure<ShownPolicies> {
  const own = (view: Target): ShownPolicies => {
    const shown = new Map<SystemPolicy, UserSet>();
    for (const { policy, users, clearedBy } of judge.restrictionsUnder(view))
      if (!clearedBy) shown.set(policy, either(shown.get(policy) ?? NOBODY, users));
    return shown;
  };
  return new Closure(judge.engine, own, merged);
}

/** What stands on all that a view reads, at any depth. */
export interface RestrictionsBehind {
  /** The view's own come first, and then those of the views that it reads, nearest first. The cleared ones are there too. */
  readonly restrictions: readonly SourceRestriction[];
  /** The full names of the shortest chain of views from the one that was asked about to this one, both included. */
  chainTo(view: DataObject): string[];
}

export function restrictionsBehind(judge: ObjectJudge, start: Target): RestrictionsBehind {
  const views = [start];
  const readers = new Map<DataObject, DataObject | undefined>([[start.object, undefined]]);
  for (const { object } of views) {
    for (const source of viewsReadBy(judge.engine, object)) {
      if (readers.has(source.object)) continue;
      readers.set(source.object, object);
      views.push(source);
    }
  }
  return {
    restrictions: views.flatMap((view) => judge.restrictionsUnder(view)),
    chainTo(view) {
      const chain: string[] = [];
      for (let at: DataObject | undefined = view; at; at = readers.get(at)) chain.push(at.fullName);
      return chain.reverse();
    },
  };
}

/** The restrictions that a view would show, through sources at any depth. By default the crowd is everyone. */
export function restrictionsShown(state: State, view: string, at: number, crowd?: Crowd): SourceRestriction[] {
  const engine = engineOf(state);
  const located = engine.locate(view);
  if (!located?.object.reads) return [];
  const { restrictions } = restrictionsBehind(new ObjectJudge(engine, crowd ?? engine.people, at), located);
  return restrictions.filter(({ clearedBy }) => !clearedBy);
}
