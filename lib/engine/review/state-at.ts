import type { State } from '../../model/state';
import { withLaterUserNames } from '../counterparts';
import { engineOf } from '../engine';
import { epochOf } from '../epoch';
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

const evaluators = new WeakMap<State, { epoch: number; evaluator: ObjectEvaluator }>();

/**
 * An evaluator for all users that keeps its results for as long as the state lives, so it suits one that is asked
 * often. Its `at` may be another moment at which every decision is the same.
 */
export function sharedEvaluator({ state, at }: StateAt): ObjectEvaluator {
  const [engine, epoch] = [engineOf(state), epochOf(state, at)];
  let known = evaluators.get(state);
  if (known?.epoch !== epoch)
    evaluators.set(state, (known = { epoch, evaluator: new ObjectEvaluator(engine, engine.people, at) }));
  return known.evaluator;
}
