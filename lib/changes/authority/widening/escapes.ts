import { engineOf, minus, NOBODY, type People, readingOf, type UserSet } from '../../../engine';
import type { State, SystemPolicy } from '../../../model/state';
import { quote } from '../../../model/values';
import { type Demands, nearestIn } from '../demand';
import type { Crowds } from './crowds';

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

/** Owners aside: who they are depends on the object. */
const namedBy = ({ subjects, except }: SystemPolicy, people: People): UserSet =>
  minus(people.members(subjects), people.members(except));

/** A restriction that matches nothing today holds for whatever is tagged tomorrow, so nobody may slip out meanwhile. */
export function restrictionsLeft(before: State, after: State, crowds: Crowds, demands: Demands): void {
  for (const old of engineOf(before).root.rulebook.policies) {
    const now = after.policies.byId.get(old.id);
    if (readingOf(old) !== 'restriction' || !now || now.type === 'custom') continue;
    if (old === now && crowds.old === crowds.now) continue;
    if (crowds.leaving(namedBy(old, crowds.old), namedBy(now, crowds.now)) !== NOBODY)
      demandLifting(demands, before, old);
  }
}
