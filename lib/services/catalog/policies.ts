import { z } from 'zod';
import type { PolicyDef } from '../../model/definitions';
import { describePolicy } from '../../model/describe';
import type { Policy, State } from '../../model/state';
import { POLICY_TYPES } from '../../model/vocabulary';
import { byName, itsName, listParams, mapPage, searched } from '../paging';
import { view } from '../view';

export type PolicyStatus = 'active' | 'disabled' | 'unbound' | 'scheduled' | 'expired';

export interface PolicyRow {
  readonly definition: PolicyDef;
  readonly status: PolicyStatus;
}

function statusOf(policy: Policy, now: number): PolicyStatus {
  if (!policy.enabled) return 'disabled';
  if (policy.type !== 'custom' && (policy.validUntil ?? Infinity) <= now) return 'expired';
  if (policy.bindings.length === 0) return 'unbound';
  return policy.type !== 'custom' && now < (policy.validFrom ?? -Infinity) ? 'scheduled' : 'active';
}

export const policyRow = (state: State, policy: Policy, now: number): PolicyRow => ({
  definition: describePolicy(state, policy),
  status: statusOf(policy, now),
});

export const policies = view(
  'members',
  z.object({ type: z.enum(POLICY_TYPES).optional(), ...listParams }),
  ({ state, now }, asked) => {
    const all = [...state.policies.byId.values()].filter(({ type }) => type === (asked.type ?? type)).sort(byName);
    return mapPage(searched(all, itsName, asked, 25), (policy) => policyRow(state, policy, now));
  },
);
