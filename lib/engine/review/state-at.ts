import type { State } from '../../model/state';
import { withLaterUserNames } from '../counterparts';
import { engineOf } from '../engine';
import { ObjectEvaluator } from '../object-evaluator';
import { People } from '../people';
import type { UserIndex } from '../user-set';

/** A state, and the time at which it is evaluated. */
export interface StateAt {
  readonly state: State;
  readonly at: number;
}

export const isSameStateAt = (a: StateAt, b: StateAt): boolean => a.state === b.state && a.at === b.at;

/** The earlier state, with its users named as in `after`. One state must be made from the other. */
export const alignedWith = (after: StateAt, { state, at }: StateAt): StateAt => ({
  state: withLaterUserNames(state, after.state),
  at,
});

/** An evaluator for all users over `userIndex`, so that its sets compare with another state's. */
export function evaluatorOf({ state, at }: StateAt, userIndex: UserIndex): ObjectEvaluator {
  const engine = engineOf(state);
  const people = engine.people.userIndex.equals(userIndex)
    ? engine.people
    : new People(state.users, state.groups, userIndex);
  return new ObjectEvaluator(engine, people, at);
}
