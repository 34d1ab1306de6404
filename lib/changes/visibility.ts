import { engineOf } from '../engine';
import { NOBODY } from '../engine/user-set';
import type { State, User } from '../model/state';
import { isMetalakeOwner } from './authority';

/** Whether a user may see other people's decisions: an `OWNER` of the metalake, or a holder of `VIEW_ACCESS`. */
export function seesEveryone(state: State, user: User | undefined): boolean {
  if (!user?.enabled) return false;
  if (isMetalakeOwner(state, user.id)) return true;
  const { root, people } = engineOf(state);
  const { allow, deny } = root.granted('VIEW_ACCESS');
  const person = people.person(user);
  return person.members(allow, 'active') !== NOBODY && person.members(deny, 'held') === NOBODY;
}
