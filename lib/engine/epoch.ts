import { countEnded } from '../model/enabled';
import type { State } from '../model/state';
import { engineOf } from './engine';

/** How many policies have started or ended by now, and users have ended. While it stays the same, so does every decision. */
export function epochOf(state: State, now: number): number {
  const dates = engineOf(state).root.policyIndex.policies.flatMap(({ validFrom, validUntil }) => [
    validFrom,
    validUntil,
  ]);
  return dates.filter((date) => date !== undefined && date <= now).length + countEnded(state.users, now);
}
