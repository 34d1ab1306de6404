import { type Policy, registryOf, type State } from '../model/state';
import type { Mapping } from '../model/targets';

export interface Source {
  readonly state: State;
  readonly mapping: Mapping;
  /** See `Circumstances`. */
  readonly heldAt?: number;
}

/** An allow that has run out by a date that was given to it later has run out all the same. */
function withEnds(state: State, live: State, now: number): State {
  const ended = (policy: Policy): Policy => {
    const later = live.policies.byId.get(policy.id);
    if (policy.type !== 'system_access_control' || policy.effect !== 'ALLOW' || later?.type !== policy.type)
      return policy;
    const { validUntil = Infinity } = later;
    return validUntil <= now && validUntil < (policy.validUntil ?? Infinity) ? { ...policy, validUntil } : policy;
  };
  return { ...state, policies: registryOf([...state.policies.byId.values()].map(ended)) };
}

/**
 * With the switch off, a policy that starts or runs out rolls out the revision that is in force, and none of the edits
 * since. Where those edits make a difference, they may have taken back what the date would give. Access can then only
 * shrink: this source is held to what it gave at `since`.
 */
export const narrowing = ({ state, mapping }: Source, since: number, live: State, now: number): Source => ({
  state: withEnds(state, live, now),
  mapping,
  heldAt: since,
});
