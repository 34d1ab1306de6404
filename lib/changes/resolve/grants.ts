import type { GrantDef, RoleDef } from '../../model/definitions';
import { objectNotFound } from '../../model/lookup';
import { notFound } from '../../model/nearest';
import type { InputNode } from '../../model/input-node';
import type { Grant, Id, Role, Securable } from '../../model/state';
import { findObject } from '../../model/tree';
import { compact, distinct, quote } from '../../model/values';
import { ADMIN_PRIVILEGES, isOneOf, type GrantType, type Privilege } from '../../model/vocabulary';
import { sweepGrantsOnDropped } from '../cascade';
import type { Workspace } from '../workspace';
import { findOwnTag } from './tags';

export function resolveSecurable(
  ws: Workspace,
  { type, fullName }: Pick<GrantDef, 'type' | 'fullName'>,
  node: InputNode,
): Securable | undefined {
  if (!node.at('type').isValid) return undefined;
  const at = node.at('fullName');
  if (type === 'METALAKE') {
    // A metalake's name is empty only as a placeholder.
    const fits = fullName === undefined || fullName === ws.head.name || ws.head.name === '';
    return fits ? { type } : at.fault(`${notFound('metalake', fullName, [])} This one is ${quote(ws.head.name)}.`);
  }
  if (fullName === undefined) return at.fault(`"fullName" is missing: it says which ${type} the grant is on.`);
  if (type === 'TAG' || type === 'POLICY') {
    const entity = type === 'TAG' ? findOwnTag(ws, fullName, at) : ws.find('policy', fullName, at);
    return entity && { type, id: entity.id };
  }
  const found = findObject(ws.tree, fullName);
  if (!found) return at.fault(objectNotFound(ws.tree, fullName));
  if (found.column) return at.fault(`${quote(fullName)} is a column. A grant is on a catalog, a schema or a leaf.`);
  const { object } = found;
  if (object.type !== type && !ws.withInvalidType.has(object.id)) {
    return node.at('type').fault(`${quote(fullName)} is a ${object.type}, not a ${type}.`);
  }
  // The object was dropped and made again, so the old grants must go before a new one is added.
  if (ws.dropped.has(object.fullName)) sweepGrantsOnDropped(ws);
  return { type, fullName: object.fullName };
}

export function checkPrivileges(type: GrantType, privileges: readonly Privilege[], node: InputNode): void {
  privileges.forEach((privilege, i) => {
    if (type === 'METALAKE' || privilege === `APPLY_${type}`) return;
    if (type === 'TAG' || type === 'POLICY')
      node.at(i).fault(`Only APPLY_${type} can be granted on a ${type}, not ${quote(privilege)}.`);
    else if (isOneOf(ADMIN_PRIVILEGES, privilege)) {
      node
        .at(i)
        .fault(
          `${quote(privilege)} is an administrative privilege, which cannot be granted on a ${type}. Grant it on the METALAKE.`,
        );
    }
  });
}

export const securableKey = (on: Securable): string | Id => ('fullName' in on ? on.fullName : 'id' in on ? on.id : '');

export const isEmptyGrant = ({ allow, deny }: Grant): boolean => allow.length === 0 && deny.length === 0;

export function mergeGrants(first: Grant | undefined, second: Grant): Grant {
  return compact({
    on: second.on,
    allow: distinct([...(first?.allow ?? []), ...second.allow]),
    deny: distinct([...(first?.deny ?? []), ...second.deny]),
    comment: distinct([first?.comment, second.comment].filter((comment) => comment)).join('\n') || undefined,
  });
}

export function resolveRole(ws: Workspace, id: Id, def: RoleDef, node: InputNode): Role {
  const grants = new Map<string | Id, Grant>();
  def.grants?.forEach((grant, i) => {
    const at = node.at('grants', i);
    const { type, allow = [], deny = [], comment } = grant;
    const on = resolveSecurable(ws, grant, at);
    if (at.at('type').isValid) {
      checkPrivileges(type, allow, at.at('allow'));
      checkPrivileges(type, deny, at.at('deny'));
    }
    if (on) grants.set(securableKey(on), mergeGrants(grants.get(securableKey(on)), { on, allow, deny, comment }));
  });
  return compact({ id, ...def, grants: [...grants.values()].filter((grant) => !isEmptyGrant(grant)) });
}
