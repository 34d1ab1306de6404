import type { State } from '../../model/state';
import { withLaterUserNames } from '../counterparts';
import { engineOf } from '../engine';
import { ObjectJudge } from '../object-judge';
import { People } from '../people';
import type { Roster } from '../user-set';

/** One side of a comparison: a state, and the time at which it is judged. */
export interface Side {
  readonly state: State;
  readonly at: number;
}

export const isSameSide = (a: Side, b: Side): boolean => a.state === b.state && a.at === b.at;

/** The side before, with its users named as on the side after. One state must be made from the other. */
export const alignedWith = (after: Side, { state, at }: Side): Side => ({
  state: withLaterUserNames(state, after.state),
  at,
});

/** Judges everyone on one side, numbered by `roster`, so that its sets compare with those of the other side. */
export function judgeOf({ state, at }: Side, roster: Roster): ObjectJudge {
  const engine = engineOf(state);
  const people = engine.people.roster.equals(roster) ? engine.people : new People(state.users, state.groups, roster);
  return new ObjectJudge(engine, people, at);
}
