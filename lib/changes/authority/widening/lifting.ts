import { engineOf, minus, type People, readingOf, type UserSet, subjectsEverywhere } from '../../../engine';
import type { State, SystemPolicy } from '../../../model/state';
import { quote } from '../../../model/values';
import { type Demands, nearestIn } from '../demand';
import type { PrincipalDiff } from './principal-diff';

export const ADDING = 'add rows to the dimension of the row filter';

/** The scope that counts is the one before the write. `how` is followed by the policy's name. */
export function demandLifting(
  demands: Demands,
  before: State,
  policy: SystemPolicy,
  how = 'lift the restriction',
): void {
  const old = before.policies.byId.get(policy.id);
  const { scope } = old && old.type !== 'custom' ? old : policy;
  demands.add('MANAGE_GRANTS', nearestIn(before, scope), `${how} ${quote(policy.name)}`);
}

/** The users whom a policy names. Owners and entries that compare a tag are left out, since they depend on the object. */
const namedBy = ({ subjects, except }: SystemPolicy, people: People): UserSet =>
  minus(people.members(subjectsEverywhere(subjects)), people.members(subjectsEverywhere(except)));

/**
 * A restriction that matches nothing today applies to whatever is tagged tomorrow, so leaving its subjects counts as
 * widening.
 */
export function restrictionsLeft(before: State, after: State, principalDiff: PrincipalDiff, demands: Demands): void {
  for (const old of engineOf(before).root.policyIndex.policies) {
    const now = after.policies.byId.get(old.id);
    if (readingOf(old) !== 'restriction' || !now || now.type === 'custom') continue;
    if (old === now && principalDiff.old === principalDiff.now) continue;
    if (principalDiff.anyLeave(namedBy(old, principalDiff.old), namedBy(now, principalDiff.now)))
      demandLifting(demands, before, old);
  }
}
