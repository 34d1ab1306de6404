import { engineOf } from '../../engine';
import { Refusal } from '../../model/faults';
import type { State, User } from '../../model/state';
import { quote } from '../../model/values';

/** The `OWNER`s of the metalake, directly or through groups, enabled or not. */
export function metalakeOwners(state: State): User[] {
  const { people, root } = engineOf(state);
  const names = people.list(people.members(root.rulebook.metalakeOwners)).names();
  return names.flatMap((name) => state.users.byName.get(name) ?? []);
}

/** No write may lock everyone out: it must leave an owner, and under four eyes a second who can approve. */
export function requireOwners(after: State): void {
  const owners = metalakeOwners(after).filter(({ enabled }) => enabled);
  const metalake = `the metalake ${quote(after.name)}`;
  if (owners.length === 0) {
    throw new Refusal('invalid', `This would leave ${metalake} with no enabled OWNER. Add another first.`);
  }
  if (after.fourEyes && owners.filter((owner) => !owner.service).length < 2) {
    throw new Refusal('invalid', `Four eyes takes two people as enabled OWNERs, and ${metalake} would have fewer.`);
  }
}
