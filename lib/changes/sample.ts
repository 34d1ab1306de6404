import type { Change } from '../model/change';
import { describePolicy } from '../model/describe';
import type { State } from '../model/state';
import { DAY_MS, formatTime } from '../model/time';

const EXCEPTION = 'auditors_year_end_exception';

/** Keeps the sample company's exception about to expire: it ends ten days after `now`. */
export function refreshSample(state: State, now: number): Change[] {
  const policy = state.policies.byName.get(EXCEPTION);
  const def = policy && describePolicy(state, policy);
  if (def?.policyType !== 'system_access_control') return [];
  const content = { ...def.content, validUntil: formatTime(now + 10 * DAY_MS) };
  return [{ op: 'policy.update', name: EXCEPTION, value: { content } }];
}
