/** Which users, groups, roles and grants the API shows a requester. Every member may read the other entities. */
import { registryFor } from '../../changes/edits';
import type { Rights } from '../../changes';
import { isSelf, lacking, needOn } from '../../changes/visibility';
import { holdsRole, knows, requireKnowing, seesGrant } from '../../changes/visible-definitions';
import type { Entities } from '../../changes/workspace';
import { type EntityKind, isPerson } from '../../model/change';
import { describeGrant, securableName } from '../../model/describe';
import type { Role, Securable } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import type { Requester } from '../requester';

/** Someone who may not know the others may still read their own user, and the roles that they hold. */
const isOwn = (rights: Rights, kind: EntityKind, name: string): boolean =>
  kind === 'user' ? isSelf(rights, name) : kind === 'role' && holdsRole(rights, name);

export function visibleEntities<K extends EntityKind>({ state, rights }: Requester, kind: K): Entities[K][] {
  const all = [...registryFor(state, kind).byId.values()] as Entities[K][];
  return !isPerson(kind) || knows(rights, kind) ? all : all.filter(({ name }) => isOwn(rights, kind, name));
}

/** The refusal is the same whether or not there is one of that name. */
export function requireVisible({ rights }: Requester, kind: EntityKind, name: string): void {
  if (isPerson(kind) && !isOwn(rights, kind, name)) requireKnowing(rights, kind);
}

export const visibleGrants = ({ state, rights }: Requester, { name, grants }: Role): Role['grants'] =>
  holdsRole(rights, name) ? grants : grants.filter((grant) => seesGrant(rights, describeGrant(state, grant)));

/** The roles that have a grant on a securable itself. */
export function rolesGrantedOn({ state, rights }: Requester, on: Securable): Role[] {
  const fullName = securableName(state, on);
  if (!seesGrant(rights, { type: on.type, fullName })) {
    const managing = needOn(state, 'MANAGE_GRANTS', 'fullName' in on ? fullName : undefined);
    throw lacking(`see the grants on ${quote(fullName)}`, managing, needOn(state, 'VIEW_ACCESS'));
  }
  return [...state.roles.byId.values()].filter(({ grants }) => grants.some((grant) => isEqual(grant.on, on)));
}
