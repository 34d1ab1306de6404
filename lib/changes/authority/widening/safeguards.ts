import { tagsOfBinding } from '../../../engine/selector';
import type { Policy, State } from '../../../model/state';
import { quote } from '../../../model/values';
import { OWNER } from '../../../model/vocabulary';
import { pruneEntity } from '../../cascade';
import { type Demands, metalakeOf, nearestIn } from '../demand';
import { deletedBetween, differ, without } from '../differences';
import { claimedAs } from '../sync';
import { opens } from './sites';

/**
 * These give nobody access by themselves, but let later writes through unchecked. The first check asks as much for
 * each, so they matter only under four eyes, where they take a second person.
 */
export function safeguardsLifted(before: State, after: State, demands: Demands): void {
  const metalake = metalakeOf(before);
  if (before.fourEyes && !after.fourEyes) demands.add(OWNER, metalake, 'turn four eyes off');
  for (const { id, name, delegated } of after.tags.byId.values()) {
    if (delegated && !before.tags.byId.get(id)?.delegated)
      demands.add('MANAGE_GRANTS', metalake, `delegate the tag ${quote(name)}`);
  }
  for (const { id, name, synced } of after.groups.byId.values()) {
    if (synced && claimedAs(before.groups.byId.get(id)) !== name)
      demands.add(OWNER, metalake, `sync the group ${quote(name)}`);
  }
  if (before.policies !== after.policies) delegatedRules(before, after, demands);
}

/** A rule on a delegated tag may match nothing today, and whatever is tagged tomorrow. */
function delegatedRules(before: State, after: State, demands: Demands): void {
  const gone = { deleted: deletedBetween(before, after), dropped: new Set<string>() };
  const ruleOf = (policy?: Policy): unknown => policy && without(policy, 'name', 'comment');
  for (const policy of after.policies.byId.values()) {
    if (policy.type === 'custom' || !policy.enabled || !opens(policy)) continue;
    const tag = policy.bindings.flatMap(tagsOfBinding).find((id) => after.tags.byId.get(id)?.delegated);
    const old = before.policies.byId.get(policy.id);
    if (tag === undefined || !differ(ruleOf(old && pruneEntity(gone, 'policy', old)), ruleOf(policy))) continue;
    const toDo = `change what a delegated tag opens through the policy ${quote(policy.name)}`;
    demands.add('MANAGE_GRANTS', nearestIn(before, policy.scope), toDo);
  }
}
