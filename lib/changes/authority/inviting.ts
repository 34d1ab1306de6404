/** Whom an owner or a keeper of users may invite. Whoever holds the link can become that user. */
import { readingOf } from '../../engine';
import type { Owner, Subjects, User } from '../../model/state';
import { idsOf, ownedObjectsIn } from '../somewhere';
import { nearestIn } from './demand';
import { isMetalakeOwner } from './owners';
import type { Rights } from './rights';

/**
 * Whether the user has a role, an ownership or a policy in their favour that the caller neither shares nor could give.
 * Dates and disabled policies count too, as they may wake up later.
 */
export function exceeds(user: User, rights: Rights): boolean {
  const { state } = rights;
  if (rights.isOwner) return false;
  if (isMetalakeOwner(state, user.id)) return true;
  const shared = idsOf(rights);
  const own = new Set([...idsOf({ state, user })].filter((id) => !shared.has(id)));
  const manages = (fullName?: string): boolean =>
    rights.has({ privilege: 'MANAGE_GRANTS', on: nearestIn(state, fullName) });
  const isNamed = ({ users, groups, roles }: Subjects): boolean =>
    [...users, ...groups, ...roles].some((id) => own.has(id));
  const isOwned = ({ owners }: { readonly owners: readonly Owner[] }): boolean => owners.some(({ id }) => own.has(id));

  const hasOwnRole = [...own].some((id) => state.roles.byId.has(id));
  if ((hasOwnRole || [state, ...state.collections.byId.values()].some(isOwned)) && !manages()) return true;
  if (ownedObjectsIn(state.catalogs).some((object) => isOwned(object) && !manages(object.fullName))) return true;
  return [...state.policies.byId.values()].some((policy) => {
    if (policy.type === 'custom') return false;
    const isAllow = readingOf(policy) === 'allow';
    const gives = isAllow || policy.supersedes.length > 0;
    return ((gives && isNamed(policy.subjects)) || (!isAllow && isNamed(policy.except))) && !manages(policy.scope);
  });
}
