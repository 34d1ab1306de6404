import { Refusal } from '../../model/faults';
import { reachable } from '../../model/maps';
import type { Id, Owner, State, User } from '../../model/state';
import { distinct, quote } from '../../model/values';
import { OWNER } from '../../model/vocabulary';

const named = ({ owners }: State, kind: Owner['kind']): Id[] =>
  owners.filter((owner) => owner.kind === kind && owner.type === OWNER).map(({ id }) => id);

/** The groups whose members own the metalake, at any depth. */
export const owningGroups = (state: State): Set<Id> =>
  new Set(reachable(named(state, 'group'), (id) => state.groups.byId.get(id)?.groups ?? []).keys());

/** The metalake's `OWNER`s, enabled or not. Every write needs them, so they are found without building an engine. */
export function metalakeOwners(state: State): User[] {
  const members = [...owningGroups(state)].flatMap((id) => state.groups.byId.get(id)?.users ?? []);
  const ids = distinct([...named(state, 'user'), ...members]).sort((a, b) => a - b);
  return ids.flatMap((id) => state.users.byId.get(id) ?? []);
}

export const isMetalakeOwner = (state: State, userId: Id | undefined): boolean =>
  metalakeOwners(state).some(({ id, enabled }) => enabled && id === userId);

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
