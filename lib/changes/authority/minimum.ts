import type { Change } from '../../model/change';
import { normalize } from '../../model/names';
import type { State } from '../../model/state';
import { findObject } from '../../model/tree';
import { quote } from '../../model/values';
import { EDIT_ACTIONS } from '../../model/vocabulary';
import type { Demand } from './demand';
import { Privileges } from './rules';

/**
 * The privileges that each step needs even if it changes nothing. Without it a stranger could learn from a success who
 * holds a role. `idle` says that the whole write changes nothing.
 */
export function minimumFor(before: State, changes: readonly Change[], idle: boolean): Demand[] {
  const needs = new Privileges(before);
  // A step may name what an earlier one made, so only a write of no effect is held to the names of `before`.
  for (const change of changes) {
    askPeople(needs, change);
    if (idle) askIdle(needs, change);
  }
  return needs.all;
}

/** The privileges needed to be told what a replacing step lacks, since that list would reveal what it replaces. */
export function toCompare(before: State, changes: readonly Change[]): Demand[] {
  const needs = new Privileges(before);
  for (const change of changes) {
    if (change.op === 'bundle.load') askIdle(needs, change);
    if (change.op === 'role.update' && 'grants' in change.value)
      needs.onMetalake('MANAGE_GRANTS', "replace all of a role's grants", ['VIEW_ACCESS']);
  }
  return needs.all;
}

function askPeople(needs: Privileges, change: Change): void {
  switch (change.op) {
    case 'role.give':
    case 'role.take':
      return needs.givingRoles();
    case 'group.addMember':
    case 'group.removeMember':
      return needs.onMetalake('MANAGE_GROUPS', "change a group's members");
    case 'group.update':
      return needs.onMetalake('MANAGE_GROUPS', 'change a group', ['MANAGE_GRANTS']);
    case 'user.update':
      return needs.onMetalake('MANAGE_USERS', 'change a user', ['MANAGE_GRANTS']);
    case 'grant.add':
    case 'grant.remove': {
      const isObject = change.type !== 'METALAKE' && change.type !== 'TAG' && change.type !== 'POLICY';
      const on = needs.object(isObject ? change.fullName : undefined);
      return needs.add('MANAGE_GRANTS', on, 'grant or revoke a privilege');
    }
  }
}

function askIdle(needs: Privileges, change: Change): void {
  const { before } = needs;
  switch (change.op) {
    case 'bundle.load':
      return needs.onMetalake('VIEW_ACCESS', 'compare a bundle with the metalake');
    case 'role.update':
      return needs.onMetalake('MANAGE_GRANTS', 'change a role');
    case 'tag.update':
      return needs.onMetalake('CREATE_TAG', 'change a tag');
    case 'collection.update':
      return needs.changingCollection(normalize(change.name));
    case 'test.update':
    case 'guardrail.update':
      return needs.onMetalake('MANAGE_GRANTS', 'change a test or a guardrail');
    case 'metalake.update':
      return 'owners' in change.value ? needs.onMetalake('OWNER', "change the metalake's owners") : undefined;
    case 'tag.assign':
    case 'tag.unassign': {
      const tag = before.tags.byName.get(normalize(change.tag));
      return tag && needs.tagging(tag.id, needs.object(change.object));
    }
    case 'policy.update':
    case 'policy.bind':
    case 'policy.unbind': {
      const policy = before.policies.byName.get(normalize('policy' in change ? change.policy : change.name));
      return policy && needs.changingPolicy(policy);
    }
    case 'object.rename':
      return needs.add('EDIT_STRUCTURE', needs.object(change.name), `rename ${quote(change.name)}`);
    case 'object.update': {
      const on = needs.object(findObject(before, change.name)?.object.fullName);
      return needs.anyOf('EDIT_METADATA', on, `change ${quote(on.name)}`, EDIT_ACTIONS);
    }
  }
}
