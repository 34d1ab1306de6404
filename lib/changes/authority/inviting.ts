/** Whom an owner or a keeper of users may invite. Whoever holds the link can become that user. */
import { readingOf, canWiden, engineOf } from '../../engine';
import type { Owner, Subjects, User } from '../../model/state';
import { conditionsOf, principalsNamed, sqlOf } from '../../model/subjects';
import { isEqual } from '../../model/values';
import { idsOf, ownedObjectsIn } from '../somewhere';
import { nearestIn } from './demand';
import { isMetalakeOwner } from './owners';
import type { Rights } from './rights';

/**
 * Whether the user has a role, an ownership, an attribute's value or a policy in their favour that the caller neither shares nor could give.
 * Dates and disabled policies count too, as they may wake up later.
 */
export function exceeds(user: User, rights: Rights): boolean {
  const { state } = rights;
  if (rights.isOwner) return false;
  if (isMetalakeOwner(state, user.id, rights.at)) return true;
  const shared = idsOf(rights);
  const own = new Set([...idsOf({ state, user })].filter((id) => !shared.has(id)));
  const manages = (fullName?: string): boolean =>
    rights.has({ privilege: 'MANAGE_GRANTS', on: nearestIn(state, fullName) });
  const { people } = engineOf(state);
  const [theirs, mine] = [people.person(user), rights.user && people.person(rights.user)];
  const hasOwnValue = (attribute: string): boolean =>
    theirs.valuesOf(attribute).some((value) => !mine?.valuesOf(attribute).includes(value));
  const hasOtherValues = (attribute: string): boolean =>
    !isEqual(theirs.valuesOf(attribute), mine?.valuesOf(attribute));
  const isNamed = (subjects: Subjects): boolean =>
    principalsNamed(subjects).some((id) => own.has(id)) || conditionsOf(subjects).some(({ name }) => hasOwnValue(name));
  const isOwned = ({ owners }: { readonly owners: readonly Owner[] }): boolean => owners.some(({ id }) => own.has(id));

  const hasOwnRole = [...own].some((id) => state.roles.byId.has(id));
  if ((hasOwnRole || [state, ...state.collections.byId.values()].some(isOwned)) && !manages()) return true;
  if (ownedObjectsIn(state.catalogs).some((object) => isOwned(object) && !manages(object.fullName))) return true;
  return [...state.policies.byId.values()].some((policy) => {
    if (policy.type === 'custom') return false;
    const isAllow = readingOf(policy) === 'allow';
    const gives = isAllow || policy.supersedes.length > 0 || canWiden(policy);
    // With no value `has_attribute` shows no row. Under a NOT, fewer values show more.
    const readsTheirs = sqlOf(policy)?.attributes.some(
      (name) => theirs.valuesOf(name).length > 0 && hasOtherValues(name),
    );
    const favours = (gives && isNamed(policy.subjects)) || (!isAllow && isNamed(policy.except)) || readsTheirs;
    return favours && !manages(policy.scope);
  });
}
