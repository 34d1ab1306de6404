/**
 * Changes to one link between two things. Undoing a link that is not there changes nothing, nor does making one that
 * is, unless only a source gave it: then a person gives it too.
 */
import type { ChangeOf } from '../../model/change';
import { withPrunedOrigins } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import type { Grant, Id } from '../../model/state';
import { resolveBinding } from '../resolve/bindings';
import { checkPrivileges, isEmptyGrant, mergeGrants, resolveSecurable, securableKey } from '../resolve/grants';
import { findAnyTag } from '../resolve/tags';
import type { Workspace } from '../workspace';

function toggled(ids: readonly Id[], id: Id, wanted: boolean): readonly Id[] {
  if (ids.includes(id) === wanted) return ids;
  return wanted ? [...ids, id] : ids.filter((other) => other !== id);
}

/** The list with `item` replacing the entry that matches, or else appended. Without `item`, the match is removed. */
export function replaced<T>(list: readonly T[], matches: (item: T) => boolean, item: T | undefined): readonly T[] {
  const index = list.findIndex(matches);
  if (item === undefined) return index < 0 ? list : list.toSpliced(index, 1);
  return index < 0 ? [...list, item] : list.with(index, item);
}

export function changeMember(
  ws: Workspace,
  change: ChangeOf<'group.addMember' | 'group.removeMember'>,
  node: InputNode,
): void {
  const group = ws.find('group', change.group, node.at('group'));
  const member = node.at('kind').isValid && ws.find(change.kind, change.name, node.at('name'));
  if (!group || !member) return;
  const key = change.kind === 'user' ? 'users' : 'groups';
  const members = toggled(group[key], member.id, change.op === 'group.addMember');
  ws.tables.group.put(withPrunedOrigins({ ...group, [key]: members }, [{ list: key, ref: member.id }]));
}

export function changeHolder(ws: Workspace, change: ChangeOf<'role.give' | 'role.take'>, node: InputNode): void {
  const role = ws.find('role', change.role, node.at('role'));
  const update = <K extends 'user' | 'group'>(kind: K): void => {
    const holder = ws.find(kind, change.name, node.at('name'));
    if (!role || !holder) return;
    const roles = toggled(holder.roles, role.id, change.op === 'role.give');
    ws.tables[kind].put(withPrunedOrigins({ ...holder, roles }, [{ list: 'roles', ref: role.id }]));
  };
  if (node.at('kind').isValid) update(change.kind);
}

export function changeGrant(ws: Workspace, change: ChangeOf<'grant.add' | 'grant.remove'>, node: InputNode): void {
  const on = resolveSecurable(ws, change, node);
  const role = ws.find('role', change.role, node.at('role'));
  if (node.at('type').isValid) checkPrivileges(change.type, change.privileges, node.at('privileges'));
  if (!on || !role) return;
  const key = securableKey(on);
  const matches = (grant: Grant): boolean => securableKey(grant.on) === key;
  const none: Grant = { on, allow: [], deny: [] };
  const current = role.grants.find(matches) ?? none;
  const side = change.effect === 'ALLOW' ? 'allow' : 'deny';
  const grant =
    change.op === 'grant.add'
      ? mergeGrants(current, { ...none, [side]: change.privileges })
      : { ...current, [side]: current[side].filter((privilege) => !change.privileges.includes(privilege)) };
  ws.tables.role.put({ ...role, grants: replaced(role.grants, matches, isEmptyGrant(grant) ? undefined : grant) });
}

/** Binding again to the same tag replaces the selector. */
export function bind(ws: Workspace, change: ChangeOf<'policy.bind'>, node: InputNode): void {
  const policy = ws.find('policy', change.policy, node.at('policy'));
  const binding = resolveBinding(ws, change, node);
  if (!policy || !binding) return;
  const matches = ({ tag }: { tag: Id }): boolean => tag === binding.tag;
  ws.tables.policy.put({
    ...policy,
    bindings: replaced(policy.bindings, matches, { ...policy.bindings.find(matches), ...binding }),
  });
}

export function unbind(ws: Workspace, change: ChangeOf<'policy.unbind'>, node: InputNode): void {
  const policy = ws.find('policy', change.policy, node.at('policy'));
  const tag = findAnyTag(ws, change.tag, node.at('tag'));
  if (policy && tag)
    ws.tables.policy.put({ ...policy, bindings: policy.bindings.filter((binding) => binding.tag !== tag.id) });
}
