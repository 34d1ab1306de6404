import type { PendingProposal } from '../../changes/proposals';
import { visiblePlan } from '../../changes/visibility';
import { sizeOf } from '../../engine';
import { remember } from '../../model/maps';
import type { State } from '../../model/state';
import { sharedByVisibility } from '../cache';
import { objectsOf, usersOf } from '../plans/effects';
import type { Context } from '../view';

interface Affected {
  readonly people: number;
  readonly objects: readonly string[];
}

const known = new WeakMap<State, ReturnType<typeof sharedByVisibility<Affected>>>();

/** Whose access a proposal would change, and on what, as far as the caller may see. */
export const affectedBy = ({ rights, live, now }: Context, { after }: PendingProposal): Promise<Affected> =>
  remember(known, after, () =>
    sharedByVisibility(function* (theirs, state, at) {
      const { changes } = yield* visiblePlan(theirs, { state, at }, { state: after, at });
      return { people: sizeOf(usersOf(changes)), objects: objectsOf(changes) };
    }),
  )(rights, live, now);
