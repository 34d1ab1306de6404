import { disabledFrom, isEnabledAt } from '../../model/enabled';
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

export const isMetalakeOwner = (state: State, userId: Id | undefined, at: number): boolean =>
  metalakeOwners(state).some((owner) => owner.id === userId && isEnabledAt(owner, at));

/** The enabled owners who have no end date. */
export const lastingOwners = (state: State): User[] =>
  metalakeOwners(state).filter((owner) => disabledFrom(owner) === Infinity);

/**
 * No write may lock everyone out: it must leave an owner, and under four eyes a second who can approve. Owners with an
 * end date do not count, since no write comes to be refused when that date does.
 */
export function requireOwners(after: State): void {
  const owners = lastingOwners(after);
  const isAnyDated = metalakeOwners(after).some(({ enabled, validUntil }) => enabled && validUntil !== undefined);
  const note = isAnyDated ? ' An OWNER with an end date does not count.' : '';
  const metalake = `the metalake ${quote(after.name)}`;
  if (owners.length === 0) {
    throw new Refusal('invalid', `This would leave ${metalake} with no enabled OWNER.${note} Add another first.`);
  }
  if (after.fourEyes && owners.filter((owner) => !owner.service).length < 2) {
    throw new Refusal(
      'invalid',
      `Four eyes takes two people as enabled OWNERs, and ${metalake} would have fewer.${note}`,
    );
  }
}
