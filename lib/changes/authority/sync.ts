/** What single sign-on may do to a metalake. It is no user, and neither check of a write applies to it: only this rule. */

import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { settled } from '../../model/origins';
import type { Group, Id, State, User } from '../../model/state';
import { isEqual, quote } from '../../model/values';

import { ADMINISTRATOR } from '../administrator';
import { nameIn, pairingsBetween, type Pairing } from '../edits';
import { owningGroups } from './owners';

/** Who is signing in: a user who is there, or the name of one who is to be created. */
export type Arrival = { readonly id: Id } | { readonly name: string };

/** The value of the claim that puts people in this group, if it is synced. */
export const claimedAs = (group: Group | undefined): string | undefined => (group?.synced ? group.name : undefined);

/** The groups marked as synced, but for those whose members own the metalake, at any depth. */
export function syncedGroups(state: State): Group[] {
  const owning = owningGroups(state);
  return [...state.groups.byId.values()].filter(({ id, synced }) => synced && !owning.has(id));
}

const userIn = (state: State, arrival: Arrival): User | undefined =>
  'id' in arrival ? state.users.byId.get(arrival.id) : state.users.byName.get(arrival.name);

/** The changes that put the arrival in just those synced groups that `claimed` names. */
export function syncChanges(state: State, arrival: Arrival, claimed: readonly string[]): Change[] {
  const user = 'id' in arrival ? userIn(state, arrival) : undefined;
  const name = 'id' in arrival ? user?.name : arrival.name;
  if (name === undefined) return [];
  const wanted = new Set(claimed);
  const moves = syncedGroups(state).flatMap(({ name: group, users }): Change[] => {
    if (wanted.has(group) === (user !== undefined && users.includes(user.id))) return [];
    return [{ op: wanted.has(group) ? 'group.addMember' : 'group.removeMember', group, kind: 'user', name }];
  });
  return user ? moves : [{ op: 'user.create', value: { name } }, ...moves];
}

/** Throws unless all that differs is that the arrival now exists, bare, or is in other synced groups. */
export function authorizeSync(before: State, after: State, arrival: Arrival): void {
  const refuse = (toDo: string): never => {
    throw new Refusal('forbidden', `Single sign-on cannot ${toDo}.`);
  };
  const user = userIn(after, arrival) ?? refuse('act for a user who does not exist');
  if ('name' in arrival && before.users.byId.has(user.id)) refuse(`take over the user ${quote(user.name)}`);
  if (user.service || !user.enabled || user.name === ADMINISTRATOR) refuse(`act for the user ${quote(user.name)}`);

  const synced = new Set<unknown>(syncedGroups(before));
  const withoutUser = (group: Group): Group => settled({ ...group, users: group.users.filter((id) => id !== user.id) });
  const isAllowed = ({ old, now }: Pairing): boolean =>
    now === user
      ? old === undefined && isEqual(user, { id: user.id, name: user.name, enabled: true, roles: [] })
      : synced.has(old) && now !== undefined && isEqual(withoutUser(old as Group), withoutUser(now as Group));
  for (const pairing of pairingsBetween(before, after)) {
    if (!isAllowed(pairing))
      refuse(`make this change to the ${pairing.kind} ${quote(nameIn(pairing.old ?? pairing.now))}`);
  }
}
