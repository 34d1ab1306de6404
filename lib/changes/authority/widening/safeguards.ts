import { canWiden, dimensionOf, engineOf, inScope, tagsOfPolicy } from '../../../engine';
import { claimedAs } from '../../../model/claim-value';
import { editedIn } from '../../../model/edited';
import type { Policy, State, SystemPolicy } from '../../../model/state';
import { quote } from '../../../model/values';
import { OWNER } from '../../../model/vocabulary';
import { ADMINISTRATOR } from '../../administrator';
import { pruneEntity } from '../../cascade';
import type { ObjectDiff } from '../object-diff';
import { type Demands, metalakeOf, nearestIn } from '../demand';
import { deletedBetween, differ, without } from '../differences';
import { ADDING, demandLifting } from './lifting';
import { opens } from './matches';

/**
 * These changes give nobody access, but let later writes through unchecked. The first check demands as much for
 * most of them, which then matter only under four eyes, where they take a second person.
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
  if (before.policies !== after.policies) dormantRules(write, demands);
}

/** A rule that matches nothing today can widen through a later write, whose check does not ask about it. */
function dormantRules(write: ObjectDiff, demands: Demands): void {
  const { before, after } = write;
  const gone = { deleted: deletedBetween(before, after), dropped: new Set<string>() };
  const ruleOf = (policy?: Policy): unknown => policy && without(policy, 'name', 'comment');
  for (const policy of after.policies.byId.values()) {
    if (policy.type === 'custom' || !policy.enabled || !(opens(policy) || canWiden(policy))) continue;
    const tag = tagsOfPolicy(policy).find((id) => after.tags.byId.get(id)?.delegated);
    const stored = before.policies.byId.get(policy.id);
    if (stored === policy || (tag === undefined && dimensionOf(policy) === undefined)) continue;
    const old =
      stored && 'scope' in stored && stored.scope ? { ...stored, scope: write.newName(stored.scope) } : stored;
    if (!differ(ruleOf(old && pruneEntity(gone, 'policy', old)), ruleOf(policy))) continue;
    const toDo = `change what a delegated tag opens through the policy ${quote(policy.name)}`;
    if (tag !== undefined)
      demands.add('MANAGE_GRANTS', nearestIn(before, policy.scope && write.oldName(policy.scope)), toDo);
    // Otherwise a filter of TRUE could wait in a schema, and lift a central one from each table that is tagged later.
    for (const other of sharingDimension(after, policy)) demandLifting(demands, before, other, ADDING);
  }
}

/** The other enabled filters of a policy's dimension that could match the same object, since their scopes overlap. */
function sharingDimension(state: State, policy: SystemPolicy): SystemPolicy[] {
  const dimension = dimensionOf(policy);
  const overlaps = ({ scope }: SystemPolicy): boolean =>
    inScope(scope, policy.scope ?? scope ?? '') || inScope(policy.scope, scope ?? '');
  const policies = dimension === undefined ? [] : engineOf(state).root.policyIndex.policies;
  return policies.filter((other) => other !== policy && dimensionOf(other) === dimension && overlaps(other));
}
