import { canWiden, dimensionOf, engineOf, inScope, tagsOfPolicy } from '../../../engine';
import { claimedAs } from '../../../model/claim-value';
import { editedIn } from '../../../model/edited';
import type { Policy } from '../../../model/state';
import { quote } from '../../../model/values';
import { OWNER } from '../../../model/vocabulary';
import { ADMINISTRATOR } from '../../administrator';
import { pruneEntity } from '../../cascade';
import type { ObjectDiff } from '../object-diff';
import { type Demands, metalakeOf, nearestIn } from '../demand';
import { deletedBetween, differ, without } from '../differences';
import { demandLifting } from './lifting';
import { opens } from './matches';

/**
 * These changes give nobody access, but let later writes through unchecked. The first check demands as much for
 * most of them, so they matter only under four eyes, where they take a second person.
 */
export function safeguardsLifted(write: ObjectDiff, demands: Demands): void {
  const { before, after } = write;
  const metalake = metalakeOf(before);
  if (before.fourEyes && !after.fourEyes) demands.add(OWNER, metalake, 'turn four eyes off');
  for (const { id, name, delegated } of after.tags.byId.values()) {
    if (delegated && !before.tags.byId.get(id)?.delegated)
      demands.add('MANAGE_GRANTS', metalake, `delegate the tag ${quote(name)}`);
  }
  for (const { old, now } of editedIn(before.groups, after.groups)) {
    if (now?.synced && claimedAs(old) !== claimedAs(now))
      demands.add(OWNER, metalake, `sync the group ${quote(now.name)}`);
  }
  // The server's administrator acts as whichever user has that name, and so could approve their own proposal.
  for (const { old, now } of editedIn(before.users, after.users)) {
    if (old && now && (old.name === ADMINISTRATOR) !== (now.name === ADMINISTRATOR))
      demands.add(OWNER, metalake, `rename the user ${quote(old.name)} to ${quote(now.name)}`);
  }
  if (before.policies !== after.policies) delegatedRules(write, demands);
}

/** A rule on a delegated tag may match nothing today, and whatever is tagged tomorrow. */
function delegatedRules(write: ObjectDiff, demands: Demands): void {
  const { before, after } = write;
  const gone = { deleted: deletedBetween(before, after), dropped: new Set<string>() };
  const ruleOf = (policy?: Policy): unknown => policy && without(policy, 'name', 'comment');
  for (const policy of after.policies.byId.values()) {
    if (policy.type === 'custom' || !policy.enabled || !(opens(policy) || canWiden(policy))) continue;
    const tag = tagsOfPolicy(policy).find((id) => after.tags.byId.get(id)?.delegated);
    const stored = before.policies.byId.get(policy.id);
    const old =
      stored && 'scope' in stored && stored.scope ? { ...stored, scope: write.newName(stored.scope) } : stored;
    if (tag === undefined || !differ(ruleOf(old && pruneEntity(gone, 'policy', old)), ruleOf(policy))) continue;
    const toDo = `change what a delegated tag opens through the policy ${quote(policy.name)}`;
    demands.add('MANAGE_GRANTS', nearestIn(before, policy.scope && write.oldName(policy.scope)), toDo);
    // Assigning the tag goes unchecked, and can then add this filter's rows to any other's of its dimension.
    for (const other of dimensionOf(policy) === undefined ? [] : engineOf(after).root.policyIndex.policies) {
      const overlaps =
        inScope(other.scope, policy.scope ?? other.scope ?? '') || inScope(policy.scope, other.scope ?? '');
      if (other !== policy && dimensionOf(other) === dimensionOf(policy) && overlaps)
        demandLifting(demands, before, other, 'let a delegated tag add rows to the dimension of the row filter');
    }
  }
}
